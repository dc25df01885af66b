//! Runs a share's tests with its lines put back.

use std::io;

use super::lab::Doubt;
use super::shares::Share;
use super::{Lab, reverts};
use crate::checks::command_check;
use crate::checks::strength::reverted;
use crate::model::{Exercise, Proof, Reverted, Strength, TestId};
use crate::plan::Step;
use crate::trial::Trial;

impl Lab<'_> {
    /// The tests that reach the lines go first. Only before it says that none needs them are all asked.
    fn attempts<'s>(&self, share: &Share<'s>, exercise: &Exercise) -> Vec<(Step<'s>, Option<Vec<TestId>>)> {
        let relied = self.relied_on(share, exercise);
        let reaching = self.steps(share).map(|step| (step, self.ids(step.job, &relied.tests)));
        let reaching = reaching.filter(|(_, tests)| !tests.is_empty()).map(|(step, tests)| (step, Some(tests)));
        let has_own = |step: &Step| share.demands.own_jobs.is_empty() || share.demands.own_jobs.contains(&step.job);
        let whole = self.steps(share).filter(|step| !relied.is_closed && has_own(step)).map(|step| (step, None));
        reaching.chain(whole).collect()
    }

    /// Runs the trial that `prove` starts with, which then finds the answer in the pool.
    pub(super) fn prepare_proof(&self, share: &Share, exercise: &Exercise) {
        if let Some((step, only)) = self.attempts(share, exercise).into_iter().next()
            && let Ok(trial) = self.trial_without(share, step, only)
        {
            // An error comes again in `prove`, which reports it.
            let _ = self.run_broken(step, &trial);
        }
    }

    pub(super) fn prove(&self, share: &Share, exercise: &Exercise) -> Proof {
        let mut best = Proof { outcome: Reverted::Passed, run: None };
        for (step, only) in self.attempts(share, exercise) {
            // What kept some tests from loading or ending would do the same to all.
            let was_stopped = best.run.as_ref().is_some_and(|run| run.exit_code.is_none());
            if only.is_none() && (best.outcome == Reverted::NotLoaded || was_stopped) {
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

    /// An error is the outcome, where that is known without a run.
    fn trial_without(&self, share: &Share, step: Step, only: Option<Vec<TestId>>) -> Result<Trial, Reverted> {
        let change = self.change.expect("a proof is owed only for a change");
        let patch = reverts::patch(change, &share.code, &step.check.command);
        let patch = patch.map_err(|why| Reverted::Unproven(why, None))?;
        if patch.is_empty() && keeps_new_functions(share) {
            return Err(Reverted::NotLoaded);
        }
        let is_all = |tests: &Vec<TestId>| self.run_of(step.job).is_some_and(|run| run.tests.len() == tests.len());
        Ok(self.trial(step, patch).only(only.filter(|tests| !is_all(tests))))
    }

    fn try_without(&self, share: &Share, step: Step, only: Option<Vec<TestId>>) -> io::Result<Proof> {
        let settled = |outcome| Ok(Proof { outcome, run: None });
        let (trial, only) = match self.trial_without(share, step, only) {
            Ok(trial) => (self.run_broken(step, &trial)?, trial.job.wants.only),
            Err(outcome) => return settled(outcome),
        };
        let outcome = reverted(step.check, &self.observations[step.job], &trial, only.as_deref());
        if outcome == Reverted::Passed && keeps_new_functions(share) {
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

/// New functions stay in a file that other tasks share, since those may call them.
fn keeps_new_functions(share: &Share) -> bool {
    share.code.files.values().any(|file| file.is_part && file.functions.iter().any(|it| it.earlier.is_none()))
}
