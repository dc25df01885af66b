//! Finds out what the tests do with each share of the code: by what was measured, and then by trials.

mod base_tests;
mod fates;
mod lab;
mod mutants;
mod mutation;
mod proof;
mod raising;
mod reverts;
mod shares;

pub use fates::Fates;
pub use lab::Lab;
pub use shares::{Share, Shares, divide};

use std::collections::BTreeMap;

use crate::checks::strength::exercise;
use crate::model::{Exercise, Fate, Proof, Reverted, Strength, Strengths, TestRun};
use crate::plan::Step;

impl Lab<'_> {
    pub fn examine(&self, shares: &Shares) -> Strengths {
        let all = self.pool.map(&shares.all, |share| self.strength(share));
        Strengths { all, by_task: shares.of_task.clone(), unowned: shares.of_run }
    }

    /// A shard's part of the work: only its mutants.
    pub fn try_mutants(self, shares: &Shares) -> BTreeMap<String, Fate> {
        for share in shares.all.iter().filter(|_| !self.is_stopped) {
            if let Some(exercise) = self.exercise(share) {
                self.mutate(share, &exercise);
            }
        }
        self.fates.into_known()
    }

    fn strength(&self, share: &Share) -> Strength {
        let mut strength = Strength { code: share.code.clone(), ..Strength::default() };
        let undecided = |outcome| share.demands.proves.then_some(Proof { outcome, run: None });
        if share.steps.is_empty() {
            let why = "it changed source, and has no `tests` check; add one, or set `proof: false`";
            strength.proof = undecided(Reverted::Unproven(why.to_owned(), None));
            return strength;
        }
        let Some(mut exercise) = self.exercise(share) else { return strength };
        if self.is_stopped {
            return Strength { exercise: Some(exercise), proof: undecided(Reverted::Stopped), ..strength };
        }
        if share.demands.proves && exercise.ran_no_function() {
            exercise.raising = Some(self.raise(share));
        }
        // Code that no test runs has one fault, and the other trials would only repeat it.
        if !exercise.ran_no_function() && !self.is_held {
            let prepare_proof = || share.demands.proves.then(|| self.prepare_proof(share, &exercise));
            // The proof is judged after the mutants, since their control can serve it too.
            strength.mutation = self.pool.join(|| self.mutate(share, &exercise), prepare_proof).0;
            strength.proof = share.demands.proves.then(|| self.prove(share, &exercise));
            self.confirm_load_failure(share, &mut strength);
        }
        Strength { exercise: Some(exercise), ..strength }
    }

    /// `None` when nothing was to be measured, and when the tests failed, which is then the fault to mend.
    fn exercise(&self, share: &Share) -> Option<Exercise> {
        let is_usable = |step: &Step| self.usable.contains(&step.job);
        let required_hold = share.steps.iter().all(|step| is_usable(step) || !step.check.must_pass);
        if !share.demands.measures || !required_hold || !share.steps.iter().any(is_usable) {
            return None;
        }
        let unreported = TestRun::default();
        let runs: Vec<_> =
            self.steps(share).map(|step| (step.job, self.run_of(step.job).unwrap_or(&unreported))).collect();
        Some(exercise(&share.code, &runs))
    }
}
