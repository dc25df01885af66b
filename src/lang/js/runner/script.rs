//! A text that V8 ran, and where the places of a source lie in it.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::places::{CodePlace, SourcePlaces, TextPosition};
use super::source_map::SourceMap;

/// A start and an end in UTF-16 units, and whether the code between them ran.
pub type CountedRange = (u32, u32, bool);

#[derive(PartialEq, Eq, Hash, Deserialize)]
pub struct Script {
    file: PathBuf,
    /// How much the runner put in front of the first line.
    shift: u32,
    line_lengths: Vec<u32>,
    map: Option<SourceMap>,
}

/// The offsets in a script of the places that left code there, in order, each with its place's position in the list.
pub struct Probes(Vec<(u32, usize)>);

impl Script {
    pub fn sources(&self) -> &[PathBuf] {
        self.map.as_ref().map_or(std::slice::from_ref(&self.file), |map| &map.sources)
    }

    /// `None` if the script is not the source's text, and no map leads back to that.
    pub fn probes(&self, file: &Path, source: &SourcePlaces, places: &[CodePlace]) -> Option<Probes> {
        let (shift, positions) = match &self.map {
            Some(map) => (self.shift, mapped_positions(map, file, places)?),
            None => (self.shift_from(source)?, places.iter().map(|place| Some(place.start)).collect()),
        };
        let ends = self.line_lengths.iter().scan(0, |end, length| {
            *end += length + 1;
            Some(*end)
        });
        let line_starts: Vec<u32> = std::iter::once(shift).chain(ends).collect();
        let offset = |position: TextPosition| Some(line_starts.get(position.line as usize)? + position.column);
        let mut probes: Vec<_> = (0..).zip(positions).filter_map(|(at, it)| Some((offset(it?)?, at))).collect();
        probes.sort_unstable();
        Some(Probes(probes))
    }

    /// How far the first line moved, if the script is the source's own text. Node's type stripping keeps every offset.
    fn shift_from(&self, source: &SourcePlaces) -> Option<u32> {
        let (first, rest) = source.line_lengths.split_first()?;
        let has_same_lines = self.line_lengths.get(1..=rest.len())? == rest;
        // A byte order mark may have been kept.
        let shift = self.line_lengths[0].checked_sub(*first).filter(|it| (self.shift..=self.shift + 1).contains(it));
        shift.or(source.has_shebang.then_some(0)).filter(|_| has_same_lines)
    }
}

/// For each place, the first generated position of the first piece of it that the map knows.
fn mapped_positions(map: &SourceMap, file: &Path, places: &[CodePlace]) -> Option<Vec<Option<TextPosition>>> {
    let mut segments = map.segments(file)?;
    segments.sort_unstable();
    let position = |place: &CodePlace| {
        let (original, generated) = segments.get(segments.partition_point(|(original, _)| *original < place.start))?;
        (*original < place.end).then_some(*generated)
    };
    Some(places.iter().map(position).collect())
}

impl Probes {
    pub fn places(&self) -> impl Iterator<Item = usize> {
        self.0.iter().map(|(_, place)| *place)
    }

    /// The places that ran.
    pub fn ran(&self, ranges: &[CountedRange]) -> impl Iterator<Item = usize> {
        let before = |offset: u32| self.0.partition_point(|(probe, _)| *probe < offset);
        let mut ran = vec![false; self.0.len()];
        for (start, end, has_run) in ranges {
            ran.get_mut(before(*start)..before(*end)).unwrap_or_default().fill(*has_run);
        }
        self.places().zip(ran).filter_map(|(place, has_run)| has_run.then_some(place))
    }
}
