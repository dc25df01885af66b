//! The project's configuration, before and after.

use std::fmt::Display;

use super::Change;
use super::checks::{self, Gate};
use crate::config::FILES;
use crate::model::{Finding, Place, Rule};
use crate::workspace::Tree;

pub fn compare(change: &Change) -> Vec<Finding> {
    let (old, new) = (change.before.config, change.after.config);
    let lowered = |key, is_lowered: bool, message: String| {
        is_lowered.then(|| Finding::new(Rule::LoweredSetting, message).at(&place_of(change, key)))
    };
    let loosened = |key, is_looser: bool, message: String| {
        is_looser.then(|| Finding::new(Rule::LooserThreshold, format!("`{key}` {message}")).at(&place_of(change, key)))
    };
    let (coverage, complexity) =
        ((old.coverage_threshold, new.coverage_threshold), (old.complexity_max, new.complexity_max));
    let mut findings = Vec::from_iter(
        [
            lowered(
                "level",
                new.level < old.level,
                format!("the level {}", went(Some(old.level.name()), Some(new.level.name()))),
            ),
            lowered(
                "verification_criteria",
                old.enabled && !new.enabled && new.level >= old.level,
                "`verification_criteria` was turned off".to_owned(),
            ),
            lowered("review", old.review_required && !new.review_required, "`review` was turned off".to_owned()),
            loosened("coverage_threshold", coverage.1 < coverage.0, went(coverage.0, coverage.1)),
            loosened("complexity_max", checks::is_raised(complexity.0, complexity.1), went(complexity.0, complexity.1)),
        ]
        .into_iter()
        .flatten(),
    );
    for finding in checks::compare(&Gate::of_project(old), &Gate::of_project(new)) {
        let finding = Finding { message: format!("the project's {}", finding.message), ..finding };
        findings.push(if finding.file.is_some() { finding } else { finding.at(&place_of(change, "checks")) });
    }
    findings
}

pub fn went(before: Option<impl Display>, after: Option<impl Display>) -> String {
    let before = before.map(|value| value.to_string()).unwrap_or_default();
    after.map_or_else(|| format!("of {before} was removed"), |after| format!("went from {before} to {after}"))
}

/// The setting's line, or the top of the file that had it.
fn place_of(change: &Change, key: &str) -> Place {
    let tree = Tree::on_disk(change.root);
    let existing = FILES.into_iter().find(|file| tree.is_file(file));
    let file = existing.or(FILES.into_iter().find(|file| change.files.contains_key(*file))).unwrap_or(FILES[0]);
    let line = || {
        let document = tree.document(file).ok()??;
        Some(document.text.place(document.root.get("verification")?.entry(key)?.key_span.start))
    };
    line().unwrap_or(Place { file: file.into(), line: 1 })
}
