//! Why a test or a package failed, and where, from what it printed.

use std::path::Path;

use super::packages::TestFiles;
use crate::model::{Failure, FailureKind};

const MAX_MESSAGE_LINES: usize = 20;

/// What a test printed, on either side of its `--- FAIL`.
#[derive(Default)]
pub struct TestOutput {
    pub before: String,
    /// A panic, or what an example got and wanted.
    pub after: String,
    pub has_result: bool,
}

impl TestOutput {
    pub fn add(&mut self, text: &str, append: fn(&mut String, &str)) {
        append(if self.has_result { &mut self.after } else { &mut self.before }, text);
    }
}

/// One call of `t.Log`, `t.Error` or their like.
struct LogEntry<'a> {
    file: &'a str,
    line: u32,
    text: Vec<&'a str>,
}

/// A test that had failed an assertion before it crashed has failed by that assertion.
pub fn of_test(output: &TestOutput, crash: Option<&str>, files: &TestFiles) -> Failure {
    let entries = log_entries(&output.before);
    let source = |entry: &LogEntry| files.source_line(entry.file, entry.line).unwrap_or_default();
    let calls = |entry: &LogEntry, names: &[&str]| names.iter().any(|name| source(entry).contains(name));
    let sure = entries.iter().find(|entry| calls(entry, &[".Error", ".Fatal", "assert", "require."]));
    let likely = entries.iter().find(|entry| !calls(entry, &[".Log"]));
    if let Some(crash) = crash.filter(|_| sure.is_none()) {
        return of_crash(crash, files);
    }
    if !output.has_result && sure.is_none() {
        return Failure { message: "the test binary ended while this test ran".to_owned(), ..Failure::default() };
    }
    let Some(entry) = sure.or(likely).or(entries.last()) else {
        let message = brief(output.after.lines()).unwrap_or_else(|| "failed without a message".to_owned());
        return Failure { kind: FailureKind::Assertion, message, ..Failure::default() };
    };
    let is_race = entry.text.first().is_some_and(|text| text.starts_with("race detected"));
    let file = files.path(entry.file);
    Failure {
        kind: if is_race { FailureKind::Crash } else { FailureKind::Assertion },
        line: file.is_some().then_some(entry.line),
        file,
        message: brief(without_trace(&entry.text)).unwrap_or_else(|| source(entry).trim().to_owned()),
    }
}

/// The text from where the runtime begins to report a crash.
pub fn crash_in(text: &str) -> Option<&str> {
    let at_line_start = |at: &usize| *at == 0 || text[..*at].ends_with('\n');
    let start = |words: &str| text.match_indices(words).map(|(at, _)| at).find(at_line_start);
    let report = &text[["panic: ", "fatal error: "].into_iter().filter_map(start).min()?..];
    report.contains("\ngoroutine ").then_some(report)
}

/// Its place is the innermost frame in a test file.
pub fn of_crash(report: &str, files: &TestFiles) -> Failure {
    let frames = report.lines().filter_map(|line| place(line.strip_prefix('\t')?));
    let mut in_tests = frames.filter(|(file, ..)| file.ends_with("_test.go"));
    let (file, line) = in_tests.find_map(|(file, line, _)| Some((files.path(file)?, line))).unzip();
    let first_line = report.lines().next().unwrap_or_default();
    let message = first_line.split(" [recovered").next().unwrap_or(first_line).to_owned();
    Failure { kind: FailureKind::Crash, file, line, message }
}

/// `output` is the compiler's or vet's, with paths from `cwd`.
pub fn of_build(output: &str, cwd: &Path) -> Failure {
    let lines = output.lines().filter(|line| !line.starts_with('#'));
    let first = lines.clone().find_map(place).map(|(file, line, _)| (cwd.join(file), line));
    let (file, line) = first.and_then(|(file, line)| Some((file.canonicalize().ok()?, line))).unzip();
    Failure {
        kind: FailureKind::NotLoaded,
        file: file.map(|file| file.to_string_lossy().into_owned()),
        line,
        message: brief(lines).unwrap_or_default(),
    }
}

pub fn of_package(output: &str) -> Failure {
    let telling = output.lines().filter(|line| !["PASS", "FAIL"].contains(line) && !line.starts_with("FAIL\t"));
    Failure { message: brief(telling).unwrap_or_else(|| "failed outside its tests".to_owned()), ..Failure::default() }
}

fn log_entries(output: &str) -> Vec<LogEntry<'_>> {
    let mut entries: Vec<LogEntry> = Vec::new();
    for line in output.lines() {
        if let (Some(more), Some(entry)) = (line.strip_prefix("        "), entries.last_mut()) {
            entry.text.push(more);
        } else if let Some((file, number, text)) = line.split_once("    ").and_then(|(_, entry)| place(entry)) {
            entries.push(LogEntry { file, line: number, text: vec![text.trim_start_matches(':').trim()] });
        }
    }
    entries
}

/// `FILE.go:LINE`, and what follows it.
fn place(text: &str) -> Option<(&str, u32, &str)> {
    let (file, rest) = text.split_at(text.find(".go:")? + ".go".len());
    let (digits, rest) = rest[1..].split_at(rest[1..].find(|c: char| !c.is_ascii_digit()).unwrap_or(rest.len() - 1));
    Some((file, digits.parse().ok()?, rest))
}

/// testify puts a backtrace before its `Error:`, and the test's name after it.
fn without_trace<'a>(lines: &[&'a str]) -> impl Iterator<Item = &'a str> {
    let starts = |line: &str, label: &str| line.trim_start().starts_with(label);
    let has_trace = lines.iter().any(|line| starts(line, "Error Trace:"));
    let first = lines.iter().position(|line| has_trace && starts(line, "Error:")).unwrap_or(0);
    let kept = lines[first..].iter().filter(move |line| !(has_trace && starts(line, "Test:")));
    kept.map(move |line| if has_trace { line.trim() } else { line })
}

fn brief<'a>(lines: impl Iterator<Item = &'a str>) -> Option<String> {
    let text = lines.take(MAX_MESSAGE_LINES).collect::<Vec<_>>().join("\n");
    Some(text.trim().to_owned()).filter(|text| !text.is_empty())
}
