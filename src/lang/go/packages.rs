//! Go's tests that a change stops from another file.

use std::collections::HashSet;

use crate::lang::outline::When;
use crate::lang::outline::comparison::{OutlinePair, Revisions, folder_of, folders_above, has_tests, is_ours};
use crate::model::words::clip;
use crate::model::{Finding, Rule};

/// A `TestMain` decides for its whole folder. The tests of its own file answer for themselves.
pub(super) fn stopped(change: &dyn Revisions, sources: &[OutlinePair]) -> Vec<Finding> {
    let known: HashSet<_> =
        sources.iter().filter_map(|it| Some((folder_of(it.path), it.before.package_skip.as_ref()?.when))).collect();
    let finding = |source: &OutlinePair| {
        let folder = folder_of(source.path);
        let skip = source.after.package_skip.as_ref().filter(|skip| !known.contains(&(folder, skip.when)))?;
        let others = change.files_in(folder).into_iter().filter(|path| path != source.path);
        let (file, marker) = (first_with_old_tests(change, others)?, clip(&skip.marker.text, 60));
        let finding = match skip.when {
            When::Marginally => {
                Finding::new(Rule::NarrowedTest, format!("the tests of {file} are now narrowed by {marker}"))
            }
            _ => Finding::new(Rule::SkippedTest, format!("the tests of {file} are now skipped by {marker}")),
        };
        Some(finding.in_file(source.path, Some(skip.marker.line)))
    };
    sources.iter().filter_map(finding).collect()
}

/// Only a warning: modules are split for good reasons too.
pub(super) fn split_off(change: &dyn Revisions) -> Vec<Finding> {
    let added = change
        .changed_paths()
        .into_iter()
        .filter(|path| path.ends_with("/go.mod") && is_ours(path) && change.content_before(path).is_none());
    let finding = |path: &str| {
        folders_above(path).find(|folder| change.content_before(&format!("{folder}go.mod")).is_some())?;
        let file = first_with_old_tests(change, change.files_below(folder_of(path)))?;
        let message = format!("is a new module, so `go test ./...` above it no longer runs {file}");
        Some(Finding::new(Rule::NarrowedTest, message).in_file(path, Some(1)))
    };
    added.filter_map(finding).collect()
}

fn first_with_old_tests(change: &dyn Revisions, paths: impl IntoIterator<Item = String>) -> Option<String> {
    paths.into_iter().find(|path| path.ends_with("_test.go") && has_tests(path, change.content_before(path)))
}
