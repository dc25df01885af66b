//! How JavaScript and TypeScript are broken on purpose.

mod edits;
mod schemata;
mod spared;
#[cfg(test)]
mod tests;
mod warm;

use std::io;

use crate::lang::runner::{Mutator, Workbench, ranked_mutants};
use crate::model::{Fate, LineSet, Mutant, MutantTrial, Replacement};
use crate::syntax::{self, Parsed, Step};

/// The condition keeps TypeScript from taking what follows for dead code.
const RAISE: &str = "if (Boolean(1)) throw new Error(\"this function was called\");";

pub struct JsMutator;

impl Mutator for JsMutator {
    fn reads(&self, path: &str) -> bool {
        super::runner::is_measured(path)
    }

    fn mutants(&self, file: &Parsed, lines: &LineSet) -> Vec<Mutant> {
        let Ok(root) = file.root() else { return Vec::new() };
        let test_regions = crate::lang::test_regions(file).unwrap_or_default();
        let mut found = Vec::new();
        syntax::walk(root, |node, ancestors| {
            let is_wanted = lines.range(syntax::line(node)..=syntax::last_line(node).max(syntax::line(node))).next();
            if is_wanted.is_none() || spared::is_spared(file, node, ancestors) {
                return Step::Over;
            }
            found.extend(edits::of(file, node, ancestors));
            Step::Into
        });
        let placed = (found.into_iter())
            .map(|edit| (file.line_of(edit.replacement.range.start), edit.rank, edit.replacement))
            .filter(|(line, ..)| lines.contains(line) && !test_regions.iter().any(|region| region.contains(line)));
        ranked_mutants(file, placed.collect())
    }

    fn raising(&self, file: &Parsed, first_lines: &LineSet) -> Vec<Replacement> {
        let insert = |at: usize, text: String| Replacement { range: at..at, text };
        let mut edits = Vec::new();
        let definitions = crate::lang::definitions(file).unwrap_or_default();
        for body in definitions.into_iter().filter(|it| first_lines.contains(it.lines.start())).map(|it| it.body) {
            if file.text().get(body.start) == Some(&b'{') {
                edits.push(insert(body.start + 1, format!(" {RAISE}")));
            } else {
                edits.push(insert(body.start, format!("{{ {RAISE} return ")));
                edits.push(insert(body.end, "; }".to_owned()));
            }
        }
        edits.sort_by_key(|edit| edit.range.start);
        edits
    }

    fn try_all(
        &self,
        bench: &mut dyn Workbench,
        trials: &[MutantTrial],
        report: &mut dyn FnMut(usize, Fate),
    ) -> io::Result<()> {
        warm::try_all(bench, trials, report)
    }
}
