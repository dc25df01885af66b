//! Breaks Python code on purpose.

mod edits;
mod forks;
mod spared;
#[cfg(test)]
mod tests;

use std::io;

use crate::lang::runner::{Mutator, Workbench, ranked_mutants};
use crate::model::{Fate, LineSet, Mutant, MutantTrial, Replacement};
use crate::syntax::{Node, Parsed, Step, children, last_line, line, walk};

const RAISE: &str = "raise RuntimeError(\"called\")";

pub struct PythonMutator;

impl Mutator for PythonMutator {
    fn reads(&self, path: &str) -> bool {
        super::runner::is_python(path)
    }

    fn mutants(&self, file: &Parsed, lines: &LineSet) -> Vec<Mutant> {
        let Ok(root) = file.root() else { return Vec::new() };
        let first_wanted = |node: Node| lines.range(line(node)..=last_line(node)).next().copied();
        let mut found = Vec::new();
        walk(root, |node, ancestors| {
            if first_wanted(node).is_none() || spared::is_spared(node, ancestors, file) {
                return Step::Over;
            }
            for edit in edits::of(node, ancestors, file) {
                let Some(line) = first_wanted(edit.node) else { continue };
                found.push((line, edit.rank, edit.replacement));
            }
            if node.kind() == "string" { Step::Over } else { Step::Into }
        });
        ranked_mutants(file, found)
    }

    fn raising(&self, file: &Parsed, first_lines: &LineSet) -> Vec<Replacement> {
        let Ok(root) = file.root() else { return Vec::new() };
        let mut found = Vec::new();
        walk(root, |node, _| {
            if node.kind() == "function_definition" && first_lines.contains(&line(node)) {
                found.extend(raise_in(node, file));
            }
            Step::Into
        });
        found
    }

    fn try_all(
        &self,
        bench: &mut dyn Workbench,
        trials: &[MutantTrial],
        report: &mut dyn FnMut(usize, Fate),
    ) -> io::Result<()> {
        forks::try_all(bench, trials, report)
    }
}

/// It goes after the docstring, which code may read as the file loads.
fn raise_in(function: Node, file: &Parsed) -> Option<Replacement> {
    let first = *children(function.child_by_field_name("body")?).first()?;
    let insert = |at: usize, text: String| Some(Replacement { range: at..at, text });
    if crate::lang::definitions::is_docstring(first) {
        return insert(first.end_byte(), format!("; {RAISE}"));
    }
    let before = &file.text()[first.start_byte() - first.start_position().column..first.start_byte()];
    let indentation = before.trim_ascii().is_empty().then(|| String::from_utf8_lossy(before));
    let separator = indentation.map_or_else(|| "; ".to_owned(), |indentation| format!("\n{indentation}"));
    insert(first.start_byte(), format!("{RAISE}{separator}"))
}
