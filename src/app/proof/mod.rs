//! Runs the tests of newly done tasks in a scratch copy: once as it is, and then without each task's change.

mod claims;
mod reverts;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;
use std::sync::Arc;
use std::time::Duration;

use claims::{Claim, claims};
use reverts::Reverts;

use super::session::{Session, Work};
use crate::checks::{command_check, control_holds};
use crate::config::Level;
use crate::error::Result;
use crate::exec::{Events, Runner};
use crate::model::{CheckOutcome, Evidence, Job, Observation, Proof, TaskKey, Trial, Wants};
use crate::plan::Step;
use crate::sys::signals;
use crate::workspace::scratch::{self, Scratch};

/// The control starts with nothing built, which a timeout set for a warm tree does not allow for.
const COLD_BUILD: Duration = Duration::from_secs(600);

/// The tasks whose tests a run would try in the copy, if they pass first.
pub fn planned(session: &Session, work: &Work) -> HashSet<TaskKey> {
    let claims = owed(session, work).into_iter().flat_map(|(claims, _)| claims);
    claims.filter(|claim| claim.tests.is_ok()).map(|claim| claim.task.key()).collect()
}

/// Adds the proofs to evidence that has the run's own observations.
pub fn prove(session: &Session, work: &Work, evidence: &mut Evidence, events: Events) -> Result<()> {
    let Some((claims, reverts)) = owed(session, work) else { return Ok(()) };
    scratch::clear_abandoned();
    let (jobs, observations) = (&work.plan.jobs, &evidence.observations);
    let stopped = session.options.fail_fast
        && jobs.iter().zip(observations).any(|(job, observation)| job.required && !observation.exited_zero());
    let sources = claims.iter().filter(|claim| claim.tests.is_ok()).flat_map(|claim| &claim.files).collect();
    let mut prover = Prover { jobs, reverts, sources, events, scratch: None, runs: HashMap::new() };
    for claim in &claims {
        let proof = match &claim.tests {
            Err(settled) => settled.clone(),
            Ok(step) if command_check(*step, &observations[step.job]).result != CheckOutcome::Pass => continue,
            Ok(_) if stopped => Proof::Stopped,
            Ok(step) => prover.prove(*step, &claim.files).unwrap_or_else(|error| Proof::NoScratch(error.to_string())),
        };
        signals::check()?;
        evidence.proofs.insert(claim.task.key(), proof);
    }
    evidence.proof_runs = prover.runs.len();
    Ok(())
}

fn owed<'a>(session: &'a Session, work: &Work<'a>) -> Option<(Vec<Claim<'a>>, Reverts<'a>)> {
    let config = &session.project.config;
    let change = session.change.as_ref().filter(|_| config.enabled && config.level == Level::Full)?;
    let reverts = Reverts { root: &session.project.root, changes: &change.files };
    Some((claims(work, change, &reverts), reverts))
}

/// An observation, and the number that reports know it by.
type Run = (Arc<Observation>, usize);

struct Prover<'a> {
    jobs: &'a [Job],
    reverts: Reverts<'a>,
    /// Every file that some run puts back.
    sources: Vec<&'a String>,
    events: Events<'a>,
    /// Made when it is first needed.
    scratch: Option<io::Result<Scratch>>,
    /// By job and reverted files. A control has none.
    runs: HashMap<(usize, BTreeSet<String>), Run>,
}

impl Prover<'_> {
    fn prove(&mut self, tests: Step, files: &BTreeSet<String>) -> io::Result<Proof> {
        let (control, _) = self.run(tests.job, &BTreeSet::new())?;
        if !control_holds(tests.check, &control) {
            return Ok(Proof::ControlFailed(control));
        }
        let (reverted, job) = self.run(tests.job, files)?;
        Ok(Proof::Tried(Trial { files: files.iter().cloned().collect(), control, reverted, job }))
    }

    /// Each run starts alone in a fresh copy, so that it differs from its control only by the files.
    fn run(&mut self, position: usize, files: &BTreeSet<String>) -> io::Result<Run> {
        let key = (position, files.clone());
        if let Some(known) = self.runs.get(&key) {
            return Ok(known.clone());
        }
        let stop = || signals::check().is_err();
        let scratch = self.scratch.get_or_insert_with(|| Scratch::new(self.reverts.root, &self.sources, stop));
        let scratch = scratch.as_mut().map_err(|error| io::Error::other(error.to_string()))?;
        scratch.reset()?;
        for path in files {
            scratch.put(path, self.reverts.earlier(path, files))?;
        }
        let original = &self.jobs[position];
        let job = Job {
            command: scratch.command(&original.command)?,
            wants: Wants { test_counts: true, test_reports: original.wants.test_reports.clone(), ..Wants::default() },
            timeout: original.timeout + if files.is_empty() { COLD_BUILD } else { Duration::ZERO },
            ..original.clone()
        };
        let runner = Runner { root: scratch.root(), parallelism: 1, fail_fast: false, events: self.events };
        let (_, observation) = runner.run(&[job], vec![0]).pop().unwrap_or_default();
        let run = (Arc::new(observation), self.jobs.len() + self.runs.len());
        self.runs.insert(key, run.clone());
        Ok(run)
    }
}
