//! The main job: select, plan, collect, judge, record.

use std::time::Instant;

use super::session::{Options, Session, Work};
use super::{conclude, debt, proof, record, shard, since, standing, survey};
use crate::config::Level;
use crate::error::{Error, Result};
use crate::exec::Events;
use crate::model::Verdict;
use crate::model::trace::Trace;
use crate::sys::signals;
use crate::workspace::Fingerprints;

pub struct Report {
    pub verdict: Verdict,
    /// Each spec's requirements, as they stand after the run.
    pub traces: Vec<Trace>,
}

impl From<Verdict> for Report {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, traces: Vec::new() }
    }
}

/// A file that cannot be written is an error inside the verdict, so that the results are still shown.
pub fn verify(options: &Options, events: Events) -> Result<Report> {
    let started = Instant::now();
    let session = Session::open(options)?;
    let (project, work) = (&session.project, session.work()?);
    let store = session.cache();
    // Taken first: a file that changes while the commands run must look stale, not verified.
    let fingerprints = fingerprints(&session, &work);
    let observations = if options.from_evidence.is_empty() || !project.config.enabled {
        session.collect(&work, (0..work.plan.jobs.len()).collect(), store.as_ref(), events)?
    } else {
        shard::read_parts(&session, &work)?
    };
    let mut evidence =
        survey::survey(&project.root, &work, observations, store.as_ref(), project.config.level == Level::Full);
    let pool = session.pool(store.as_ref(), events);
    evidence.debt = debt::study(&session, &work, &evidence, &pool);
    proof::prove(&session, &work, &mut evidence, &pool)?;
    evidence.proof_runs = pool.finish();
    let mut verdict = conclude::judge(&session, &work, &evidence);
    signals::check()?;
    match record::record(&session, &mut verdict, fingerprints, store.as_ref()) {
        Err(interrupted @ Error::Interrupted(_)) => return Err(interrupted),
        Err(error) => verdict.errors = error.problems().to_vec(),
        Ok(()) => {}
    }
    conclude::summarize(&session, &mut verdict);
    since::remember_base(&session, &verdict);
    verdict.summary.duration_ms = started.elapsed().as_millis() as u64;
    let traces =
        if options.traces { standing::after_run(project, &session.loaded.specs, &verdict) } else { Vec::new() };
    Ok(Report { verdict, traces })
}

/// One for each selected task, or none at all when nothing would use them.
fn fingerprints(session: &Session, work: &Work) -> Vec<Option<String>> {
    if !session.writes() && !session.project.config.review_required {
        return Vec::new();
    }
    let contents =
        Fingerprints::read(&session.project.root, work.files.iter(), session.project.outputs(&session.loaded.specs));
    work.tasks.iter().zip(&work.files).map(|((_, task), files)| contents.of(task, files)).collect()
}
