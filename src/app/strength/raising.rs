//! Makes a share's functions raise, to find the tests that run them where measuring cannot see.

use std::collections::{BTreeSet, HashSet};

use super::Lab;
use super::shares::Share;
use crate::checks::strength::{all_passing, reverted};
use crate::lang;
use crate::model::{Raising, Reverted, TestId, TestPosition};
use crate::plan::Step;
use crate::trial::{Content, Patch};

impl Lab<'_> {
    pub(super) fn raise(&self, share: &Share) -> Raising {
        let outcome = self.raising_patch(share).and_then(|patch| {
            let red = self.steps(share).map(|step| self.red_tests(step, &patch));
            red.filter_map(Result::transpose).next().transpose()
        });
        match outcome {
            Ok(Some(tests)) => Raising::Red(tests),
            Ok(None) => Raising::Green,
            Err(why) => Raising::Unknown(why),
        }
    }

    fn raising_patch(&self, share: &Share) -> Result<Patch, String> {
        let mut patch = Patch::new();
        for (path, file) in share.code.files.iter().filter(|(_, file)| !file.functions.is_empty()) {
            let cannot = || format!("the functions of {path} cannot be made to raise");
            let (mutator, mut text) = lang::runner::mutator_of(path).zip(self.text_of(path)).ok_or_else(cannot)?;
            let first_lines = file.functions.iter().map(|function| *function.lines.start()).collect();
            let mut edits = mutator.raising(&lang::parse(path, text.as_str()), &first_lines);
            edits.first().ok_or_else(cannot)?;
            edits.sort_by_key(|edit| std::cmp::Reverse(edit.range.start));
            edits.iter().for_each(|edit| text.replace_range(edit.range.clone(), &edit.text));
            patch.insert(path.clone(), Some(Content::text(&text)));
        }
        Ok(patch)
    }

    /// `None` when the tests stay green.
    fn red_tests(&self, step: Step, patch: &Patch) -> Result<Option<BTreeSet<TestPosition>>, String> {
        let trial = self.run_broken(step, &self.trial(step, patch.clone())).map_err(|error| error.to_string())?;
        let red: HashSet<TestId> = match reverted(step.check, &self.observations[step.job], &trial, None) {
            Reverted::Passed => return Ok(None),
            Reverted::Failed(tests) => tests.into_iter().collect(),
            _ => return Err("with the functions made to raise, the tests did not run to their end".to_owned()),
        };
        let only = Some(Vec::from_iter(red.iter().cloned().collect::<BTreeSet<_>>())).filter(|tests| !tests.is_empty());
        self.control(step, only).map_err(|error| error.to_string())?.map_err(|(why, _)| why)?;
        let passing = self.run_of(step.job).into_iter().flat_map(|run| all_passing(step.job, run));
        Ok(Some(passing.filter(|position| red.contains(&self.test(*position).id)).collect()))
    }

    /// Today's text of a changed file, as the run first read it.
    pub(super) fn text_of(&self, path: &str) -> Option<String> {
        String::from_utf8(self.change?.diff(path)?.after.to_vec()).ok()
    }
}
