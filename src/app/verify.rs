//! The main job: select, plan, collect, try, judge, record.

use std::cell::OnceCell;
use std::time::Instant;

use super::cards::Page;
use super::links::Linker;
use super::session::{Options, Session, Work};
use super::strength::{Fates, Lab};
use super::{conclude, debt, guard, last_run, record, shard, since, source_facts, trace};
use crate::config::Level;
use crate::error::Result;
use crate::exec::Events;
use crate::model::Verdict;
use crate::model::trace::Trace;
use crate::sys::signals;
use crate::workspace::Fingerprints;

pub struct Report {
    pub verdict: Verdict,
    /// Each spec's requirements, as they stand after the run.
    pub traces: Vec<Trace>,
    pub page: Option<Page>,
}

impl From<Verdict> for Report {
    fn from(verdict: Verdict) -> Self {
        Self { verdict, traces: Vec::new(), page: None }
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
    let (observations, fates) = if options.from_evidence.is_empty() || !project.config.enabled {
        (session.collect(&work, (0..work.plan.jobs.len()).collect(), store.as_ref(), events)?, Fates::default())
    } else {
        shard::read_parts(&session, &work)?
    };
    let full = project.config.level == Level::Full;
    let mut evidence = source_facts::gather(&project.root, &work, observations, store.as_ref(), full);

    let pool = session.pool(store.as_ref(), events);
    evidence.debt = debt::study(&session, &work, &evidence, &pool);
    let other_specs = OnceCell::new();
    let linker = Linker::new(&session, &work, &evidence, || match &session.change {
        Some(change) => &change.other_specs,
        None => other_specs.get_or_init(|| project.specs_besides(&session.loaded.specs)),
    });
    let linked = linker.as_ref().map(Linker::positions).unwrap_or_default();
    let lab = Lab { linked, ..Lab::new(&session, &work, &evidence, &pool, fates) };
    let (strengths, guarded) = pool.join(|| lab.examine(&work.shares), || guard::run(&session, &work, &lab));
    evidence.links = linker.map(|linker| linker.finish(&lab, &strengths)).unwrap_or_default();
    evidence.strengths = strengths;
    evidence.trial_runs = pool.finish();

    let judgement = conclude::judge(&session, &work, &evidence, guarded);
    signals::check()?;
    let recorded = record::record(&session, &judgement, fingerprints.clone(), store.as_ref())?;
    let verdict = conclude::verdict(&session, &evidence, judgement, recorded, started.elapsed());
    since::remember_base(&session, &verdict);
    last_run::remember(&session, &verdict, &fingerprints);
    let traces = if options.traces { trace::after_run(project, &session.loaded.specs, &verdict) } else { Vec::new() };
    let page = options.page.then(|| Page::new(&session, &verdict, &traces));
    Ok(Report { verdict, traces, page })
}

/// One for each selected task.
fn fingerprints(session: &Session, work: &Work) -> Vec<Option<String>> {
    let contents =
        Fingerprints::read(&session.project.root, work.files.iter(), session.project.outputs(&session.loaded.specs));
    work.tasks.iter().zip(&work.files).map(|((_, task), files)| contents.of(task, files)).collect()
}
