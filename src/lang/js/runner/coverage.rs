//! The line coverage of whole files: the runner's own where it measured any, else from V8's counters.
//! A line counts if it holds code, and is missed when none of that ran.

use std::collections::BTreeMap;
use std::path::Path;

use super::places::{CodePlace, SourcePlaces};
use super::script::Script;
use super::takes::{Take, Takes};
use crate::measure::coverage::{Hits, Measured};
use crate::model::LineSet;

pub fn add(root: &Path, takes: &Takes, measured: &mut Measured) {
    for (file, lines) in &takes.reports {
        let Some(source) = CoveredFile::read(root, file) else { continue };
        // Reports that are made from V8's counters have comments for lines.
        let code: Option<LineSet> = source.places.map(|places| places.tokens.iter().map(CodePlace::line).collect());
        let mut hits = Hits::default();
        for (line, ran) in lines.iter().filter(|(line, _)| code.as_ref().is_none_or(|code| code.contains(line))) {
            hits.line(*line, *ran);
        }
        measured.add(source.name, hits);
    }
    for (file, scripts) in takes.by_source().into_iter().filter(|(file, _)| !takes.reports.contains_key(*file)) {
        let Some(source) = CoveredFile::read(root, file) else { continue };
        let lines = source.places.map(|places| counted_lines(file, &places, &scripts, takes.counts_statements));
        if let Some(lines) = lines.filter(|lines| !lines.is_empty()) {
            measured.add(source.name, with_ignore_comments(&source.text, &lines));
        }
    }
}

struct CoveredFile {
    name: String,
    text: String,
    places: Option<SourcePlaces>,
}

impl CoveredFile {
    fn read(root: &Path, file: &Path) -> Option<Self> {
        let name = file.canonicalize().ok()?.strip_prefix(root).ok()?.to_str()?.to_owned();
        let parsed = crate::lang::parse(&name, std::fs::read(file).ok()?);
        let text = String::from_utf8_lossy(parsed.text()).into_owned();
        Some(Self { name, text, places: SourcePlaces::of(&parsed).ok() })
    }
}

/// Whether each line that left code in a script ran.
fn counted_lines(
    file: &Path,
    source: &SourcePlaces,
    scripts: &[(&Script, &[Take])],
    counts_statements: bool,
) -> BTreeMap<u32, bool> {
    let statements: Vec<CodePlace> = source.executable.iter().copied().filter(|place| place.is_statement).collect();
    let places = if counts_statements { &statements } else { &source.tokens };
    let mut lines = BTreeMap::new();
    for (script, takes) in scripts {
        let Some(probes) = script.probes(file, source, places) else { continue };
        for at in probes.places() {
            lines.entry(places[at].line()).or_insert(false);
        }
        let ran = takes.iter().flat_map(|take| probes.ran(&take.ranges));
        lines.extend(ran.map(|at| (places[at].line(), true)));
    }
    lines
}

/// Honours `/* c8 ignore next [N] */`, `start` and `stop`, and the `v8` and `node:coverage` spellings.
fn with_ignore_comments(text: &str, lines: &BTreeMap<u32, bool>) -> Hits {
    let mut hits = Hits::default();
    let mut ignoring = 0u32;
    for (number, line) in (1..).zip(text.lines()) {
        let directive = directive(line);
        if let Some(ran) = lines.get(&number) {
            hits.line(number, *ran || ignoring > 0 || directive.is_some());
        }
        ignoring = directive.unwrap_or(ignoring.saturating_sub(1));
    }
    hits
}

/// How many lines after this one its comment excuses.
fn directive(line: &str) -> Option<u32> {
    let (before, comment) = line.split_once("/* ")?;
    let words: Vec<&str> = comment.split([' ', '*']).take(4).collect();
    let alone = !before.contains(char::is_alphanumeric);
    match words[..] {
        ["c8" | "v8" | "node:coverage", "ignore", "next", count] => {
            Some(if alone { count.parse().unwrap_or(1) } else { 0 })
        }
        ["c8" | "v8", "ignore", "start", ..] | ["node:coverage", "disable", ..] => Some(u32::MAX),
        ["c8" | "v8", "ignore", "stop", ..] | ["node:coverage", "enable", ..] => Some(0),
        _ => None,
    }
}
