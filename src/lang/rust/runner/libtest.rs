//! What Rust's test harness tells: outcomes in its log file, which no test prints to, and panics in its output.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::relay;
use crate::model::TestOutcome;

const MAX_MESSAGE_LINES: usize = 30;
const MAX_MESSAGE_CHARACTERS: usize = 2000;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Logged {
    pub name: String,
    pub outcome: TestOutcome,
    pub cause: Option<Cause>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Cause {
    /// `file` is as the compiler was given it.
    Panic {
        file: String,
        line: u32,
        message: String,
    },
    /// It was to panic or not to compile, and did otherwise.
    Unmet(String),
    DoesNotCompile(String),
    /// It returned an error, or its process died.
    Other(String),
}

/// Stable Rust has no other way to ask for results, and warns of this one.
pub fn hide_warning(chunk: &mut Vec<u8>) {
    let warning = b"warning: `--logfile` is deprecated";
    // A line break belongs to the warning only if nothing came after it: the harness's own comes with more.
    if chunk.strip_suffix(b"\n") == Some(warning) {
        chunk.clear();
    }
    relay::remove(chunk, warning);
}

/// How many tests the harness set out to run. It says so before any test can print.
pub fn planned(output: &str) -> Option<usize> {
    output.lines().find_map(|line| {
        let plain = line.strip_prefix("running ").and_then(|rest| Some(rest.split_once(" test")?.0));
        let json = || Some(line.split_once("\"test_count\": ")?.1.trim_end_matches([' ', '}']));
        plain.or_else(json)?.parse().ok()
    })
}

pub fn results(log: &str, output: &str) -> Vec<Logged> {
    let sections = sections(output);
    let read = |record: &String| {
        let (outcome, note, name) = split_record(record)?;
        let printed = sections.get(name).copied();
        let cause = (outcome == TestOutcome::Failed).then(|| match note {
            Some(note) => Cause::Unmet(shorten(note.lines())),
            None => cause_of(name, printed, output),
        });
        Some(Logged { name: name.to_owned(), outcome, cause })
    };
    records(log).iter().filter_map(read).collect()
}

/// The test that took its whole program down, where the output names it.
pub fn overflowed(output: &str) -> Option<Logged> {
    let line = output.lines().rfind(|line| line.ends_with("has overflowed its stack"))?;
    let name = line.strip_prefix("thread '")?.split_once('\'')?.0;
    let cause = Some(Cause::Other("it overflowed its stack".to_owned()));
    Some(Logged { name: name.to_owned(), outcome: TestOutcome::Failed, cause })
        .filter(|_| !["main", "<unknown>", "<unnamed>"].contains(&name))
}

/// Why a program that is one test failed.
pub fn cause_in(output: &str) -> Cause {
    panics(output).pop().map_or_else(|| Cause::Other(last_lines(output)), |(_, cause)| cause)
}

/// A record is a line, but for the line breaks in its note.
fn records(log: &str) -> Vec<String> {
    let mut records: Vec<String> = Vec::new();
    for line in log.lines() {
        let starts_record = line.split_once([' ', ':']).is_some_and(|(word, _)| outcome_of(word).is_some());
        match records.last_mut().filter(|_| !starts_record && !line.contains(" ns/iter")) {
            Some(record) => record.extend(["\n", line]),
            None => records.push(line.to_owned()),
        }
    }
    records
}

fn outcome_of(word: &str) -> Option<TestOutcome> {
    match word {
        "ok" => Some(TestOutcome::Passed),
        "failed" => Some(TestOutcome::Failed),
        "ignored" => Some(TestOutcome::Skipped),
        _ => None,
    }
}

/// `OUTCOME NAME` or `OUTCOME: NOTE NAME`, perhaps with a time after it. A benchmark has its figures first.
fn split_record(record: &str) -> Option<(TestOutcome, Option<&str>, &str)> {
    let record = record.strip_suffix("s>").and_then(|timed| timed.rsplit_once(" <")).map_or(record, |(rest, _)| rest);
    let (word, rest) = record.split_once(' ')?;
    if let Some(outcome) = outcome_of(word) {
        return Some((outcome, None, rest.trim_start_matches("(time limit exceeded) ")));
    }
    // Only a doc test's name has spaces, as in `src/lib.rs - parse (line 4)`.
    let first_word_end = rest.rfind(" - ").filter(|_| rest.ends_with(')')).unwrap_or(rest.len());
    let (note, name) = rest.split_at(rest[..first_word_end].rfind(' ').map_or(0, |space| space + 1));
    Some((outcome_of(word.trim_end_matches(':')).unwrap_or(TestOutcome::Passed), Some(note.trim_end()), name))
}

/// What each failed test printed, by its name.
fn sections(output: &str) -> HashMap<&str, &str> {
    let named = output.split("\n---- ").skip(1).filter_map(|section| section.split_once(" stdout ----\n"));
    named.map(|(name, text)| (name, text.split("\nfailures:\n").next().unwrap_or(text))).collect()
}

/// With `--nocapture` a test has no section, and its panic is somewhere in the output.
fn cause_of(name: &str, section: Option<&str>, output: &str) -> Cause {
    let text = section.unwrap_or(output);
    if section.is_some_and(|text| text.contains("Couldn't compile the test.")) {
        return Cause::DoesNotCompile(shorten(text.lines().skip_while(|line| !line.starts_with("error")).take(1)));
    }
    if let Some(line) = section.and_then(|text| text.lines().find(|line| line.contains(", but it's marked `"))) {
        return Cause::Unmet(line.to_owned());
    }
    let mut panics = panics(text);
    let own = panics.iter().rposition(|(thread, _)| *thread == name);
    let any = panics.len().checked_sub(1).filter(|_| section.is_some());
    if let Some(at) = own.or(any) {
        return panics.swap_remove(at).1;
    }
    let returned = text.rfind("Error: ").map(|at| shorten(text[at..].lines().take_while(|line| !ends_message(line))));
    Cause::Other(returned.or(section.map(last_lines)).unwrap_or_default())
}

/// Each panic, with the name of its thread.
fn panics(text: &str) -> Vec<(&str, Cause)> {
    let read = |(at, mark): (usize, &str)| {
        let mut lines = text[at + mark.len()..].lines();
        let (thread, place) = lines.next()?.split_once(" panicked at ")?;
        let (file, line) = place_of(place.strip_suffix(':')?)?;
        let message = shorten(lines.take_while(|line| !ends_message(line)));
        Some((thread.rsplit_once('\'')?.0, Cause::Panic { file: file.to_owned(), line, message }))
    };
    text.match_indices("thread '").filter_map(read).collect()
}

/// `FILE:LINE:COLUMN`.
pub fn place_of(text: &str) -> Option<(&str, u32)> {
    let (rest, _column) = text.rsplit_once(':')?;
    let (file, line) = rest.rsplit_once(':')?;
    Some((file, line.parse().ok()?))
}

fn ends_message(line: &str) -> bool {
    let starts = ["note: run with `RUST_BACKTRACE", "stack backtrace:", "Stack backtrace:", "thread '", "failures:"];
    starts.iter().any(|start| line.starts_with(start)) || (line.starts_with("test ") && line.contains(" ... "))
}

fn last_lines(text: &str) -> String {
    let lines: Vec<&str> = text.trim().lines().collect();
    shorten(lines[lines.len().saturating_sub(5)..].iter().copied())
}

fn shorten<'a>(lines: impl Iterator<Item = &'a str>) -> String {
    let text = lines.take(MAX_MESSAGE_LINES).collect::<Vec<_>>().join("\n");
    text.trim().chars().take(MAX_MESSAGE_CHARACTERS).collect()
}
