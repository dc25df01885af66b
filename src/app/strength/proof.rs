//! Runs a share's tests with its lines put back.

use std::io;

use super::lab::Doubt;
use super::shares::Share;
use super::{Lab, reverts};
use crate::checks::command_check;
use crate::checks::strength::reverted;
use crate::model::{Exercise, OwnedFile, Proof, Reverted, Strength, TestId};
use crate::plan::Step;

impl Lab<'_> {
    /// The tests that reach the lines go first. Only before it says that none needs them are all asked.
    pub(super) fn prove(&self, share: &Share, exercise: &Exercise) -> Proof {
        let relied = self.relied_on(share, exercise);
        let reaching = self.steps(share).map(|step| (step, self.ids(step.job, &relied.tests)));
        let reaching = reaching.filter(|(_, tests)| !tests.is_empty()).map(|(step, tests)| (step, Some(tests)));
        let has_own = |step: &Step| share.demands.own_jobs.is_empty() || share.demands.own_jobs.contains(&step.job);
        let whole = self.steps(share).filter(|step| !relied.is_closed && has_own(step)).map(|step| (step, None));

        let mut best = Proof { outcome: Reverted::Passed, run: None };
        for (step, only) in reaching.chain(whole) {
            if only.is_none() && best.outcome == Reverted::NotLoaded {
                break;
            }
            let proof = self.try_without(share, step, only);
            let proof =
                proof.unwrap_or_else(|error| Proof { outcome: Reverted::NoScratch(error.to_string()), run: None });
            match (&proof.outcome, &best.outcome) {
                (Reverted::Failed(_) | Reverted::NoScratch(_), _) => return proof,
                (Reverted::NotLoaded, _) | (_, Reverted::Passed) => best = proof,
                _ => {}
            }
        }
        best
    }

    /// With no mutant tried, nothing has shown yet that the tests load in a copy at all.
    pub(super) fn confirm_load_failure(&self, share: &Share, strength: &mut Strength) {
        let has_control = strength.mutation.as_ref().is_some_and(|mutation| !mutation.tried.is_empty());
        let Some(proof) = strength.proof.as_mut().filter(|it| it.outcome == Reverted::NotLoaded && !has_control) else {
            return;
        };
        if let Some((why, output)) = self.steps(share).find_map(|step| self.control(step, None).ok()?.err()) {
            *proof = Proof { outcome: Reverted::Unproven(why, output), run: None };
        }
    }

    fn try_without(&self, share: &Share, step: Step, only: Option<Vec<TestId>>) -> io::Result<Proof> {
        let settled = |outcome| Ok(Proof { outcome, run: None });
        let change = self.change.expect("a proof is owed only for a change");
        let patch = match reverts::patch(change, &share.code, &step.check.command) {
            Ok(patch) => patch,
            Err(why) => return settled(Reverted::Unproven(why, None)),
        };
        let keeps_new_functions =
            |file: &OwnedFile| file.is_part && file.functions.iter().any(|it| it.earlier.is_none());
        let is_partial = share.code.files.values().any(keeps_new_functions);
        if patch.is_empty() && is_partial {
            return settled(Reverted::NotLoaded);
        }
        let usual = &self.observations[step.job];
        let is_all = |tests: &Vec<TestId>| self.run_of(step.job).is_some_and(|run| run.tests.len() == tests.len());
        let only = only.filter(|tests| !is_all(tests));
        let trial = self.pool.run(&self.trial(step, patch).only(only.clone()))?;
        let outcome = reverted(step.check, usual, &trial, only.as_deref());
        if outcome == Reverted::Passed && is_partial {
            return settled(Reverted::NotLoaded);
        }
        if let Some((why, output)) = self.doubt(share, step, only, &outcome)? {
            return settled(Reverted::Unproven(why, output));
        }
        let mut run = command_check(Step { job: self.pool.next_number(), ..step }, &trial).run;
        if let Some(run) = run.as_mut().filter(|_| outcome != Reverted::Passed) {
            // The failing tests are named. Their panics and traces would read like a fault of this run.
            run.output = "".into();
        }
        Ok(Proof { outcome, run })
    }

    /// Why the outcome may be the copy's doing.
    fn doubt(
        &self,
        share: &Share,
        step: Step,
        only: Option<Vec<TestId>>,
        outcome: &Reverted,
    ) -> io::Result<Option<Doubt>> {
        let all_tests_follow =
            only.is_some() && share.demands.own_jobs.is_empty() && share.demands.own_test_files.is_empty();
        Ok(match outcome {
            Reverted::Passed if all_tests_follow => None,
            Reverted::Passed => self.doubt_of_copy(step, share, only)?,
            Reverted::NotLoaded => None,
            Reverted::Failed(tests) if tests.iter().any(|test| self.had_control(step.job, test)) => None,
            _ => self.control(step, only)?.err(),
        })
    }
}
