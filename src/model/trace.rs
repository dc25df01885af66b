//! Each requirement with its tasks, its tests and its status.

use std::collections::HashMap;

use serde::Serialize;

use super::{CheckKind, CheckOutcome, Grade, LinkResult, LinkedTest, Outcome, Spec, Task, TaskVerdict};

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TraceStatus {
    Unaddressed,
    Failing,
    /// Not done, never checked, or checked before its files last changed.
    Unverified,
    Passing,
    /// Tests were seen to fail with the code put back or broken. For a requirement, they are its own.
    Proven,
}

#[derive(Clone, Debug, Serialize)]
pub struct Trace {
    pub spec: String,
    pub file: String,
    pub requirements: Vec<Row>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Row {
    pub id: String,
    pub text: String,
    pub line: u32,
    pub status: TraceStatus,
    pub tasks: Vec<RequirementTask>,
    pub tests: Vec<RequirementTest>,
}

#[derive(Clone, Debug, Serialize)]
pub struct RequirementTest {
    pub name: String,
    pub file: String,
    pub line: Option<u32>,
    pub result: LinkResult,
    /// It failed with a task's lines put back, or by an assertion with them broken.
    pub noticed: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct RequirementTask {
    pub id: String,
    pub status: TraceStatus,
}

impl TraceStatus {
    pub const ALL: [Self; 5] = [Self::Unaddressed, Self::Failing, Self::Unverified, Self::Passing, Self::Proven];

    pub fn name(self) -> &'static str {
        ["unaddressed", "failing", "unverified", "passing", "proven"][self as usize]
    }

    /// By what its file says.
    pub fn recorded(task: &Task, stale: bool) -> Self {
        let state = &task.state;
        let name = CheckKind::Proof.name();
        // A record lists checks by name, and a command may have that of the proof.
        let is_shadowed = task.checks().commands.iter().any(|check| check.name == name);
        let passed = state.record.ours().is_some_and(|record| record.checks.get(name) == Some(&CheckOutcome::Pass));
        let grade = state.record.ours().and_then(|record| record.evidence);
        let proven = grade.map_or(passed && !is_shadowed, |grade| grade == Grade::Proven);
        match state.record.passed() {
            Some(false) => Self::Failing,
            Some(true) if stale || !state.status.is_offered() => Self::Unverified,
            Some(true) if proven => Self::Proven,
            Some(true) => Self::Passing,
            None => Self::Unverified,
        }
    }

    /// By what a run found. `None` when it did not take the task.
    pub fn judged(verdict: &TaskVerdict) -> Option<Self> {
        let proven = verdict.evidence == Some(Grade::Proven);
        match verdict.result {
            Outcome::Skipped => verdict.is_held().then_some(Self::Unverified),
            Outcome::Fail => Some(Self::Failing),
            _ => Some(if proven { Self::Proven } else { Self::Passing }),
        }
    }
}

impl Trace {
    /// `statuses` has one for each task of the spec.
    pub fn new(spec: &Spec, statuses: &[TraceStatus], tests: &[LinkedTest]) -> Self {
        let mut links: HashMap<String, Vec<RequirementTask>> = HashMap::new();
        for (task, status) in spec.tasks.iter().zip(statuses) {
            for link in task.requirement_links() {
                let linked = links.entry(link.text.to_lowercase()).or_default();
                if linked.last().is_none_or(|last| last.id != task.id) {
                    linked.push(RequirementTask { id: task.id.clone(), status: *status });
                }
            }
        }
        let mut tests_by_id: HashMap<&String, Vec<RequirementTest>> = HashMap::new();
        for test in tests {
            test.requirements.iter().for_each(|id| tests_by_id.entry(id).or_default().push(test.into()));
        }
        let rows = spec.requirements.iter().map(|requirement| {
            let tasks = links.get(&requirement.id.to_lowercase()).cloned().unwrap_or_default();
            let tests = tests_by_id.remove(&requirement.id).unwrap_or_default();
            Row {
                id: requirement.id.clone(),
                text: requirement.text.clone(),
                line: requirement.place.line,
                status: status_of(&tasks, &tests),
                tasks,
                tests,
            }
        });
        Self { spec: spec.name.clone(), file: spec.requirements_file.clone(), requirements: rows.collect() }
    }
}

/// A requirement is as good as its worst task. Once all of them pass, its own tests decide.
fn status_of(tasks: &[RequirementTask], tests: &[RequirementTest]) -> TraceStatus {
    match tasks.iter().map(|task| task.status).min() {
        None => TraceStatus::Unaddressed,
        Some(_) if tests.iter().any(|test| test.result == LinkResult::Failed) => TraceStatus::Failing,
        Some(worst) if worst < TraceStatus::Passing => worst,
        Some(_) if tests.iter().any(|test| test.result == LinkResult::Passed && test.noticed) => TraceStatus::Proven,
        Some(_) => TraceStatus::Passing,
    }
}

impl From<&LinkedTest> for RequirementTest {
    fn from(test: &LinkedTest) -> Self {
        let LinkedTest { name, file, line, result, noticed, .. } = test.clone();
        Self { name, file, line, result, noticed }
    }
}
