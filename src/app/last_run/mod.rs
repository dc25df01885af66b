//! What the last run on this machine found for each task.
//!
//! A task's record can be older than that: a held task keeps its record, and so does one that is run with
//! `--no-write`. Command output may hold secrets, so all of this lives in the user's cache and never in the project.

mod details;
mod latest;
mod notebook;
mod notes;

pub use latest::Latest;
pub use notes::{Flags, ProjectNote};

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde_json::json;

use super::session::Session;
use crate::checks;
use crate::model::{CheckKind, CheckOutcome, CheckResult, Outcome, Record, Spec, Task, TaskVerdict, Verdict};
use crate::workspace::{Digest, digest_bytes};
use notebook::Notebook;
use notes::{Failure, Run, RunId, SpecNote, TaskNote};

/// A selected task, as the run found it.
struct Checked<'a> {
    task: &'a Task,
    verdict: &'a TaskVerdict,
    fingerprint: Option<&'a String>,
}

/// `fingerprints` has one for each selected task.
pub(super) fn remember(session: &Session, verdict: &Verdict, fingerprints: &[Option<String>]) {
    let notebook = Notebook::open(&session.project.root);
    let at = jiff::Timestamp::now().as_microsecond();
    let details = details::Writer::new(session, verdict, at);
    let mut fingerprints = fingerprints.iter();
    for ((spec, selection), judged) in session.loaded.specs.iter().zip(&session.selection).zip(&verdict.specs) {
        let selected = spec.tasks.iter().zip(&judged.tasks).zip(selection).filter(|(_, selected)| selected.is_ok());
        let checked: Vec<Checked> = selected
            .zip(fingerprints.by_ref())
            .map(|(((task, verdict), _), fingerprint)| Checked { task, verdict, fingerprint: fingerprint.as_ref() })
            .collect();
        if checked.is_empty() {
            continue;
        }
        for checked in checked.iter().filter(|checked| is_worth_details(session, checked.verdict)) {
            details.write(&notebook, spec, checked.task, checked.verdict);
        }
        let mut note = SpecNote::read(&notebook, spec);
        note.add(run(session, spec, &checked, at));
        note.write(&notebook, spec);
    }
    // Last, since the board looks again when this one changes.
    let failure = project_failure(session, verdict).unwrap_or_else(|| ProjectNote::read(&notebook).failure);
    ProjectNote { at: Some(at), failure }.write(&notebook);
}

/// Details take a file for each task, which a plain run over a long list should not wait for.
fn is_worth_details(session: &Session, verdict: &TaskVerdict) -> bool {
    session.project.config.review_required
        || session.options.for_card
        || verdict.result == Outcome::Fail
        || (session.change.is_some() && session.cache().is_some())
}

fn run(session: &Session, spec: &Spec, checked: &[Checked], at: RunId) -> Run {
    let demands = notes::Demands::new(&session.project.config, spec);
    let tasks = checked.iter().map(|it| (it.task.id.clone(), task_note(session, it, demands.of(it.task))));
    let tasks: HashMap<String, TaskNote> = tasks.collect();
    let owner_of_rest = checked.iter().find(|it| tasks[&it.task.id].takes_the_rest);
    Run {
        at,
        flags: Flags::of(session.options),
        level: session.project.config.level.name().to_owned(),
        base: session.change.as_ref().map(|change| (change.base.name.clone(), change.base.commit.clone())),
        rest: owner_of_rest.map(|owner| contents(session, &owner.verdict.sources)).unwrap_or_default(),
        tasks,
    }
}

fn task_note(session: &Session, checked: &Checked, demands: Digest) -> TaskNote {
    let Checked { task, verdict, fingerprint } = *checked;
    let change = session.change.as_ref().map(|change| change.of(task));
    let mut record = Record { fingerprint: fingerprint.cloned(), ..checks::record(verdict, None, |_| false) };
    if !change.is_some_and(|change| change.is_newly_done) {
        checks::strength::keep_grade(&task.state.record, &mut record);
    }
    TaskNote {
        record,
        skipped_because: verdict.reason.clone(),
        demands,
        takes_the_rest: change.is_some_and(|change| change.takes_the_rest),
        earlier_record: task.state.record.ours().map(|record| record.timestamp.clone()),
    }
}

/// As the run read them, which may be earlier than now.
fn contents(session: &Session, paths: &[String]) -> BTreeMap<String, Digest> {
    let digest = |path: &String| Some((path.clone(), digest_bytes(&session.change.as_ref()?.diff(path)?.after)));
    paths.iter().filter_map(digest).collect()
}

/// `None` when the run says nothing about the project's checks.
fn project_failure(session: &Session, verdict: &Verdict) -> Option<Option<Arc<Failure>>> {
    let is_declared =
        |check: &&CheckResult| check.run.is_some() || matches!(check.kind, CheckKind::Coverage | CheckKind::Complexity);
    // A trial's command belongs to one change, and says nothing of the project as it is.
    let declared: Vec<&CheckResult> =
        verdict.checks.iter().filter(is_declared).filter(|check| check.kind != CheckKind::Proof).collect();
    let failed: Vec<&CheckResult> = declared.iter().copied().filter(|check| check.blocks()).collect();
    let Some(first) = failed.first() else {
        let was_cancelled = |check: &&CheckResult| check.required && check.result == CheckOutcome::Skipped;
        return (!declared.is_empty() && !declared.iter().any(was_cancelled)).then_some(None);
    };
    Some(Some(Arc::new(Failure {
        name: first.name.clone(),
        checks: failed.iter().map(|check| json!(details::shortened(check))).collect(),
        settings: notes::settings_digest(&session.project.config),
    })))
}
