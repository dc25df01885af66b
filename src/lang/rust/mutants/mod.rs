//! How Rust code is broken on purpose.

mod edits;
mod fast_path;
mod results;
mod schemata;
mod spared;
mod switch;
#[cfg(test)]
mod tests;

use std::io;

use crate::lang::runner::{Mutator, Workbench, ranked_mutants};
use crate::model::{Fate, LineSet, Mutant, MutantTrial, Replacement};
use crate::syntax::{self, Parsed, Step};

/// The condition keeps the compiler from taking what follows for dead code.
const RAISE: &str = " if true { panic!(\"this function was called\"); }";

pub struct RustMutator;

impl Mutator for RustMutator {
    fn reads(&self, path: &str) -> bool {
        super::runner::is_rust(path)
    }

    fn mutants(&self, file: &Parsed, lines: &LineSet) -> Vec<Mutant> {
        let Ok(root) = file.root() else { return Vec::new() };
        let test_code = super::test_items::ranges(root, file.text());
        let first_wanted = |bytes: &_| lines.range(file.lines_of(bytes)).next().copied();
        let mut found = Vec::new();
        syntax::walk(root, |node, ancestors| {
            let is_test = test_code.iter().any(|test| test.start <= node.start_byte() && node.end_byte() <= test.end);
            if first_wanted(&node.byte_range()).is_none() || is_test || spared::is_spared(file, node, ancestors) {
                return Step::Over;
            }
            for edit in edits::of(file, node, ancestors) {
                found.extend(first_wanted(&edit.replacement.range).map(|line| (line, edit.rank, edit.replacement)));
            }
            Step::Into
        });
        ranked_mutants(file, found)
    }

    fn raising(&self, file: &Parsed, first_lines: &LineSet) -> Vec<Replacement> {
        let Ok(root) = file.root() else { return Vec::new() };
        let mut edits = Vec::new();
        syntax::walk(root, |node, _| {
            let is_wanted = node.kind() == "function_item" && first_lines.contains(&syntax::line(node));
            if let Some(body) = node.child_by_field_name("body").filter(|_| is_wanted) {
                let attribute = syntax::children(body).into_iter().rfind(|it| it.kind() == "inner_attribute_item");
                let at = attribute.map_or(body.start_byte() + 1, |attribute| attribute.end_byte());
                edits.push(Replacement { range: at..at, text: RAISE.to_owned() });
            }
            Step::Into
        });
        edits
    }

    fn try_all(
        &self,
        bench: &mut dyn Workbench,
        trials: &[MutantTrial],
        report: &mut dyn FnMut(usize, Fate),
    ) -> io::Result<()> {
        fast_path::try_all(bench, trials, report)
    }
}
