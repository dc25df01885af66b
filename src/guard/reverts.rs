//! Tells a test or a task that goes because the work that it came with is taken back.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::ProjectDiff;
use crate::git;
use crate::lang::{is_source, is_test_file};

/// The share of a commit's lines of source that must be gone.
const UNDONE: f64 = 0.8;
/// A shorter line, such as a bracket, stays whatever is removed.
const SHORTEST_TELLING: usize = 8;
/// Each costs a call of git.
const MAX_QUESTIONS: usize = 40;
const SHORT_HASH: usize = 7;

pub struct Reverts<'a> {
    change: &'a ProjectDiff<'a>,
    commits_by_file: RefCell<HashMap<String, HashMap<u32, String>>>,
    verdicts: RefCell<HashMap<String, bool>>,
}

impl<'a> Reverts<'a> {
    pub fn new(change: &'a ProjectDiff<'a>) -> Self {
        Self { change, commits_by_file: RefCell::default(), verdicts: RefCell::default() }
    }

    /// The commit that wrote this line of the base, if the change takes that commit's source out again.
    pub fn undone_commit(&self, path: &str, line: u32) -> Option<String> {
        let (mut files, mut verdicts) = (self.commits_by_file.borrow_mut(), self.verdicts.borrow_mut());
        let may_ask =
            files.len() + verdicts.len() < MAX_QUESTIONS && self.change.work.iter().any(|path| is_product(path));
        if may_ask && !files.contains_key(path) {
            files.insert(path.to_owned(), git::authoring_commits(self.change.root, self.change.base, path));
        }
        let commit = files.get(path)?.get(&line)?;
        if may_ask && !verdicts.contains_key(commit) {
            verdicts.insert(commit.clone(), self.is_undone(commit));
        }
        verdicts.get(commit)?.then(|| commit.chars().take(SHORT_HASH).collect())
    }

    /// Lines that only moved to another changed file are not gone.
    fn is_undone(&self, commit: &str) -> bool {
        let mut added = git::added_lines(self.change.root, commit);
        added.retain(|path, _| is_product(path));
        let (mut lived, mut removed) = (0, Vec::new());
        for (path, lines) in &added {
            let (before, after) =
                (line_counts(self.change.content_before(path)), line_counts(self.change.content_after(path)));
            let living = lines.iter().filter(|line| line.len() >= SHORTEST_TELLING && before.contains_key(*line));
            lived += living.clone().count();
            removed.extend(living.filter(|line| after.get(*line) < before.get(*line)));
        }
        let is_enough = |gone: usize| lived > 0 && gone as f64 >= UNDONE * lived as f64;
        is_enough(removed.len()) && {
            let arrived = self.arrived_lines();
            is_enough(removed.iter().filter(|line| !arrived.contains(**line)).count())
        }
    }

    fn arrived_lines(&self) -> HashSet<String> {
        let mut arrived = HashSet::new();
        for path in self.change.work.iter().filter(|path| is_product(path)) {
            let before = line_counts(self.change.content_before(path));
            let after = line_counts(self.change.content_after(path)).into_iter();
            arrived.extend(after.filter(|(line, count)| Some(count) > before.get(line)).map(|(line, _)| line));
        }
        arrived
    }
}

fn is_product(path: &str) -> bool {
    is_source(path) && !is_test_file(path)
}

fn line_counts(content: Option<Vec<u8>>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    for line in String::from_utf8_lossy(&content.unwrap_or_default()).lines() {
        *counts.entry(line.trim().to_owned()).or_default() += 1;
    }
    counts
}
