//! The reports that checks declare. Commands write them, so they are no part of the tree.

use std::collections::HashSet;
use std::path::Path;

use super::own_reports::is_junit;
use crate::model::pattern::Pattern;

pub struct DeclaredReports<'a> {
    root: &'a Path,
    paths: HashSet<&'a str>,
    /// The same paths, for those that are folders or globs.
    patterns: Vec<Pattern>,
}

impl<'a> DeclaredReports<'a> {
    pub fn new(root: &'a Path, paths: HashSet<&'a str>) -> Self {
        Self { root, patterns: paths.iter().map(|path| Pattern::new(path)).collect(), paths }
    }

    /// A folder of reports may hold other files too, and naming it must not hide their changes.
    pub fn contains(&self, path: &str) -> bool {
        let is_matched = || path.ends_with(".xml") && self.patterns.iter().any(|pattern| pattern.matches(path));
        !self.paths.is_empty() && (self.paths.contains(path) || (is_matched() && is_junit(&self.root.join(path))))
    }
}
