//! The full verdict behind a task's record, for a reviewer. It holds command output, which may hold
//! secrets, so it lives in the user's cache folder and never in the project.

use std::path::Path;

use serde_json::Value;

use crate::cache::Store;
use crate::model::words::last_lines;
use crate::model::{CheckResult, Record, Spec, Task, TaskVerdict};

pub fn save<'a>(
    root: &Path,
    spec: &Spec,
    of_run: &[CheckResult],
    tasks: impl Iterator<Item = (&'a TaskVerdict, &'a Record)>,
) {
    let mut tasks = tasks.peekable();
    let Some(store) = tasks.peek().and_then(|_| Store::open()) else { return };
    for (verdict, record) in tasks {
        store.put_json(&store.key(&name(spec, &verdict.id, record), root), &checks_behind(verdict, of_run));
    }
}

/// A task's checks. The report only points to those of the run; here they bring the end of their output.
pub fn checks_behind(verdict: &TaskVerdict, of_run: &[CheckResult]) -> Vec<CheckResult> {
    let mut checks = verdict.checks.clone();
    for check in checks.iter_mut().filter(|check| check.project) {
        let Some(shared) = of_run.iter().find(|shared| (shared.kind, &shared.name) == (check.kind, &check.name)) else {
            continue;
        };
        *check = CheckResult { project: true, ..shared.clone() };
        if let Some(run) = &mut check.run {
            run.output = last_lines(&run.output, 100, 8000).into();
        }
    }
    checks
}

/// The task's checks as the JSON report gave them, if the run that made its record was on this machine.
pub fn load(root: &Path, spec: &Spec, task: &Task) -> Option<Value> {
    let store = Store::open()?;
    store.get_json(&store.key(&name(spec, &task.id, task.state.record.ours()?), root))
}

fn name(spec: &Spec, id: &str, record: &Record) -> String {
    serde_json::json!(["last run", spec.file, id, record.result, record.checks, record.fingerprint]).to_string()
}

/// A held task, or one run with `--no-write`, keeps its old record. This notes what the run thought of it.
pub fn note_outcomes<'a>(root: &Path, spec: &Spec, waiting: impl Iterator<Item = (&'a Task, Record, bool)>) {
    let mut waiting = waiting.peekable();
    let Some(store) = waiting.peek().and_then(|_| Store::open()) else { return };
    for (task, record, passed) in waiting {
        store.put_json(&store.key(&outcome_name(spec, task, &record), root), &passed.then(|| block_digest(task)));
    }
}

/// Whether a run on this machine has since failed to pass the task, or passed it on other checks.
pub fn doubts(root: &Path, spec: &Spec, task: &Task) -> bool {
    let noted = Store::open().zip(task.state.record.ours()).and_then(|(store, record)| {
        store.get_json::<Option<[u8; 32]>>(&store.key(&outcome_name(spec, task, record), root))
    });
    noted.is_some_and(|passed_on| passed_on != Some(block_digest(task)))
}

fn outcome_name(spec: &Spec, task: &Task, record: &Record) -> String {
    format!("outcome {} {}", name(spec, &task.id, record), record.timestamp)
}

fn block_digest(task: &Task) -> [u8; 32] {
    task.block.as_ref().map(|block| block.digest).unwrap_or_default()
}
