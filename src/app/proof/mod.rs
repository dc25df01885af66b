//! Runs the tests of newly done tasks in a scratch copy: once as it is, and then without each task's change.

mod claims;
mod reverts;

use std::collections::{BTreeSet, HashMap, HashSet};
use std::io;

use claims::{Claim, claims};
use reverts::Reverts;

use super::session::{Session, Work};
use crate::checks::{command_check, control_holds};
use crate::config::Level;
use crate::error::Result;
use crate::model::{CheckOutcome, Evidence, Job, Observation, Proof, TaskKey, Trial, Wants};
use crate::plan::Step;
use crate::sys::signals;
use crate::trial::{self, Patch, Pool};

/// The tasks whose tests a run would try in the copy, if they pass first.
pub fn planned(session: &Session, work: &Work) -> HashSet<TaskKey> {
    let claims = owed(session, work).into_iter().flat_map(|(claims, _)| claims);
    claims.filter(|claim| claim.tests.is_ok()).map(|claim| claim.task.key()).collect()
}

/// Adds the proofs to evidence that has the run's own observations.
pub fn prove(session: &Session, work: &Work, evidence: &mut Evidence, pool: &Pool) -> Result<()> {
    let Some((claims, reverts)) = owed(session, work) else { return Ok(()) };

    let (jobs, observations) = (&work.plan.jobs, &evidence.observations);
    let stopped = session.options.fail_fast
        && jobs.iter().zip(observations).any(|(job, observation)| job.required && !observation.exited_zero());
    for claim in &claims {
        let proof = match &claim.tests {
            Err(settled) => settled.clone(),
            Ok(step) if command_check(*step, &observations[step.job]).result != CheckOutcome::Pass => continue,
            Ok(_) if stopped => Proof::Stopped,
            Ok(step) => try_without(pool, &reverts, *step, &jobs[step.job], &claim.files)
                .unwrap_or_else(|error| Proof::NoScratch(error.to_string())),
        };
        signals::check()?;
        evidence.proofs.insert(claim.task.key(), proof);
    }

    Ok(())
}

fn owed<'a>(session: &'a Session, work: &Work<'a>) -> Option<(Vec<Claim<'a>>, Reverts<'a>)> {
    let config = &session.project.config;
    let change = session.change.as_ref().filter(|_| config.enabled && config.level == Level::Full)?;
    let reverts = Reverts { root: &session.project.root, changes: &change.files };
    Some((claims(work, change, &reverts), reverts))
}

fn try_without(pool: &Pool, reverts: &Reverts, tests: Step, job: &Job, files: &BTreeSet<String>) -> io::Result<Proof> {
    let control = pool.run(&trial::Trial::new(job, Patch::new()))?;
    if !control_holds(tests.check, &control) {
        return Ok(Proof::ControlFailed(control));
    }
    let patch = files.iter().map(|path| (path.clone(), reverts.earlier(path, files))).collect();
    let reverted = pool.run(&trial::Trial::new(job, patch))?;
    Ok(Proof::Tried(Trial { files: files.iter().cloned().collect(), control, reverted, job: pool.next_number() }))
}
