//! The project's configuration, before and after.

use super::checks::{self, Gate};
use super::{ProjectDiff, keys};
use crate::config::FILES;
use crate::config::keys::SETTINGS;
use crate::model::{Finding, Place};
use crate::workspace::Tree;

pub fn compare(change: &ProjectDiff) -> Vec<Finding> {
    let (old, new) = (change.before.config, change.after.config);
    let weakened = keys::weakened(SETTINGS, old, new).into_iter();
    let mut findings: Vec<Finding> = weakened.map(|(key, finding)| finding.at(&place_of(change, key))).collect();
    for finding in checks::compare(&Gate::of_project(old), &Gate::of_project(new), change.root) {
        let finding = Finding { message: format!("the project's {}", finding.message), ..finding };
        findings.push(if finding.file.is_some() { finding } else { finding.at(&place_of(change, "checks")) });
    }
    findings
}

/// The setting's line, or the top of the file that had it.
fn place_of(change: &ProjectDiff, key: &str) -> Place {
    let tree = Tree::on_disk(change.root);
    let existing = FILES.into_iter().find(|file| tree.is_file(file));
    let file = existing.or(FILES.into_iter().find(|file| change.files.contains_key(*file))).unwrap_or(FILES[0]);
    let line = || {
        let document = tree.document(file).ok()??;
        Some(document.text.place(document.root.get("verification")?.entry(key)?.key_span.start))
    };
    line().unwrap_or(Place { file: file.into(), line: 1 })
}
