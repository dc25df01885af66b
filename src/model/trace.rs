//! Requirement → tasks → verdict.

use std::collections::HashMap;

use serde::Serialize;

use super::{CheckKind, CheckOutcome, Outcome, Spec, Task, TaskVerdict};

/// From worst to best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Standing {
    Unaddressed,
    Failing,
    /// Not done, never checked, or checked before its files last changed.
    Unverified,
    Passing,
    /// Its tests were seen to fail without the change.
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
    pub status: Standing,
    pub tasks: Vec<Link>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Link {
    pub id: String,
    pub status: Standing,
}

impl Standing {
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
        let proven = passed && !is_shadowed;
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
        let proven =
            verdict.checks.iter().any(|check| check.kind == CheckKind::Proof && check.result == CheckOutcome::Pass);
        match verdict.result {
            Outcome::Skipped => verdict.is_held().then_some(Self::Unverified),
            Outcome::Fail => Some(Self::Failing),
            _ => Some(if proven { Self::Proven } else { Self::Passing }),
        }
    }
}

impl Trace {
    /// `standings` has one for each task of the spec.
    pub fn new(spec: &Spec, standings: &[Standing]) -> Self {
        let mut links: HashMap<String, Vec<Link>> = HashMap::new();
        for (task, status) in spec.tasks.iter().zip(standings) {
            for link in task.requirement_links() {
                let linked = links.entry(link.text.to_lowercase()).or_default();
                if linked.last().is_none_or(|last| last.id != task.id) {
                    linked.push(Link { id: task.id.clone(), status: *status });
                }
            }
        }
        let rows = spec.requirements.iter().map(|requirement| {
            let tasks = links.get(&requirement.id.to_lowercase()).cloned().unwrap_or_default();
            let statuses = || tasks.iter().map(|task| task.status);
            // It stands as its worst task does, but one proof is enough once all pass.
            let status = match statuses().min() {
                Some(Standing::Passing) => statuses().max().unwrap_or(Standing::Passing),
                worst => worst.unwrap_or(Standing::Unaddressed),
            };
            Row {
                id: requirement.id.clone(),
                text: requirement.text.clone(),
                line: requirement.place.line,
                status,
                tasks,
            }
        });
        Self { spec: spec.name.clone(), file: spec.requirements_file.clone(), requirements: rows.collect() }
    }
}
