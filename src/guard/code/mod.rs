//! The changed source files, before and after: their tests, their mocks and their suppressions.

mod addresses;
mod assertions;
mod functions;
mod likeness;
mod literals;
mod losses;
mod matching;
mod mocks;
mod replacements;
mod report;
mod retired;
mod switches;

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use super::ProjectDiff;
use crate::lang::outline::comparison::{OutlinePair, Revisions, folder_of, is_ours};
use crate::lang::outline::{Outline, TestCase, outline_without_tests};
use crate::lang::{self, Support, is_source, is_test_file};
use crate::model::words::clip;
use crate::model::{Finding, Rule};
use crate::workspace::map_many;

/// A test on one side of the change.
#[derive(Clone, Copy)]
struct Test<'a> {
    source: &'a OutlinePair<'a>,
    case: &'a TestCase,
}

pub fn compare(change: &ProjectDiff) -> Vec<Finding> {
    let paths: Vec<&String> = change.files.keys().filter(|path| is_source(path) && is_ours(path)).collect();
    let mut sources = map_many(&paths, |path| read(change, path));
    let mut stopped = Vec::new();
    for language in lang::all() {
        stopped.extend(language.stopped_tests(change, &mut sources));
    }
    let mut findings = report::tests(change, &sources);
    findings.extend(stopped);
    findings.extend(mocks::of_changed_functions(change, &sources));
    findings.extend(literals::fitted_to_tests(change, &sources));
    findings.extend(suppressions(&sources));
    findings.extend(sources.iter().filter_map(unread));
    findings
}

fn read<'a>(change: &ProjectDiff, path: &'a str) -> OutlinePair<'a> {
    let files = [change.content_before(path), change.content_after(path)].map(|text| Some(lang::parse(path, text?)));
    let [existed, exists] = files.each_ref().map(Option::is_some);
    let outlines: [Support<Outline>; 2] =
        files.each_ref().map(|file| file.as_ref().map_or_else(|| Ok(Outline::default()), lang::outline));
    let unread = outlines.iter().find_map(|outline| outline.as_ref().err()).map(|why| why.reason.clone());
    let [before, after] = outlines;
    let or_words = |outline: Support<Outline>, side: usize| {
        outline.ok().or_else(|| outline_without_tests(files[side].as_ref()?).ok()).unwrap_or_default()
    };
    OutlinePair { path, existed, exists, before: or_words(before, 0), after: or_words(after, 1), unread }
}

/// A new file has no tests to lose.
fn unread(source: &OutlinePair) -> Option<Finding> {
    let reason = source.unread.as_ref().filter(|_| source.existed && is_test_file(source.path))?;
    let happened = if source.exists { "changed" } else { "was deleted" };
    let message = format!("{happened}, and was not read for lost or skipped tests: {reason}");
    Some(Finding::new(Rule::UnreadFile, message).in_file(source.path, Some(1)))
}

impl Revisions for ProjectDiff<'_> {
    fn changed_paths(&self) -> Vec<&str> {
        self.files.keys().map(String::as_str).collect()
    }

    fn content_before(&self, path: &str) -> Option<Vec<u8>> {
        ProjectDiff::content_before(self, path)
    }

    fn content_after(&self, path: &str) -> Option<Vec<u8>> {
        ProjectDiff::content_after(self, path)
    }

    fn files_in(&self, folder: &str) -> BTreeSet<String> {
        ProjectDiff::files_in(self, folder)
    }

    fn files_below(&self, folder: &str) -> BTreeSet<String> {
        crate::workspace::walk(self.root, folder.trim_end_matches('/'), true)
    }
}

/// One that only moved, within a file or to another, is not new.
fn suppressions(sources: &[OutlinePair]) -> Vec<Finding> {
    let (mut left, mut arrived): (HashMap<&str, usize>, Vec<_>) = Default::default();
    for source in sources {
        let mut earlier = HashMap::new();
        source.before.suppressions.iter().for_each(|marker| *earlier.entry(&*marker.text).or_default() += 1);
        let added = source.after.suppressions.iter().filter(|marker| !take(&mut earlier, &&*marker.text));
        arrived.extend(added.map(|marker| (source.path, marker)));
        earlier.into_iter().for_each(|(text, count)| *left.entry(text).or_default() += count);
    }
    let added = arrived.into_iter().filter(|(_, marker)| !take(&mut left, &&*marker.text));
    added
        .map(|(path, marker)| {
            let message = format!("new suppression: {}", clip(&marker.text, 80));
            Finding::new(Rule::NewSuppression, message).in_file(path, Some(marker.line))
        })
        .collect()
}

/// Uses up one of `key`, if any is left.
fn take<K: Hash + Eq>(counts: &mut HashMap<K, usize>, key: &K) -> bool {
    counts.get_mut(key).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
}
