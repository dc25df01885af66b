//! The changed source files, before and after: their tests and their suppressions.

mod addresses;
mod functions;
mod likeness;
mod matching;
mod modules;
mod orphans;
mod packages;
mod report;
mod retired;

use std::collections::HashMap;

use super::Change;
use crate::lang::is_test_file;
use crate::measure::outline::{Outline, TestCase, outline};
use crate::measure::syntax::Language;
use crate::model::words::clip;
use crate::model::{Finding, Rule};
use crate::workspace::map_many;

/// No runner looks for the project's tests in these.
const FOREIGN_FOLDERS: [&str; 4] = ["vendor", "node_modules", "third_party", "testdata"];

/// A changed file. The side on which it does not exist is empty.
struct Source<'a> {
    path: &'a str,
    exists: bool,
    before: Outline,
    after: Outline,
    /// One side is past the parser's limits.
    is_unread: bool,
}

/// A test on one side of the change.
#[derive(Clone, Copy)]
struct Test<'a> {
    source: &'a Source<'a>,
    case: &'a TestCase,
}

pub fn compare(change: &Change) -> Vec<Finding> {
    let paths: Vec<&String> =
        change.files.keys().filter(|path| Language::of(path).is_some() && is_ours(path)).collect();
    let mut sources = map_many(&paths, |path| read(change, path));
    orphans::mark(change, &mut sources);
    let mut findings = report::tests(change, &sources);
    findings.extend(modules::unlinked(change, &sources));
    findings.extend(packages::stopped(change, &sources));
    findings.extend(packages::split_off(change));
    findings.extend(suppressions(&sources));
    let unread = sources.iter().filter(|source| source.is_unread && is_test_file(source.path));
    findings.extend(unread.map(|source| {
        Finding::new(Rule::UnreadFile, "is too large or too broken to be read for its tests")
            .in_file(source.path, Some(1))
    }));
    findings
}

fn is_ours(path: &str) -> bool {
    !path.split('/').any(|part| FOREIGN_FOLDERS.contains(&part))
}

/// With its slash, or empty.
fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |at| &path[..=at])
}

/// Each folder above a path, spelled as by `folder_of`.
fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

fn has_tests(path: &str, content: Option<Vec<u8>>) -> bool {
    content.and_then(|text| outline(path, &text, true)).is_some_and(|outline| !outline.tests.is_empty())
}

fn read<'a>(change: &Change, path: &'a str) -> Source<'a> {
    let [before, after] = [change.content_before(path), change.content_after(path)]
        .map(|text| text.map(|text| outline(path, &text, is_test_file(path))));
    Source {
        path,
        exists: after.is_some(),
        is_unread: matches!(before, Some(None)) || matches!(after, Some(None)),
        before: before.flatten().unwrap_or_default(),
        after: after.flatten().unwrap_or_default(),
    }
}

/// One that only moved, within a file or to another, is not new.
fn suppressions(sources: &[Source]) -> Vec<Finding> {
    let (mut left, mut arrived): (HashMap<&str, usize>, Vec<_>) = Default::default();
    for source in sources {
        let mut earlier = HashMap::new();
        source.before.suppressions.iter().for_each(|marker| *earlier.entry(&*marker.text).or_default() += 1);
        let added = source.after.suppressions.iter().filter(|marker| !take(&mut earlier, &marker.text));
        arrived.extend(added.map(|marker| (source.path, marker)));
        earlier.into_iter().for_each(|(text, count)| *left.entry(text).or_default() += count);
    }
    let added = arrived.into_iter().filter(|(_, marker)| !take(&mut left, &marker.text));
    added
        .map(|(path, marker)| {
            let message = format!("new suppression: {}", clip(&marker.text, 80));
            Finding::new(Rule::NewSuppression, message).in_file(path, Some(marker.line))
        })
        .collect()
}

/// Uses up one of `text`, if any is left.
fn take(counts: &mut HashMap<&str, usize>, text: &str) -> bool {
    counts.get_mut(text).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}
