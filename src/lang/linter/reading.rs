//! The report so far, while a command's output is read.

use std::collections::{BTreeSet, HashMap};
use std::path::Path;

use regex::Captures;
use serde_json::Value;

use super::{Steps, Tool, pattern};
use crate::model::pattern::normalize;
use crate::model::words::clip;
use crate::model::{Diagnostic, LintReport};

const MESSAGE_CHARACTERS: usize = 400;
const MAX_OTHER_LINES: usize = 2000;

pub struct Reading<'a> {
    pub root: &'a Path,
    pub steps: Steps,
    pub report: LintReport,
    /// For each form of diagnostic that was seen, the tools that print it.
    pub tools: BTreeSet<&'static [Tool]>,
    located: HashMap<String, Option<String>>,
}

/// A diagnostic as its tool printed it.
pub struct Found<'a> {
    pub file: &'a str,
    pub line: Option<u32>,
    pub message: String,
    pub fails: bool,
}

impl<'a> Found<'a> {
    pub fn new(file: &'a str, line: Option<u32>, message: impl Into<String>) -> Self {
        Self { file, line, message: message.into(), fails: true }
    }

    /// From the groups `file`, `line` and `message`.
    pub fn from_captures(found: &Captures<'a>) -> Self {
        let group = |name| found.name(name).map_or("", |group| group.as_str());
        Self::new(group("file"), group("line").parse().ok(), group("message"))
    }

    /// The message is led by the code, where there is one.
    pub fn from_json(file: &'a Value, line: &Value, code: &Value, message: &Value) -> Option<Self> {
        let message = format!("{} {}", code.as_str().unwrap_or_default(), message.as_str()?);
        Some(Self::new(file.as_str()?, line.as_u64().and_then(|line| line.try_into().ok()), message))
    }

    pub fn failing_if(self, fails: bool) -> Self {
        Self { fails, ..self }
    }
}

impl<'a> Reading<'a> {
    pub(super) fn new(root: &'a Path, steps: Steps) -> Self {
        Self { root, steps, report: LintReport::default(), tools: BTreeSet::new(), located: HashMap::new() }
    }

    /// `tools` are those that print a diagnostic in this form.
    pub fn add(&mut self, tools: &'static [Tool], found: Found) {
        let file = self.locate(found.file).unwrap_or_else(|| self.without_root(found.file));
        let message = clip(&self.without_root(&found.message), MESSAGE_CHARACTERS);
        let line = found.line.filter(|line| *line > 0);
        self.report.diagnostics.push(Diagnostic { file, line, message, fails: found.fails });
        self.tools.insert(tools);
    }

    /// For a diagnostic that says that its file has a syntax error.
    pub fn add_unparsed(&mut self, tools: &'static [Tool], found: Found) {
        self.add(tools, found);
        self.report.unparsed.extend(self.report.diagnostics.last().map(|last| last.file.clone()));
    }

    pub fn stopped_early(&mut self, why: impl Into<String>) {
        self.report.stopped_early.get_or_insert(why.into());
    }

    /// The path from the root of a file that a tool named from wherever it ran.
    pub fn locate(&mut self, printed: &str) -> Option<String> {
        if let Some(known) = self.located.get(printed) {
            return known.clone();
        }
        let candidates: Vec<String> = match Path::new(printed).strip_prefix(self.root) {
            Ok(inside) => vec![inside.to_string_lossy().into_owned()],
            Err(_) if Path::new(printed).is_absolute() => Vec::new(),
            Err(_) => self.steps.folders().iter().map(|folder| format!("{folder}/{printed}")).collect(),
        };
        let file = candidates.iter().filter_map(|path| normalize(path)).find(|path| self.root.join(path).is_file());
        self.located.insert(printed.to_owned(), file.clone());
        file
    }

    pub(super) fn note_other_line(&mut self, line: &str) {
        if self.report.other_lines.len() < MAX_OTHER_LINES {
            self.report.other_lines.push(clip(&self.without_root(line), MESSAGE_CHARACTERS));
        } else {
            self.stopped_early("most of its output is in no form that is known");
        }
    }

    pub(super) fn finish(mut self) -> LintReport {
        if let Some(why) = self.steps.why_cut_short(self.tools.iter().copied()) {
            self.stopped_early(why);
        }
        // The command failed, so with no error it is the warnings that fail it.
        if self.report.diagnostics.iter().all(|diagnostic| !diagnostic.fails) {
            self.report.diagnostics.iter_mut().for_each(|diagnostic| diagnostic.fails = true);
        }
        self.report
    }

    /// So that a text is the same in a copy of the project.
    fn without_root(&self, text: &str) -> String {
        let root = self.root.to_string_lossy();
        text.replace(&format!("{root}/"), "").replace(&*root, ".")
    }
}

/// A heading, ` --> file:line:column` below it, and an excerpt up to an empty line. Gives the place and the length.
pub fn arrow_block<'a>(lines: &[&'a str]) -> Option<(&'a str, Option<u32>, usize)> {
    let place = lines.get(1)?.trim_start().strip_prefix("--> ")?;
    let found = pattern!(r"^(.+?)(?::([0-9]+):[0-9]+)?$").captures(place)?;
    let length = lines.iter().position(|line| line.is_empty()).unwrap_or(lines.len());
    Some((found.get(1)?.as_str(), found.get(2).and_then(|line| line.as_str().parse().ok()), length.max(1)))
}

/// The length of the excerpt at the start of `lines`, if it is one line of source with a caret below it.
pub fn caret_excerpt(lines: &[&str]) -> usize {
    let is_underline =
        |line: &&str| line.trim_start().starts_with('^') && line.trim().chars().all(|c| "^~".contains(c));
    if lines.get(1).is_some_and(is_underline) { 2 } else { 0 }
}
