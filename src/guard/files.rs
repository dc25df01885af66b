//! Files that a task had, and has let go of.

use std::collections::{BTreeSet, HashMap};

use super::{Change, warning};
use crate::model::{Finding, Mention, Rule, Task};
use crate::workspace::Resolver;

pub struct Files<'a> {
    change: &'a Change<'a>,
    resolver: Resolver<'a>,
    renamed_to: HashMap<&'a String, &'a String>,
}

impl<'a> Files<'a> {
    pub fn new(change: &'a Change<'a>) -> Self {
        let renames = change.files.iter().filter_map(|(path, file)| Some((file.renamed_from.as_ref()?, path)));
        Self { change, resolver: Resolver::new(change.root), renamed_to: renames.collect() }
    }

    pub fn dropped(&mut self, old: &Task, new: &Task) -> Vec<Finding> {
        let mut findings = Vec::new();
        for (path, files) in self.let_go(old.declared_files().collect(), new.declared_files().collect()) {
            let was_removed =
                self.change.files.range(path.clone()..).next().is_some_and(|(it, _)| it.starts_with(path));
            findings.extend(match files {
                Some(files) => Some(Finding::new(Rule::DroppedFile, format!("{files} dropped from its files"))),
                None if was_removed || path.contains('*') => None,
                None => {
                    Some(warning(Rule::DroppedFile, format!("{path} was dropped from its files, and never written")))
                }
            });
        }
        if new.declared_files().next().is_none() {
            let hinted = self.let_go(old.hints.iter().collect(), new.hints.iter().collect());
            let named = hinted.into_iter().filter_map(|(_, files)| files);
            findings.extend(named.map(|files| warning(Rule::DroppedFile, format!("{files} dropped from its paths"))));
        }
        findings
    }

    /// The old paths that the new ones do not cover, each with the start of a sentence on its files, if it has any.
    fn let_go<'t>(&mut self, old: Vec<&'t Mention>, new: Vec<&'t Mention>) -> Vec<(&'t String, Option<String>)> {
        let texts = |paths: Vec<&'t Mention>| paths.into_iter().map(|path| &path.text).collect::<BTreeSet<_>>();
        let (old, new) = (texts(old), texts(new));
        if old.is_subset(&new) {
            return Vec::new();
        }
        let kept = self.resolver.union(new.iter().copied());
        let describe = |path: &&'t String| {
            let files = self.resolver.union([*path].into_iter().chain(self.renamed_to.get(path).copied()));
            let named = match &files.difference(&kept).collect::<Vec<_>>()[..] {
                [] if files.is_empty() => None,
                [] => return None,
                [file] => Some(format!("{file} still exists, but was")),
                [file, others @ ..] => Some(format!("{file} and {} more still exist, but were", others.len())),
            };
            Some((*path, named))
        };
        old.difference(&new).filter_map(describe).collect()
    }
}
