//! What a task's place among the others, and under its spec, says of it.

use std::collections::HashMap;

use crate::change::Change;
use crate::model::words::shell_word;
use crate::model::{CheckKind, CheckResult, Drift, Finding, Rule, Severity, Status, Task};

pub fn drift(task: &Task, change: Option<&Change>) -> Option<CheckResult> {
    let accept = format!(
        "once the task is reviewed against the new text: autospec verify --accept-drift {}",
        shell_word(&task.id)
    );
    let finding = match task.drift.as_ref()? {
        Drift::Unchanged => None,
        Drift::Possible(message) => {
            Some(Finding::new(Rule::Drift, message).with_severity(Severity::Minor).with_detail(Some(accept)))
        }
        Drift::Changed { message, diff } => {
            let detail = format!("{}{accept}", diff.as_deref().unwrap_or_default());
            Some(Finding::new(Rule::Drift, message).with_detail(Some(detail)))
        }
    };
    let is_old = change.is_some_and(|change| change.had_already_drifted(task));
    let finding = finding.map(|finding| if is_old { finding.into_old() } else { finding });
    Some(CheckResult::from_findings(CheckKind::Drift, Vec::from_iter(finding.map(|finding| finding.at(&task.place)))))
}

/// Present only when a dependency was never started.
pub fn dependencies(task: &Task, by_id: &HashMap<&str, &Task>) -> Option<CheckResult> {
    let never_started = |other: &&Task| other.state.status == Status::Pending && other.state.record.passed().is_none();
    let unstarted = task.dependencies.iter().filter(|on| by_id.get(&*on.text).is_some_and(never_started));
    let finding = |on: &crate::model::Mention| {
        Finding::new(Rule::Dependency, format!("depends on {}, which was never started", on.text)).at(&on.place)
    };
    Some(CheckResult::from_findings(CheckKind::Dependencies, unstarted.map(finding).collect()))
        .filter(CheckResult::failed)
}

/// For a task whose format wants a command behind each pass.
pub fn no_command() -> CheckResult {
    let message = "no command checks this task's work; `autospec verify init` sets up project checks";
    CheckResult::from_findings(CheckKind::Commands, vec![Finding::new(Rule::NoCommand, message)])
}
