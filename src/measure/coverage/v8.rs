//! The dumps that Node writes under `NODE_V8_COVERAGE`. As in c8, every line of a file counts, and
//! a line is missed when none of it ran.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::source_map::Cached;
use super::{Hits, Measured};

#[derive(Deserialize)]
struct Dump {
    result: Vec<Script>,
    #[serde(rename = "source-map-cache", default)]
    maps: HashMap<String, Cached>,
}

#[derive(Deserialize)]
struct Script {
    url: String,
    functions: Vec<Function>,
}

#[derive(Deserialize)]
struct Function {
    ranges: Vec<Range>,
}

/// Offsets count UTF-16 units.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Range {
    start_offset: u32,
    end_offset: u32,
    count: u64,
}

/// A dump that was cut short, as by a killed child, is passed over: that can only lower a figure.
pub fn read_v8(measured: &mut Measured, dump: &Path, root: &Path) {
    let dump = super::open(dump).ok().map(serde_json::from_reader::<_, Dump>);
    let Some(Ok(dump)) = dump else { return };
    let mut add = |file: Source, lines: Vec<bool>| {
        let hits = with_ignore_comments(&file.text, &lines);
        measured.add(file.key, hits);
    };
    for script in &dump.result {
        if !script.url.starts_with("file://") || script.url.contains("/node_modules/") {
            continue;
        }
        let ran = script.ran();
        if let Some(sources) = dump.maps.get(&script.url).and_then(|map| map.lines(&ran)) {
            for (url, lines) in sources {
                if let Some(file) = Source::read(url, root) {
                    let lines = lines.fill(file.text.trim_end().lines().count());
                    add(file, lines);
                }
            }
        } else if let Some(file) = Source::read(&script.url, root)
            && let Some(lines) = unmapped_lines(&file.text, &ran, &script.url)
        {
            add(file, lines);
        }
    }
}

impl Script {
    /// Whether each unit of the script ran. Outer ranges come before those within them.
    fn ran(&self) -> Vec<bool> {
        let ranges = || self.functions.iter().flat_map(|function| &function.ranges);
        let length = ranges().map(|range| range.end_offset).max().unwrap_or(0);
        let mut ran = vec![false; length as usize];
        for range in ranges() {
            let span = range.start_offset as usize..range.end_offset as usize;
            ran.get_mut(span).unwrap_or_default().fill(range.count > 0);
        }
        ran
    }
}

struct Source {
    key: String,
    text: String,
}

impl Source {
    fn read(url: &str, root: &Path) -> Option<Self> {
        let path = path_of(url)?.canonicalize().ok()?;
        let key = path.strip_prefix(root).ok()?.to_str()?.to_owned();
        let text = String::from_utf8_lossy(&std::fs::read(&path).ok()?).into_owned();
        Some(Self { key, text })
    }
}

fn path_of(url: &str) -> Option<PathBuf> {
    let Some(encoded) = url.strip_prefix("file://") else {
        return url.starts_with('/').then(|| url.into());
    };
    let mut parts = encoded.split(['?', '#']).next()?.split('%');
    let mut bytes = parts.next()?.as_bytes().to_vec();
    for part in parts {
        let (hex, rest) = part.split_at_checked(2)?;
        bytes.push(u8::from_str_radix(hex, 16).ok()?);
        bytes.extend(rest.as_bytes());
    }
    Some(crate::sys::path_from_bytes(&bytes).to_owned())
}

/// None if what ran was not this text: a loader rewrote it, and left no source map.
fn unmapped_lines(text: &str, ran: &[bool], url: &str) -> Option<Vec<bool>> {
    let units = |text: &str| text.encode_utf16().count();
    // Node's own type stripping keeps every offset, and adds a comment that names the file.
    let comment = |name: &str| units("\n\n//# sourceURL=") + units(name);
    let added = [0, comment(url), comment(&path_of(url)?.to_string_lossy())];
    let fits = |text: &&str| added.iter().any(|more| units(text) + more == ran.len());
    let text = [text, text.trim_start_matches('\u{feff}')].into_iter().find(fits)?;
    let mut start = 0;
    let lines = text.trim_end().split_inclusive('\n').map(|line| {
        let code = start..start + units(line.trim_end_matches(['\r', '\n'])).max(1);
        start += units(line);
        ran[code].contains(&true)
    });
    Some(lines.collect())
}

/// Honours `/* c8 ignore next [N] */`, `start` and `stop`, and the `v8` and `node:coverage` spellings.
fn with_ignore_comments(text: &str, lines: &[bool]) -> Hits {
    let mut hits = Hits::default();
    let mut ignoring = 0u32;
    for ((number, line), ran) in (1..).zip(text.lines()).zip(lines) {
        let directive = directive(line);
        hits.line(number, *ran || ignoring > 0 || directive.is_some());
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
