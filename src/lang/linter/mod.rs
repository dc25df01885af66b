//! Splits the output of a failed command into the diagnostics of linters and type checkers.
//!
//! These tools have one channel, so asking one for JSON would change what the user sees. Each [`Linter`] therefore
//! reads its tool's usual text, and its JSON where the command itself asks for that.

mod reading;
mod steps;
#[cfg(test)]
mod tests;

use std::path::Path;

pub use reading::{Found, Reading, arrow_block, caret_excerpt};
use serde_json::Value;
pub use steps::Steps;

use crate::model::{Command, LintReport};

/// The words that start a tool, such as `go vet`.
pub type Tool = &'static str;

/// The linters and type checkers of one language.
pub trait Linter: Sync {
    /// Those whose output it reads.
    fn tools(&self) -> Vec<Tool>;

    /// Reads what starts at the first of `lines`, and returns how many lines that took. `None` when it is not its own.
    fn read_text(&self, lines: &[&str], reading: &mut Reading) -> Option<usize>;

    /// `None` when the document is not its own.
    fn read_json(&self, document: &Value, reading: &mut Reading) -> Option<()>;

    /// Judges all that was read, such as whether a tool reached its cap.
    fn finish(&self, _reading: &mut Reading) {}

    /// Why a file of this language went unchecked, once these build targets failed.
    fn why_unchecked(&self, _file: &str, _report: &LintReport, _root: &Path, _steps: &Steps) -> Option<String> {
        None
    }
}

/// A regular expression that is compiled when it is first used.
macro_rules! pattern {
    ($text:expr) => {{
        static PATTERN: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| regex::Regex::new($text).expect("the pattern is valid"));
        &*PATTERN
    }};
}
pub(crate) use pattern;

/// `output` is without colour codes.
pub fn read(output: &str, root: &Path, command: &Command) -> LintReport {
    let mut reading = Reading::new(root, Steps::of(root, command));
    let lines: Vec<&str> = output.split('\n').collect();
    let (mut at, mut offset) = (0, 0);
    while let Some(line) = lines.get(at) {
        let known = read_json(&output[offset..], &mut reading)
            .or_else(|| super::linters().find_map(|linter| linter.read_text(&lines[at..], &mut reading)))
            .or_else(|| read_plain(line, &mut reading));
        if known.is_none() && !is_routine(line, &reading.steps) {
            reading.note_other_line(line);
        }
        let taken = known.unwrap_or(1);
        offset += lines[at..at + taken].iter().map(|line| line.len() + 1).sum::<usize>();
        at += taken;
    }
    super::linters().for_each(|linter| linter.finish(&mut reading));
    reading.finish()
}

/// Why the command said nothing about one of these files, if a tool did not get to it.
pub fn why_unchecked<'a>(
    mut files: impl Iterator<Item = &'a str>,
    report: &LintReport,
    root: &Path,
    command: &Command,
) -> Option<String> {
    let steps = Steps::of(root, command);
    files.find_map(|file| {
        if report.unparsed.contains(file) {
            return Some(format!("{file} changed, and the tool cannot parse it"));
        }
        super::of(file)?.linter()?.why_unchecked(file, report, root, &steps)
    })
}

fn read_json(rest: &str, reading: &mut Reading) -> Option<usize> {
    if !rest.starts_with(['[', '{']) {
        return None;
    }
    let mut documents = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
    let document = documents.next()?.ok()?;
    super::linters().find_map(|linter| linter.read_json(&document, reading))?;
    Some(rest[..documents.byte_offset()].matches('\n').count() + 1)
}

/// `file:line: message`, with or without a column. Only a file that exists tells it from a time or an address.
fn read_plain(line: &str, reading: &mut Reading) -> Option<usize> {
    let found = pattern!(r"^(?<file>[^\s:][^:]*):(?<line>[0-9]+)(:[0-9]+)?: *(?<message>.*)$").captures(line)?;
    reading.locate(&found["file"])?;
    if !found["message"].starts_with("note:") {
        reading.add(&[], Found::from_captures(&found));
    }
    Some(1)
}

/// What task runners say around any tool, and the totals that most tools end with.
fn is_routine(line: &str, steps: &Steps) -> bool {
    let of_task_runner = pattern!(
        r"^(g?make(\[[0-9]+\])?: (\*\*\* \[|Entering|Leaving)|> |\$ |npm (notice|warn|WARN|ERR!|error) |yarn run |Done in |info Visit |error Command failed with exit|error: (Recipe|script) .* exit|\s*ELIFECYCLE)"
    );
    let total = pattern!(r"(?i)^((found )?[0-9]+ (error|warning|problem|issue)s?\b|exit status [0-9]+$)");
    line.trim().is_empty() || of_task_runner.is_match(line) || total.is_match(line) || steps.is_echo(line)
}
