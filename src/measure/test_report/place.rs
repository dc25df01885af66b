//! Ties a JUnit case to the project's files.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::junit::{JunitCase, JunitFailure};
use crate::measure::by_name::{FilesByName, nearest};
use crate::model::{Failure, TestId, TestOutcome, TestResult};

const MAX_MESSAGE_LINES: usize = 20;

pub struct CasePlacer<'a> {
    root: &'a Path,
    files: FilesByName<'a>,
    /// The answers for the report that is being read, by the file and class of a case.
    known: HashMap<(Option<String>, String), Option<String>>,
    report: PathBuf,
}

impl<'a> CasePlacer<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, files: FilesByName::new(root), known: HashMap::new(), report: PathBuf::new() }
    }

    pub fn start(&mut self, report: &Path) {
        self.known.clear();
        self.report = report.to_owned();
    }

    pub fn result(&mut self, case: JunitCase) -> TestResult {
        let key = (case.file.clone(), case.class.clone());
        let file = self.known.get(&key).cloned().unwrap_or_else(|| self.file(&case));
        self.known.insert(key, file.clone());
        let name = match (case.class.as_str(), case.name.as_str()) {
            ("", only) | (only, "") => only.to_owned(),
            (class, name) if class == name => case.name,
            (class, name) => format!("{class}.{name}"),
        };
        TestResult {
            failure: case.failure.map(|written| failure(written, file.clone(), case.line)),
            id: TestId { file: file.unwrap_or_default(), name },
            line: case.line,
            outcome: case.outcome,
            flaky: case.flaky && case.outcome == TestOutcome::Passed,
            duration_ms: (case.seconds * 1000.0) as u64,
        }
    }

    fn file(&self, case: &JunitCase) -> Option<String> {
        let by_path = case.file.iter().chain([&case.class]).find_map(|path| self.existing(path));
        let file = by_path.or_else(|| self.defining(&case.class))?;
        Some(file.strip_prefix(self.root).ok()?.to_string_lossy().into_owned())
    }

    /// A relative path starts where its tool ran, which is most often a folder above the report.
    fn existing(&self, path: &str) -> Option<PathBuf> {
        let path = path.replace('\\', "/");
        let folders = self.report.ancestors().skip(1).take_while(|folder| folder.starts_with(self.root));
        folders.map(|folder| folder.join(&path)).find(|file| file.is_file())?.canonicalize().ok()
    }

    /// The file is named after the class, or after the class or module that holds it.
    fn defining(&self, class: &str) -> Option<PathBuf> {
        if class.is_empty() || class.contains(char::is_whitespace) {
            return None;
        }
        let parts: Vec<&str> = class.split('$').next()?.split('.').collect();
        let file_for = |at: usize| nearest(&self.files.in_package(&parts[..at], parts[at]), &self.report);
        (0..parts.len()).rev().take(2).find_map(file_for).map(Path::to_owned)
    }
}

pub fn failure(written: JunitFailure, file: Option<String>, declared_line: Option<u32>) -> Failure {
    let line = file.as_deref().and_then(|file| line_in(&written.trace, file).or(declared_line));
    let text = if written.message.trim().is_empty() { &written.trace } else { &written.message };
    let lines = text.trim().lines().take_while(|line| !line.trim_start().starts_with("at "));
    let message = lines.take(MAX_MESSAGE_LINES).collect::<Vec<_>>().join("\n");
    Failure { kind: written.kind, file, line, message }
}

/// The first `NAME:LINE` in the trace that has the file's name.
fn line_in(trace: &str, file: &str) -> Option<u32> {
    let name = format!("{}:", file.rsplit('/').next()?);
    let line_after = |(at, _): (usize, &str)| {
        let is_whole_name = !trace[..at].ends_with(|c: char| c.is_alphanumeric() || c == '_');
        let digits = trace[at + name.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
        digits.parse().ok().filter(|_| is_whole_name)
    };
    trace.match_indices(&name).find_map(line_after)
}
