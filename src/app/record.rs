//! Applies a run's verdicts to the tasks' states, and writes them back.

use std::collections::HashMap;

use super::conclude::Judgement;
use super::session::Session;
use super::store::{self, TaskUpdates};
use crate::cache::{self, Store};
use crate::checks;
use crate::edit::Rewrite;
use crate::error::{Error, Result};
use crate::formats::{Change, Source};
use crate::model::lifecycle::{Run, after_run};
use crate::model::{
    CheckKind, LAST_ATTEMPT, Outcome, Place, Problem, Record, Spec, SpecVerdict, State, Status, Task, TaskKey,
    TaskVerdict,
};
use crate::plan::names_task;
use crate::workspace::Tree;

/// What applying the results did, which the verdict tells too.
#[derive(Default)]
pub struct Recorded {
    tasks: HashMap<TaskKey, RecordedTask>,
    pub warnings: Vec<Problem>,
    pub errors: Vec<Problem>,
}

#[derive(Default)]
struct RecordedTask {
    is_waiting: bool,
    /// What the run did to its status.
    change: Option<String>,
    /// Its places before and after, where the lines that we added have pushed them down. Its own is the first.
    moved: Vec<(Place, Place)>,
}

impl Recorded {
    /// The spec's results, with what became of each task.
    pub fn complete(&mut self, judged: SpecVerdict) -> SpecVerdict {
        let complete =
            |task: TaskVerdict| match self.tasks.remove(&(task.place.file.clone(), task.place.line, task.id.clone())) {
                Some(recorded) => recorded.complete(task),
                None => task,
            };
        SpecVerdict { tasks: judged.tasks.into_iter().map(complete).collect(), ..judged }
    }

    fn of(&mut self, task: &Task) -> &mut RecordedTask {
        self.tasks.entry(task.key()).or_default()
    }
}

impl RecordedTask {
    fn complete(self, mut task: TaskVerdict) -> TaskVerdict {
        let lines: HashMap<_, u32> = self.moved.iter().map(|(old, new)| ((&*old.file, old.line), new.line)).collect();
        for finding in task.checks.iter_mut().flat_map(|check| &mut check.findings) {
            let place = finding.file.as_deref().zip(finding.line);
            finding.line = place.and_then(|place| lines.get(&place).copied()).or(finding.line);
        }
        let place = self.moved.first().map_or(task.place, |(_, new)| new.clone());
        TaskVerdict { awaiting_review: self.is_waiting, change: self.change, place, ..task }
    }
}

/// What the run found for one task, and the task as it was checked.
struct Found<'a> {
    task: &'a Task,
    record: Record,
    blameless: bool,
}

struct Recorder<'a> {
    session: &'a Session<'a>,
    source: &'a Source,
    spec: &'a Spec,
    found: HashMap<&'a str, Found<'a>>,
}

/// `fingerprints` has one for each selected task, or none. One file that cannot be written stops no other.
pub fn record(
    session: &Session,
    judgement: &Judgement,
    fingerprints: Vec<Option<String>>,
    cache: Option<&Store>,
) -> Result<Recorded> {
    let config = &session.project.config;
    let scope = judgement.checks.iter().find(|check| check.kind == CheckKind::Scope);
    let is_output = session.project.outputs(&session.loaded.specs);
    let shifts = |path: &str| is_output(path) || session.loaded.sources.iter().any(|source| source.file == path);
    let (mut fingerprints, mut saved, mut recorded) = (fingerprints.into_iter(), Vec::new(), Recorded::default());
    let specs = session.loaded.sources.iter().zip(&session.loaded.specs).zip(&session.selection);
    for (((source, spec), selection), judged) in specs.zip(&judgement.specs) {
        let mut recorder = Recorder { session, source, spec, found: HashMap::new() };
        for ((task, judged), _) in
            spec.tasks.iter().zip(&judged.tasks).zip(selection).filter(|(_, selected)| selected.is_ok())
        {
            let fingerprint = fingerprints.next().flatten();
            if judged.result != Outcome::Skipped {
                let blameless = judged.checks.iter().filter(|check| check.blocks()).all(|check| check.blameless);
                let mut record = Record { fingerprint, ..checks::record(judged, scope, shifts) };
                if !session.change.as_ref().is_some_and(|change| change.of(task).is_newly_done) {
                    checks::strength::keep_grade(&task.state.record, &mut record);
                }
                let found = Found { task, record, blameless };
                recorded.of(task).is_waiting = judged.result.passed()
                    && recorder.next(task, &found).is_waiting(task.rules, config.review_required);
                recorder.found.insert(&task.id, found);
            }
        }
        if session.writes() {
            match recorder.write(judged, &mut recorded) {
                Ok(rewrites) => saved.extend(rewrites),
                Err(interrupted @ Error::Interrupted(_)) => return Err(interrupted),
                Err(error) => recorded.errors.extend_from_slice(error.problems()),
            }
        }
    }
    if let Some(cache) = cache {
        cache::note_rewrites(cache, &session.project.root, &saved);
    }
    Ok(recorded)
}

impl Recorder<'_> {
    fn next(&self, task: &Task, found: &Found) -> State {
        let review_required = self.session.project.config.review_required;
        after_run(
            &task.state,
            task.rules,
            Run { record: found.record.clone(), blameless: found.blameless, review_required },
        )
    }

    fn accepts_drift(&self, task: &Task) -> bool {
        task.drift.is_some() && self.session.options.accept_drift.iter().any(|name| names_task(name, self.spec, task))
    }

    fn write(&self, judged: &SpecVerdict, recorded: &mut Recorded) -> Result<Vec<Rewrite>> {
        let (root, review_required) = (&self.session.project.root, self.session.project.config.review_required);
        let mut saved = Vec::new();
        if self.spec.tasks.iter().any(|task| self.accepts_drift(task)) {
            saved = store::update(root, self.source, review_required, |now| {
                Ok(now
                    .tasks
                    .iter()
                    .filter(|task| self.accepts_drift(task))
                    .map(|task| (task, Change::AcceptDrift))
                    .collect())
            })?;
        }
        if self.found.values().all(|found| self.next(found.task, found) == found.task.state) {
            saved.extend(store::settle(root, self.source, review_required)?);
            return Ok(saved);
        }
        let (mut moves, mut edited) = (HashMap::new(), Vec::new());
        saved.extend(store::update(root, self.source, review_required, |now| {
            Ok(self.changes(now, &mut moves, &mut edited))
        })?);
        for (id, found) in &self.found {
            recorded.of(found.task).change = moves.remove(*id);
        }
        recorded.warnings.extend(edited.iter().map(|id| {
            Problem::warning(
                format!("the checks of task {id} were edited during the run, so its result is not written"),
                "run again",
            )
            .in_file(&self.spec.file)
        }));
        self.follow_moved_lines(judged, recorded);
        Ok(saved)
    }

    /// Decides again on the file as it is now, since someone may have changed a status meanwhile.
    fn changes<'n>(
        &self,
        now: &'n Spec,
        moves: &mut HashMap<String, String>,
        edited: &mut Vec<String>,
    ) -> TaskUpdates<'n> {
        edited.clear();
        let mut changes = Vec::new();
        for (task, found) in now.tasks.iter().filter_map(|task| Some((task, self.found.get(&*task.id)?))) {
            let next = self.next(task, found);
            if task.demands() != found.task.demands() {
                edited.push(task.id.clone());
            } else if next != task.state {
                moves.extend(describe_move(&task.state, &next).map(|words| (task.id.clone(), words)));
                changes.push((task, Change::State(Box::new(next))));
            }
        }
        changes
    }

    /// The file is read again only when some line of it is to be shown.
    fn follow_moved_lines(&self, judged: &SpecVerdict, recorded: &mut Recorded) {
        let in_task_file =
            |task: &TaskVerdict| task.findings().any(|finding| finding.file.as_deref() == Some(&task.place.file));
        if !judged.tasks.iter().any(|task| task.result == Outcome::Fail || in_task_file(task)) {
            return;
        }
        let now = self.source.load(&Tree::on_disk(&self.session.project.root), &mut Vec::new());
        let now: HashMap<&str, &Task> = now.tasks.iter().map(|task| (&*task.id, task)).collect();
        for (old, new) in self.spec.tasks.iter().filter_map(|old| Some((old, now.get(&*old.id)?))) {
            let places = [(&old.place, &new.place)].into_iter().chain(old.places().zip(new.places()));
            recorded.of(old).moved = places.map(|(old, new)| (old.clone(), new.clone())).collect();
        }
    }
}

fn describe_move(old: &State, new: &State) -> Option<String> {
    match new.status {
        same if same == old.status => None,
        Status::InProgress => Some(format!("reopened: attempt {} of {LAST_ATTEMPT}", new.attempts)),
        Status::Blocked => Some(format!("blocked for a person after {} attempts", new.attempts)),
        Status::Done if old.status.claims_done() => Some("finished".to_owned()),
        Status::Done => Some("done again".to_owned()),
        _ => None,
    }
}
