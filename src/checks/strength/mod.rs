//! The checks of a change's own lines: `change`, `changed_coverage`, `proof` and `mutation`, and the grade.

mod changed_coverage;
mod exercise;
mod grade;
mod mutation;
mod no_change;
mod proof;
mod reach;
mod terms;

pub use grade::{grade, keep_grade, line_reports, task_tests};
pub use no_change::Changes;
pub use proof::{control_holds, failed_before_stop, reverted};
pub use reach::{all_passing, exercise, tests_at};
pub use terms::Terms;

use crate::model::{CheckKind, CheckResult, Finding, Strength};

/// `own` are the findings on whether anything changed for the task, which is `None` when that was not asked.
pub fn checks(strength: Option<&Strength>, own: Option<Vec<Finding>>, terms: &Terms) -> Vec<CheckResult> {
    let exercise = strength.and_then(|strength| exercise::findings(strength, terms));
    let is_asked = own.is_some() || exercise.is_some();
    let findings = own.into_iter().chain(exercise).flatten().collect();
    let mut checks = Vec::from_iter(is_asked.then(|| CheckResult::from_findings(CheckKind::Change, findings)));
    checks.extend(changed_coverage::check(strength, terms));
    checks.extend(strength.and_then(|strength| proof::check(strength, terms)));
    checks.extend(mutation::check(strength, terms));
    checks.iter_mut().for_each(|check| terms.soften(check));
    checks
}
