//! Carries what ran in generated JavaScript back to the lines of its sources.

use std::collections::BTreeMap;

use serde::Deserialize;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

/// A source map as Node keeps it, with the lengths of the generated lines.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Cached {
    #[serde(default)]
    line_lengths: Vec<usize>,
    data: Option<Map>,
}

#[derive(Deserialize)]
struct Map {
    #[serde(default)]
    sources: Vec<Option<String>>,
    #[serde(default)]
    mappings: String,
}

/// The lines of one source, from 0, that left code behind.
#[derive(Default)]
pub struct MappedLines(BTreeMap<usize, Line>);

#[derive(Clone, Copy)]
struct Line {
    any_ran: bool,
    /// The column of its last piece of code, and whether that ran.
    last: (i64, bool),
}

impl Cached {
    /// `ran` has an entry for each UTF-16 unit of the generated text.
    pub fn lines(&self, ran: &[bool]) -> Option<Vec<(&str, MappedLines)>> {
        let map = self.data.as_ref()?;
        let mut sources: Vec<MappedLines> = map.sources.iter().map(|_| MappedLines::default()).collect();
        // Generated column, source, source line, source column: each is relative to the one before.
        let mut at = [0i64; 4];
        let mut start = 0;
        for (segments, length) in map.mappings.split(';').zip(&self.line_lengths) {
            at[0] = 0;
            for segment in segments.split(',') {
                let steps = numbers(segment)?;
                at.iter_mut().zip(&steps).for_each(|(value, step)| *value += step);
                let index = |field: usize| usize::try_from(at[field]).ok();
                if steps.len() >= 4 {
                    // A mark past the last character closes the piece before it.
                    let column = index(0)?.min(length.saturating_sub(1));
                    let ran = ran.get(start + column) == Some(&true);
                    sources.get_mut(index(1)?)?.add(index(2)?, at[3], ran);
                }
            }
            start += length + 1;
        }
        let named = map.sources.iter().zip(sources);
        Some(named.filter_map(|(url, lines)| Some((url.as_deref()?, lines))).collect())
    }
}

impl MappedLines {
    fn add(&mut self, line: usize, column: i64, ran: bool) {
        let line = self.0.entry(line).or_insert(Line { any_ran: ran, last: (column, ran) });
        line.any_ran |= ran;
        line.last = line.last.max((column, ran));
    }

    /// Whether each of `count` lines ran. One that left no code is missed only amid missed code.
    pub fn fill(&self, count: usize) -> Vec<bool> {
        if self.0.is_empty() {
            return Vec::new();
        }
        let ran = |number: usize| match self.0.get(&number) {
            Some(line) => line.any_ran,
            None => {
                let before = self.0.range(..number).next_back();
                let after = self.0.range(number..).next();
                before.is_none_or(|(_, line)| line.last.1) || after.is_none_or(|(_, l)| l.any_ran)
            }
        };
        (0..count).map(ran).collect()
    }
}

/// Decodes base-64 VLQ.
fn numbers(segment: &str) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    let (mut value, mut shift) = (0i64, 0);
    for byte in segment.bytes() {
        let digit = BASE64.iter().position(|known| *known == byte)? as i64;
        value |= (digit & 31) << shift;
        shift += 5;
        if digit & 32 == 0 {
            numbers.push(if value & 1 == 1 { -(value >> 1) } else { value >> 1 });
            (value, shift) = (0, 0);
        } else if shift > 30 {
            return None;
        }
    }
    Some(numbers)
}
