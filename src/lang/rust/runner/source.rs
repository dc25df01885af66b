//! Which lines of a Rust file are the project's code, and which are its tests'.

use std::fs;
use std::path::Path;

use crate::lang;
use crate::model::LineSet;
use crate::syntax::{self, Parsed, Step};

pub fn read(root: &Path, file: &str) -> Option<Parsed> {
    Some(lang::parse(file, fs::read(root.join(file)).ok()?))
}

/// The lines that have more than comments, outside inline tests. `None` if the file cannot be parsed.
pub fn code_lines(file: &Parsed) -> Option<LineSet> {
    let mut lines = LineSet::new();
    syntax::walk(file.root().ok()?, |node, _| {
        if syntax::is_comment(node) {
            return Step::Over;
        }
        if node.child_count() == 0 {
            lines.extend(file.lines_of(&node.byte_range()));
        }
        Step::Into
    });
    for line in lang::test_regions(file).ok()?.into_iter().flatten() {
        lines.remove(&line);
    }
    Some(lines)
}

/// Those of [`code_lines`] that lie in functions.
pub fn function_lines(file: &Parsed) -> Option<LineSet> {
    let in_functions: LineSet = lang::definitions(file).ok()?.into_iter().flat_map(|function| function.lines).collect();
    Some(&in_functions & &code_lines(file)?)
}
