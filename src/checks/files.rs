//! `files`: what a task says that it made is there.

use crate::change::Change;
use crate::lang::is_source;
use crate::model::pattern::Pattern;
use crate::model::{Absence, CheckKind, CheckResult, Finding, Missing, Rule, Task, TaskFiles};

pub fn check(task: &Task, files: &TaskFiles, full: bool, change: Option<&Change>) -> Option<CheckResult> {
    if task.declared_files().next().is_none() && files.all.is_empty() && files.missing.is_empty() {
        return None;
    }
    let findings = files.missing.iter().map(|missing| {
        let required = match (missing.declared, missing.why) {
            (true, Absence::Removed) => !task.rules.tolerates_removed_files,
            (true, _) => true,
            (false, why) => full && why == Absence::Unexplained && is_owed(task, &missing.path.text),
        };
        let finding =
            Finding::new(Rule::MissingFile, missing.describe()).minor_unless(required).at(&missing.path.place);
        let is_old = change.is_some_and(|change| change.was_already_missing(task, &missing.path.text));
        if is_old { finding.into_old() } else { finding }
    });
    Some(CheckResult::from_findings(CheckKind::Files, findings.collect()))
}

/// A path in prose may be an example, or a file that the program writes when it runs.
fn is_owed(task: &Task, hint: &str) -> bool {
    !task.rules.hints_are_prose || (is_source(hint) && task.promises(hint))
}

impl Missing {
    pub fn describe(&self) -> String {
        format!("{} {}", self.path.text, self.fact())
    }

    pub fn fact(&self) -> &'static str {
        match self.why {
            Absence::OutsideRoot => "lies outside the project's root",
            Absence::Removed => "was removed",
            Absence::Ignored => "does not exist, and git ignores it",
            Absence::Unexplained if Pattern::new(&self.path.text).is_glob() => "matches no file",
            Absence::Unexplained => "does not exist",
        }
    }
}
