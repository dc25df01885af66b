//! The files that a task is about, from what its entry says.

use crate::lang::is_source;
use crate::lang::is_test_file;
use crate::lang::project::{Listing, Subproject};
use crate::model::Task;
use crate::model::pattern::normalize;

/// Its own paths, then those in its text, then their tests. Some may not exist.
pub fn of(task: &Task, listing: &Listing) -> Vec<String> {
    let planned = !task.state.status.claims_done();
    let mut paths: Vec<String> = task.paths().filter_map(|path| normalize(&path.text)).collect();
    paths.retain(|path| !(planned && task.rules.hints_are_prose) || path.contains('/') || listing.has(path));
    paths.extend(in_text(&task.title, listing, planned));
    // The details name many a file in passing, so they count only if nothing else names any.
    if paths.is_empty() {
        let details = std::iter::once(&task.description).chain(&task.criteria);
        paths.extend(details.flat_map(|text| in_text(text, listing, planned)));
    }
    paths.retain(|path| path != "." && **path != *task.place.file && !task.asks_to_remove(path));
    let tests: Vec<String> = (paths.iter()).flat_map(|source| tests_of(source, listing)).collect();
    let mut seen = std::collections::HashSet::new();
    paths.into_iter().chain(tests).filter(|path| seen.insert(path.clone())).collect()
}

fn in_text(text: &str, listing: &Listing, planned: bool) -> Vec<String> {
    let words = text.split(|c: char| c.is_whitespace() || "`'\"(),;".contains(c));
    let words = words.filter(|word| !word.contains("://"));
    // `a.go:12`, `a.py::test` and `a.md#part` name the file.
    let names = words.filter_map(|word| word.split([':', '#']).next());
    let names = names.map(|name| name.trim_end_matches(['.', '!', '?']));
    let paths = names.filter(|name| name.contains('.')).filter_map(normalize);
    paths.filter_map(|path| locate(path, listing, planned)).collect()
}

fn locate(path: String, listing: &Listing, planned: bool) -> Option<String> {
    match listing.named(&path) {
        _ if listing.has_file(&path) => Some(path),
        _ if !is_source(&path) => None,
        [only] => Some(only.clone()),
        // A bare `Node.js` is no file, and `<name>/a.go` is only a pattern of speech.
        _ => (planned && path.contains('/') && !path.contains(['<', '{', '*', '$'])).then_some(path),
    }
}

/// The existing files that test it.
fn tests_of(source: &str, listing: &Listing) -> Vec<String> {
    let project = Subproject::of(listing, source).filter(|_| listing.has_file(source) && !is_test_file(source));
    let Some(project) = project else { return Vec::new() };
    let tests = project.toolchain.tests_of(&project, project.own_path(source).unwrap_or(source));
    tests.iter().map(|test| project.path_from_root(test)).collect()
}

/// The files of a folder or glob. Anything else stands for itself.
pub fn expand<'a>(path: &'a str, listing: &'a Listing) -> Vec<&'a str> {
    Some(listing.matching(path)).filter(|files| !files.is_empty()).unwrap_or_else(|| vec![path])
}
