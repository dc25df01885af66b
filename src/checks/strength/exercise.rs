//! `unexercised`: a changed function that no test executes.

use super::Terms;
use crate::model::words::{clip, count};
use crate::model::{Exercise, Finding, Raising, Rule, Severity, Strength};

/// `None` when nothing was to be measured.
pub fn findings(strength: &Strength, terms: &Terms) -> Option<Vec<Finding>> {
    let exercise = strength.exercise.as_ref()?;
    let mut findings = if terms.has_base { of_change(exercise, terms) } else { of_files(exercise) };
    findings.extend(exercise.unmeasured.iter().map(|(file, reason)| {
        Finding::new(Rule::Unmeasured, "was not measured, so nothing shows that a test runs it")
            .in_file(file, None)
            .with_detail(Some(reason.clone()))
    }));
    Some(findings)
}

fn of_change(exercise: &Exercise, terms: &Terms) -> Vec<Finding> {
    let (fails, doubt) = match &exercise.raising {
        Some(Raising::Red(_)) => return Vec::new(),
        Some(Raising::Green) => (terms.is_full(), None),
        Some(Raising::Unknown(why)) => (false, Some(format!("a test may run it where measuring cannot see: {why}"))),
        None => (false, None),
    };
    let findings = exercise.unexecuted.iter().map(|(file, function)| {
        let message = format!("no test executes {}", clip(&function.name, 80));
        let finding = Finding::new(Rule::Unexercised, message).minor_unless(fails).with_detail(doubt.clone());
        Finding { function: Some(function.name.clone()), ..finding.in_file(file, Some(*function.lines.start())) }
    });
    findings.collect()
}

/// With no base, a task's files may hold any amount of others' code.
fn of_files(exercise: &Exercise) -> Vec<Finding> {
    let first = exercise.unexecuted.first().filter(|_| exercise.executed == 0);
    let finding = first.map(|(file, function)| {
        let message = format!("no test executes any of the task's {}", count(exercise.unexecuted.len(), "function"));
        Finding::new(Rule::Unexercised, message)
            .with_severity(Severity::Minor)
            .in_file(file, Some(*function.lines.start()))
    });
    Vec::from_iter(finding)
}
