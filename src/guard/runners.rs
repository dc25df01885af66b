//! Edits to what a check's command calls: a target, a script or a tool's configuration.

use std::collections::{BTreeMap, HashSet};

use super::{ProjectDiff, replaced};
use crate::change::CalledFiles;
use crate::model::{Finding, Rule};

pub fn compare(change: &ProjectDiff) -> Vec<Finding> {
    let of_tasks = change.before.specs.iter().flat_map(|spec| &spec.tasks).map(|task| task.checks());
    let checks = [&change.before.config.checks].into_iter().chain(of_tasks).flat_map(|checks| checks.all_commands());
    let called = CalledFiles::new(change.root, change.files, change.work);
    let (mut seen, mut findings) = (HashSet::new(), BTreeMap::new());
    for check in checks {
        let edits = if seen.insert(&check.command) { called.edits(&check.command) } else { Vec::new() };
        for edit in edits {
            let finding =
                Finding::new(Rule::ChangedRunner, format!("changed, and the `{}` check depends on it", check.name));
            let finding = finding.in_file(&edit.file, Some(edit.line)).with_detail(replaced(&edit.lost, &edit.gained));
            findings.entry(edit.file).or_insert(finding);
        }
    }
    findings.into_values().collect()
}
