//! Breaks a share's executed lines, and sees which tests notice.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

use super::fates::Round;
use super::shares::Share;
use super::{Lab, mutants};
use crate::checks::strength::tests_at;
use crate::lang;
use crate::model::{Exercise, FailureKind, Fate, LineSet, Mutant, MutantTrial, Mutation, OwnedFile, TestPosition};
use crate::trial::Patch;

/// Each of these needs a whole run of its own.
const MOST_INDIRECT: usize = 5;

type Tests = BTreeSet<TestPosition>;

/// The mutation of one share.
struct Campaign<'a> {
    lab: &'a Lab<'a>,
    share: &'a Share<'a>,
    deadline: Instant,
    is_indirect: bool,
    relied: Tests,
    /// The tests that the change added or edited or, if none of these reaches the lines, all that do.
    changes_tests: Tests,
    /// By file and line, for the lines that are mutated.
    reaching: BTreeMap<(&'a str, u32), Tests>,
}

impl Lab<'_> {
    /// `None` when mutation is not asked for, or the share has no line that ran.
    pub(super) fn mutate(&self, share: &Share, exercise: &Exercise) -> Option<Mutation> {
        let (most, timeout) = share.demands.mutants?;
        let relied = self.relied_on(share, exercise).tests;
        let is_touched =
            |test: &TestPosition| self.test_files.as_ref().is_some_and(|it| it.is_added_or_edited(self.test(*test)));
        let touched: Tests = relied.iter().copied().filter(is_touched).collect();
        let mut campaign = Campaign {
            lab: self,
            share,
            deadline: Instant::now() + timeout,
            is_indirect: exercise.is_indirect(),
            changes_tests: if touched.is_empty() { relied.clone() } else { touched },
            relied,
            reaching: BTreeMap::new(),
        };
        let mut mutation = Mutation::default();
        let candidates = campaign.candidates(&mut mutation.gaps);
        let most = if campaign.is_indirect { MOST_INDIRECT.min(most as usize) } else { most as usize };
        let mut chosen = mutants::choose(&share.code, candidates, most);
        if let Some(shard) = self.fates.shard {
            chosen = chosen.into_iter().skip(shard.number - 1).step_by(shard.of).collect();
        }
        if chosen.is_empty() && mutation.gaps.is_empty() {
            return None;
        }
        if let Err(why) = campaign.run(&chosen, &mut mutation) {
            mutation = Mutation { gaps: [format!("no mutant was tried: {why}")].into(), ..Mutation::default() };
        }
        Some(mutation)
    }
}

impl<'a> Campaign<'a> {
    fn candidates(&mut self, gaps: &mut BTreeSet<String>) -> Vec<Mutant> {
        let has_functions = self.share.code.functions().next().is_some();
        let mut candidates = Vec::new();
        for (path, file) in self.share.code.measurable() {
            let lines = file.lines.iter().copied().filter(|line| !has_functions || file.function_at(*line).is_some());
            let reached: LineSet = lines.filter(|line| !self.tests_of(path, file, *line).is_empty()).collect();
            if reached.is_empty() {
                continue;
            }
            let Some((mutator, text)) = lang::runner::mutator_of(path).zip(self.lab.text_of(path)) else {
                gaps.insert(format!("{path} cannot be mutated"));
                continue;
            };
            for mutant in mutator.mutants(&lang::parse(path, text), &reached) {
                let tests = self.tests_of(path, file, mutant.line);
                if !tests.is_empty() {
                    self.reaching.insert((path, mutant.line), tests);
                    candidates.push(mutant);
                }
            }
        }
        candidates
    }

    fn tests_of(&self, path: &str, file: &OwnedFile, line: u32) -> Tests {
        if self.is_indirect {
            return self.relied.clone();
        }
        let mut tests = Tests::new();
        for step in self.lab.steps(self.share) {
            let Some((run, measured)) = self.lab.run_of(step.job).and_then(|run| Some((run, run.lines.get(path)?)))
            else {
                continue;
            };
            match tests_at(run, measured, line) {
                // Outside its changed functions, only what runs as the file loads has changed in more than layout.
                Some(_) if file.function_at(line).is_none() => {}
                Some(reaching) => tests.extend(reaching.into_iter().map(|test| (step.job, test))),
                None => tests.extend(self.relied.range((step.job, 0)..(step.job + 1, 0))),
            }
        }
        &tests & &self.relied
    }

    fn run(&self, chosen: &[Mutant], mutation: &mut Mutation) -> Result<(), String> {
        let fates = self.fates(chosen, &self.relied, false)?;
        if self.lab.fates.shard.is_some() {
            return Ok(());
        }
        mutation.untried = fates.iter().filter(|fate| fate.is_none()).count();
        mutation.changes_tests = self.changes_tests.iter().map(|test| self.lab.test(*test).id.clone()).collect();
        mutation.noticed_by = fates.iter().filter_map(asserting_test).collect();
        for (mutant, fate) in chosen.iter().zip(&fates) {
            if let Some((fate, text)) =
                fate.clone().filter(|fate| *fate != Fate::Unviable).zip(self.lab.text_of(&mutant.file))
            {
                mutation.tried.push(mutants::describe(&self.share.code, mutant, &text, fate));
            }
        }
        mutation.tried.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
        if !mutation.tried.is_empty() && mutation.survivors().count() == mutation.tried.len() {
            self.ensure_copy_is_used()?;
        }
        let viable =
            chosen.iter().zip(&fates).filter(|(_, fate)| fate.as_ref().is_some_and(|fate| *fate != Fate::Unviable));
        let killed: Vec<Mutant> =
            viable.clone().filter(|(_, fate)| **fate != Some(Fate::Survived)).map(|(it, _)| it.clone()).collect();
        let is_reached = viable.clone().any(|(mutant, _)| !self.reaching(mutant).is_disjoint(&self.changes_tests));
        if is_reached && mutation.noticed_by.is_disjoint(&mutation.changes_tests) {
            // The first failure may have been a crash, or that of another test.
            let again = self.fates(&killed, &self.changes_tests, true)?;
            mutation.noticed_by.extend(again.iter().filter_map(asserting_test));
            let is_complete = mutation.untried == 0 && again.iter().all(Option::is_some) && !self.is_indirect;
            mutation.is_unnoticed =
                is_complete && mutation.noticed_by.is_disjoint(&mutation.changes_tests) && self.truly_reach(chosen);
        }
        self.ask_linked_tests(&killed, mutation)
    }

    /// A test that a requirement relies on may notice a mutant that another test killed first.
    fn ask_linked_tests(&self, killed: &[Mutant], mutation: &mut Mutation) -> Result<(), String> {
        const MUTANTS_EACH: usize = 8;
        let is_open = |test: &&TestPosition| !mutation.noticed_by.contains(&self.lab.test(**test).id);
        let linked: Vec<TestPosition> = self.relied.intersection(&self.lab.linked).filter(is_open).copied().collect();
        for step in self.lab.steps(self.share) {
            let mut trials = Vec::new();
            for test in linked.iter().filter(|(job, _)| *job == step.job) {
                let reached = killed.iter().filter(|mutant| self.reaching(mutant).contains(test)).take(MUTANTS_EACH);
                trials.extend(reached.map(|mutant| self.trial(mutant, vec![*test], true)));
            }
            let round = Round { step, deadline: self.deadline, is_indirect: self.is_indirect };
            mutation.noticed_by.extend(self.lab.fates_of(round, &trials)?.iter().filter_map(asserting_test));
        }
        Ok(())
    }

    fn reaching(&self, mutant: &'a Mutant) -> &Tests {
        &self.reaching[&(mutant.file.as_str(), mutant.line)]
    }

    /// A mutant survives only if it survives the tests of every command.
    fn fates(&self, mutants: &[Mutant], among: &Tests, wants_assertion: bool) -> Result<Vec<Option<Fate>>, String> {
        let mut fates = vec![Some(Fate::Survived); mutants.len()];
        for step in self.lab.steps(self.share) {
            let (mut positions, mut trials) = (Vec::new(), Vec::new());
            for (at, mutant) in mutants.iter().enumerate().filter(|(at, _)| fates[*at] == Some(Fate::Survived)) {
                let tests: Vec<_> =
                    self.reaching(mutant).intersection(among).filter(|(job, _)| *job == step.job).copied().collect();
                if !tests.is_empty() {
                    positions.push(at);
                    trials.push(self.trial(mutant, tests, wants_assertion));
                }
            }
            let round = Round { step, deadline: self.deadline, is_indirect: self.is_indirect };
            for (at, fate) in positions.into_iter().zip(self.lab.fates_of(round, &trials)?) {
                fates[at] = fate;
            }
        }
        Ok(fates)
    }

    /// The change's tests go first, and quick tests before slow ones.
    fn trial(&self, mutant: &Mutant, mut tests: Vec<TestPosition>, wants_assertion: bool) -> MutantTrial {
        let duration = |test: &TestPosition| self.lab.test(*test).duration_ms;
        tests.sort_by_key(|test| (!self.changes_tests.contains(test), (duration(test) / 50).checked_ilog2()));
        MutantTrial {
            mutant: mutant.clone(),
            timeout_ms: 4 * tests.iter().map(duration).sum::<u64>() + 1000,
            tests: tests.iter().map(|test| self.lab.test(*test).id.clone()).collect(),
            wants_assertion,
        }
    }

    fn ensure_copy_is_used(&self) -> Result<(), String> {
        for step in self.lab.steps(self.share) {
            let Some(tests) = Some(self.lab.ids(step.job, &self.relied)).filter(|tests| !tests.is_empty()) else {
                continue;
            };
            if let Some((why, _)) =
                self.lab.doubt_of_copy(step, self.share, Some(tests)).map_err(|error| error.to_string())?
            {
                return Err(why);
            }
        }
        Ok(())
    }

    /// A runner may have told only which file or package of tests executed a line. So before the change's tests are
    /// blamed, they run alone.
    fn truly_reach(&self, mutants: &[Mutant]) -> bool {
        self.changes_tests == self.relied
            || self.lab.steps(self.share).any(|step| {
                let tests = self.lab.ids(step.job, &self.changes_tests);
                let files = self.share.code.measurable().map(|(path, _)| path.clone());
                let trial =
                    (!tests.is_empty()).then(|| self.lab.trial(step, Patch::new()).only(Some(tests)).measuring(files));
                let Some(run) = trial.and_then(|trial| self.lab.pool.run(&trial).ok()?.test_run.clone()) else {
                    return false;
                };
                mutants.iter().any(|mutant| {
                    let tests = run.lines.get(&mutant.file).map(|file| tests_at(&run, file, mutant.line));
                    tests.is_some_and(|tests| tests.is_none_or(|tests| !tests.is_empty()))
                })
            })
    }
}

fn asserting_test(fate: &Option<Fate>) -> Option<crate::model::TestId> {
    match fate {
        Some(Fate::Killed { test, kind: FailureKind::Assertion }) => test.clone(),
        _ => None,
    }
}
