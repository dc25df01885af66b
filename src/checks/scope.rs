//! `scope`: each changed file belongs to some selected task.

use crate::model::{CheckKind, CheckResult, Finding, Rule};

pub fn scope(unowned: &[&String]) -> CheckResult {
    let finding = |file: &&String| {
        Finding::new(Rule::UnownedFile, "changed, but belongs to no selected task").in_file(file, None)
    };
    CheckResult::new(CheckKind::Scope, false, unowned.iter().map(finding).collect())
}
