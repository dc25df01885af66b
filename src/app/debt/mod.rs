//! `blocking: new`: runs the project's failing checks at the base, to learn which problems the change brought.

mod diagnostics;
mod red_tests;

use std::collections::{BTreeSet, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::session::{Session, Work};
use super::trials::at_base;
use crate::change::Change;
use crate::checks::{command_check, is_below_minimum};
use crate::config::Blocking;
use crate::lang::{self, linter::Steps};
use crate::model::{
    CheckKind, Complexity, Coverage, Debt, Ending, Evidence, Excuse, Function, Job, Observation, Rule, Wants,
};
use crate::plan::{CoverageSource, Step};
use crate::trial::{Content, Pool, Trial};

/// What a comparison with the base needs.
struct BaseRunner<'a, 'p> {
    root: &'a Path,
    change: &'a Change,
    pool: &'a Pool<'p>,
}

impl Session<'_> {
    pub fn excuses_old_problems(&self) -> bool {
        self.change.is_some() && self.project.config.blocking == Blocking::New
    }
}

/// `None` unless only new problems block.
pub fn study(session: &Session, work: &Work, evidence: &Evidence, pool: &Pool) -> Option<Debt> {
    let change = session.change.as_ref().filter(|_| session.excuses_old_problems())?;
    let base = BaseRunner { root: &session.project.root, change, pool };
    let failed = work.plan.project.commands.iter().copied();
    let failed: Vec<Step> =
        failed.filter(|step| command_check(*step, &evidence.observations[step.job]).failed()).collect();
    let excuse = |step: &Step| {
        let excuse = base.excuse(*step, &work.plan.jobs[step.job], &evidence.observations[step.job]);
        ((step.job, step.check.name.clone()), excuse.unwrap_or_else(Excuse::refused))
    };
    Some(Debt {
        commands: failed.iter().map(excuse).collect(),
        functions: earlier_functions(change, evidence),
        coverage: base.earlier_coverage(work, evidence),
    })
}

impl BaseRunner<'_, '_> {
    fn excuse(&self, step: Step, job: &Job, today: &Observation) -> Result<Excuse, String> {
        if today.could_not_start() {
            return Err("it could not start".to_owned());
        }
        let findings = command_check(step, today).findings;
        if findings.iter().any(|finding| matches!(finding.rule, Rule::Timeout | Rule::Signal)) {
            return Err("it did not run to its end".to_owned());
        }
        match step.check.kind {
            CheckKind::Tests => red_tests::excuse(self, step.check, job, today),
            _ => diagnostics::excuse(self, job, today),
        }
    }

    /// An error says why there is no run of the base to compare with.
    fn run(&self, job: &Job, ask: impl FnOnce(&mut Wants)) -> Result<Arc<Observation>, String> {
        let mut trial = self.trial(job)?;
        ask(&mut trial.job.wants);
        self.observe(&trial)
    }

    /// The diagnostics of the base, with nothing in one of its files.
    fn run_with_emptied(&self, job: &Job, file: &str) -> Result<Arc<Observation>, String> {
        let mut trial = Trial { commit: None, ..self.trial(job)? };
        trial.patch.insert(file.to_owned(), Some(Content::text("")));
        trial.job.wants.diagnostics = true;
        self.observe(&trial)
    }

    fn trial(&self, job: &Job) -> Result<Trial, String> {
        let root = self.root.to_string_lossy();
        // In the command itself, the path is made to lead to the copy.
        if !job.command.line.contains(&*root) && Steps::of(self.root, &job.command).mention(&root) {
            return Err("a script that it calls has the project's absolute path, so it cannot run on the base's files"
                .to_owned());
        }
        at_base(self.change, job).map_err(|why| format!("it cannot run on the base's files: {why}"))
    }

    fn observe(&self, trial: &Trial) -> Result<Arc<Observation>, String> {
        let observation = self.pool.run(trial).map_err(|error| format!("the base could not be copied: {error}"))?;
        match observation.ending {
            Ending::Exited(_) if !observation.could_not_start() => Ok(observation),
            Ending::TimedOut => Err("it timed out at the base".to_owned()),
            _ => Err("it could not run at the base".to_owned()),
        }
    }

    /// The base's name for one of today's files. `None` for a new file.
    fn earlier_path<'p>(&'p self, path: &'p String) -> Option<&'p String> {
        let Some(file) = self.change.files.get(path) else { return Some(path) };
        file.renamed_from.as_ref().or(file.existed.then_some(path))
    }

    fn earlier_coverage(&self, work: &Work, evidence: &Evidence) -> HashMap<usize, Observation> {
        let of_tasks = work.plan.tasks.iter().zip(&evidence.files).flat_map(|(planned, files)| {
            planned.coverage.iter().map(|coverage| (coverage, Some(&*files.sources).filter(|files| !files.is_empty())))
        });
        let planned = work.plan.project.coverage.iter().map(|coverage| (coverage, None)).chain(of_tasks);
        let low = planned.filter(|(coverage, sources)| is_below_minimum(coverage, *sources, evidence));
        let jobs = low.filter_map(|(coverage, _)| match coverage.source {
            CoverageSource::Own(step) | CoverageSource::Tests(step) => Some(step.job),
            CoverageSource::Existing(_) => None,
        });
        let jobs: BTreeSet<usize> = jobs.collect();
        jobs.into_iter().filter_map(|at| Some((at, self.measure_coverage(&work.plan.jobs[at])?))).collect()
    }

    fn measure_coverage(&self, job: &Job) -> Option<Observation> {
        let earlier =
            |files: &BTreeSet<String>| files.iter().filter_map(|file| self.earlier_path(file)).cloned().collect();
        let ask = |wants: &mut Wants| {
            wants.coverage = job.wants.coverage.as_ref().map(earlier);
            wants.coverage_reports.clone_from(&job.wants.coverage_reports);
        };
        let mut observation = Arc::unwrap_or_clone(self.run(job, ask).ok()?);
        for report in observation.coverage.iter_mut().chain(observation.coverage_reports.values_mut()).flatten() {
            let renamed = report.iter().map(|(file, tally)| (self.change.path_now(file).to_owned(), *tally));
            *report = renamed.collect::<Coverage>();
        }
        Some(observation)
    }
}

/// A changed file that was not there, or cannot be read, had no function.
fn earlier_functions(change: &Change, evidence: &Evidence) -> HashMap<String, Vec<Function>> {
    let is_measured = |path: &&String| evidence.sources.get(*path).is_some_and(|facts| facts.complexity.is_some());
    let functions = |path: &String| match lang::complexity(&lang::parse(path, &*change.diff(path)?.before)) {
        Complexity::Functions(functions) => Some(functions),
        _ => None,
    };
    let changed = change.files.keys().chain(&change.beyond).filter(is_measured);
    changed.map(|path| (path.clone(), functions(path).unwrap_or_default())).collect()
}
