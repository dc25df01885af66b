//! The files that a task is about, from what its entry says.

use crate::lang::is_source;
use crate::lang::is_test_file;
use crate::model::Task;
use crate::model::pattern::{Pattern, normalize};
use crate::toolchains::{Listing, Project, stem_and_extension};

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
    paths.retain(|path| path != "." && **path != *task.place.file);
    let tests: Vec<String> = (paths.iter()).flat_map(|source| tests_of(source, &paths, listing, planned)).collect();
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

fn tests_of(source: &str, paths: &[String], listing: &Listing, planned: bool) -> Vec<String> {
    let is_file = listing.has_file(source) || (planned && !Pattern::new(source).is_glob());
    let project = Project::of(listing, source).filter(|_| is_file && !is_test_file(source));
    let Some(project) = project else { return Vec::new() };
    let own = project.own_path(source).unwrap_or(source);
    let mut tests = project.toolchain.tests_of(&project, own);
    let same_kind = |path: &&String| stem_and_extension(path).1 == stem_and_extension(source).1;
    let names_a_test = paths.iter().filter(same_kind).any(|path| is_test_file(path));
    // Only a file that is yet to be written is expected to bring a new test file.
    if tests.is_empty() && !listing.has_file(source) && !names_a_test {
        tests.extend(project.toolchain.new_test_of(&project, own));
    }
    tests.iter().map(|test| project.path_from_root(test)).collect()
}
