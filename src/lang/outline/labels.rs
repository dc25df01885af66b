//! What people write at the head of a test to say what it is for: the comment above, markers, its name, its docstring.

use super::Marker;
use crate::lang::definitions::is_docstring;
use crate::syntax::{self, Parsed, Step};

/// Python leaves two between a comment and a function.
const MAX_BLANK_LINES: usize = 2;
const MAX_SIGNATURE_LINES: usize = 30;
/// Markers that hold a test's data, and say nothing of its purpose.
const DATA_MARKERS: [&str; 6] = ["parametrize", "given(", "example(", "case(", "Source(", "patch"];

/// Where a test or a suite is declared.
#[derive(Clone, Debug)]
pub struct Declaration {
    pub name: String,
    /// That of its first marker.
    pub first_line: u32,
    /// That of its name.
    pub line: u32,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum LineKind {
    Blank,
    Code,
    Comment,
    Docstring,
}

pub struct Labels<'a> {
    lines: Vec<(&'a str, LineKind)>,
}

impl<'a> Labels<'a> {
    /// `text` is the file's, decoded.
    pub fn new(file: &Parsed, text: &'a str) -> Self {
        let kind = |line: &str| if line.trim().is_empty() { LineKind::Blank } else { LineKind::Code };
        let mut lines: Vec<_> = text.trim_start_matches('\u{feff}').lines().map(|line| (line, kind(line))).collect();
        let Ok(root) = file.root() else { return Self { lines } };
        syntax::walk(root, |node, _| {
            let kind = match (syntax::is_comment(node), is_docstring(node)) {
                (true, _) => LineKind::Comment,
                (_, true) => LineKind::Docstring,
                _ => return Step::Into,
            };
            let (span, column) = (file.lines_of(&node.byte_range()), node.start_position().column);
            let before = String::from_utf8_lossy(&file.text()[node.start_byte() - column..node.start_byte()]);
            if before.trim_start_matches('\u{feff}').trim().is_empty() {
                let covered = lines.iter_mut().take(*span.end() as usize).skip(*span.start() as usize - 1);
                covered.for_each(|line| line.1 = kind);
            }
            Step::Over
        });
        Self { lines }
    }

    pub fn of(&self, declaration: &Declaration) -> Vec<Marker> {
        let name_at = (declaration.line as usize - 1).min(self.lines.len());
        let mut first = (declaration.first_line as usize - 1).min(name_at);
        // Inside a macro, attributes are no part of the function.
        while first > 0 && self.lines[first - 1].0.trim_start().starts_with("#[") && self.is(first - 1, LineKind::Code)
        {
            first -= 1;
        }
        let positions = self.comment_above(first).chain(self.markers(first, name_at)).chain(self.opening(name_at));
        let label = |at: usize| Marker { text: self.lines[at].0.trim().to_owned(), line: at as u32 + 1 };
        let name = Marker { text: declaration.name.clone(), line: declaration.line };
        positions.map(label).chain([name]).collect()
    }

    /// The comments and docstrings before a line, such as a file's header.
    pub fn before(&self, line: u32) -> impl Iterator<Item = &'a str> {
        let earlier = self.lines.iter().take(line as usize);
        earlier.filter(|(_, kind)| matches!(kind, LineKind::Comment | LineKind::Docstring)).map(|(text, _)| *text)
    }

    fn is(&self, at: usize, kind: LineKind) -> bool {
        self.lines.get(at).is_some_and(|line| line.1 == kind)
    }

    fn comment_above(&self, first: usize) -> std::ops::Range<usize> {
        let blanks = (0..first).rev().take(MAX_BLANK_LINES).take_while(|at| self.is(*at, LineKind::Blank)).count();
        let end = first - blanks;
        let start = end - (0..end).rev().take_while(|at| self.is(*at, LineKind::Comment)).count();
        let indent = |at: usize| self.lines.get(at).map_or(0, |(text, _)| text.len() - text.trim_start().len());
        // The file's header, or the end of the test before.
        let is_anothers = blanks > 0 && (start == 0 || indent(start) > indent(first));
        if is_anothers { 0..0 } else { start..end }
    }

    fn markers(&self, first: usize, name_at: usize) -> Vec<usize> {
        let (mut found, mut is_label) = (Vec::new(), false);
        for at in first..name_at {
            let text = self.lines[at].0.trim_start();
            if text.starts_with('@') || text.starts_with("#[") {
                is_label = !DATA_MARKERS.iter().any(|marker| text.contains(marker));
            }
            if is_label || self.is(at, LineKind::Comment) {
                found.push(at);
            }
        }
        found
    }

    /// The docstring or the comments with which the body starts.
    fn opening(&self, name_at: usize) -> std::ops::Range<usize> {
        let signature = self.lines.iter().enumerate().skip(name_at).take(MAX_SIGNATURE_LINES);
        let ends_signature =
            |text: &str| !text.trim_end().ends_with([',', '(']) && !text.trim_start().starts_with(['#', '/']);
        let last = signature.map(|(at, line)| (at, line.0)).find(|(at, text)| {
            ends_signature(text) && !self.lines.get(at + 1).is_some_and(|next| next.0.trim_start().starts_with(')'))
        });
        let Some((at, _)) = last.filter(|(_, text)| !text.trim_end().ends_with([';', ')', '}'])) else { return 0..0 };
        let is_prose = |at: &usize| self.is(*at, LineKind::Comment) || self.is(*at, LineKind::Docstring);
        at + 1..at + 1 + (at + 1..).take_while(is_prose).count()
    }
}
