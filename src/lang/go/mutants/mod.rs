//! How Go code is broken on purpose.

mod copies;
mod edits;
mod one_build;
mod reads;
mod spared;
#[cfg(test)]
mod tests;

pub use one_build::{PLAN_VARIABLE, keep_binary, try_planned};

use std::io;

use crate::lang::runner::{Mutator, Workbench, ranked_mutants};
use crate::model::{Fate, LineSet, Mutant, MutantTrial, Replacement};
use crate::syntax::{Node, Parsed, Step, last_line, line, walk};

/// The condition keeps `go vet` from taking what follows for dead code.
const RAISE: &str = " if true { panic(\"this function was called\") };";

pub struct GoMutator;

impl Mutator for GoMutator {
    fn reads(&self, path: &str) -> bool {
        path.ends_with(".go") && !path.ends_with("_test.go")
    }

    fn mutants(&self, file: &Parsed, lines: &LineSet) -> Vec<Mutant> {
        let Ok(root) = file.root() else { return Vec::new() };
        let first_wanted = |node: Node| lines.range(line(node)..=last_line(node)).next().copied();
        let editor = edits::Editor { file, lines, reads: reads::Reads::of(root, file) };
        let mut found = Vec::new();
        walk(root, |node, ancestors| {
            if first_wanted(node).is_none() || spared::is_spared(node, ancestors, file) {
                return Step::Over;
            }
            for edit in editor.edits_of(node, ancestors) {
                let Some(line) = first_wanted(edit.node) else { continue };
                found.push((line, edit.rank, edit.replacement));
            }
            Step::Into
        });
        ranked_mutants(file, found)
    }

    fn raising(&self, file: &Parsed, first_lines: &LineSet) -> Vec<Replacement> {
        let definitions = crate::lang::definitions(file).unwrap_or_default();
        let wanted = definitions.iter().filter(|function| first_lines.contains(function.lines.start()));
        wanted.map(|function| super::runner::edits::insertion(function.body.start + 1, RAISE)).collect()
    }

    fn try_all(
        &self,
        bench: &mut dyn Workbench,
        trials: &[MutantTrial],
        report: &mut dyn FnMut(usize, Fate),
    ) -> io::Result<()> {
        one_build::try_all(bench, trials, report)
    }
}

fn is_function(node: &Node) -> bool {
    ["function_declaration", "method_declaration", "func_literal"].contains(&node.kind())
}
