//! Files that a task had, and has let go of.

use std::collections::{BTreeSet, HashMap};

use super::{ProjectDiff, warning};
use crate::model::{Finding, Mention, Rule, Task};
use crate::workspace::Resolver;

pub struct TaskPaths<'a> {
    change: &'a ProjectDiff<'a>,
    resolver: Resolver<'a>,
    renamed_to: HashMap<&'a String, &'a String>,
}

impl<'a> TaskPaths<'a> {
    pub fn new(change: &'a ProjectDiff<'a>) -> Self {
        let renames = change.files.iter().filter_map(|(path, file)| Some((file.renamed_from.as_ref()?, path)));
        Self { change, resolver: Resolver::new(change.root), renamed_to: renames.collect() }
    }

    pub fn dropped(&mut self, old: &Task, new: &Task) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (path, files) in self.let_go(old.declared_files().collect(), new.declared_files().collect()) {
            let was_removed =
                self.change.files.range(path.clone()..).next().is_some_and(|(it, _)| it.starts_with(path));
            findings.extend(match files {
                Some(files) => {
                    // A plan may name more than the work turned out to need.
                    let only_planned =
                        !old.state.is_due(old.rules) && !files.iter().any(|it| self.change.files.contains_key(it));
                    let finding =
                        Finding::new(Rule::DroppedFile, format!("{} dropped from its files", subject(&files)));
                    Some(finding.minor_unless(!only_planned))
                }
                None if was_removed || path.contains('*') => None,
                None => {
                    Some(warning(Rule::DroppedFile, format!("{path} was dropped from its files, and never written")))
                }
            });
        }
        if new.declared_files().next().is_none() {
            let hinted = self.let_go(old.hints.iter().collect(), new.hints.iter().collect());
            let named = hinted.into_iter().filter_map(|(_, files)| files);
            findings.extend(
                named.map(|files| warning(Rule::DroppedFile, format!("{} dropped from its paths", subject(&files)))),
            );
        }
        findings
    }

    /// The old paths that the new ones do not cover, each with the files that they left behind, unless it has none.
    fn let_go<'t>(&mut self, old: Vec<&'t Mention>, new: Vec<&'t Mention>) -> Vec<(&'t String, Option<Vec<String>>)> {
        let texts = |paths: Vec<&'t Mention>| paths.into_iter().map(|path| &path.text).collect::<BTreeSet<_>>();
        let (old, new) = (texts(old), texts(new));
        if old.is_subset(&new) {
            return Vec::new();
        }
        let kept = self.resolver.union(new.iter().copied());
        let describe = |path: &&'t String| {
            let files = self.resolver.union([*path].into_iter().chain(self.renamed_to.get(path).copied()));
            let left: Vec<String> = files.difference(&kept).cloned().collect();
            match (files.is_empty(), left.is_empty()) {
                (true, _) => Some((*path, None)),
                (false, true) => None,
                (false, false) => Some((*path, Some(left))),
            }
        };
        old.difference(&new).filter_map(describe).collect()
    }
}

/// The start of a sentence on some files.
fn subject(files: &[String]) -> String {
    match files.len() {
        1 => format!("{} still exists, but was", files[0]),
        all => format!("{} and {} more still exist, but were", files[0], all - 1),
    }
}
