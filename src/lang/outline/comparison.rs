//! Both sides of a change, for the rules by which one file stops the tests of another.

use std::collections::BTreeSet;

use super::{Outline, outline_as};

/// Folders that hold other people's code, or data. No runner looks for the project's tests in them.
const FOREIGN_FOLDERS: [&str; 4] = ["vendor", "node_modules", "third_party", "testdata"];

/// The project's files, before and after. A folder is empty or ends in a slash.
pub trait Revisions {
    fn changed_paths(&self) -> Vec<&str>;
    fn content_before(&self, path: &str) -> Option<Vec<u8>>;
    fn content_after(&self, path: &str) -> Option<Vec<u8>>;
    fn files_in(&self, folder: &str) -> BTreeSet<String>;
    fn files_below(&self, folder: &str) -> BTreeSet<String>;
}

/// A changed source file. The side on which it does not exist is empty.
pub struct OutlinePair<'a> {
    pub path: &'a str,
    pub existed: bool,
    pub exists: bool,
    pub before: Outline,
    pub after: Outline,
    /// Why its tests could not be read.
    pub unread: Option<String>,
}

pub fn is_ours(path: &str) -> bool {
    !path.split('/').any(|part| FOREIGN_FOLDERS.contains(&part))
}

pub fn are_in_one_language(one: &str, other: &str) -> bool {
    crate::lang::of(one).is_some_and(|language| language.has_extension(&crate::lang::extension(other)))
}

/// With its slash, or empty.
pub fn folder_of(path: &str) -> &str {
    path.rfind('/').map_or("", |at| &path[..=at])
}

/// Each folder above a path, spelled as by `folder_of`.
pub fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..=at]).chain([""])
}

pub fn has_tests(path: &str, content: Option<Vec<u8>>) -> bool {
    let outline = content.and_then(|text| outline_as(&crate::lang::parse(path, text), true).ok());
    outline.is_some_and(|outline| !outline.tests.is_empty())
}
