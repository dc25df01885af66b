//! What became of each test that the base had.

use std::cell::LazyCell;
use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::Hash;

use super::likeness::{self, Index, kept, share};
use super::{OutlinePair, Test, folder_of};
use crate::lang::outline::{Bag, Outline, Words};

/// The likeness from which a new test is taken for an old one, renamed and edited.
const RENAMED: f64 = 0.7;
/// The share of a test's values, and of its names, that the tests which took it in must have.
const FOLDED_VALUES: f64 = 0.75;
const FOLDED_NAMES: f64 = 0.5;
/// The share of a table's values that its rows must have as tests. The rest may be labels.
const UNROLLED_VALUES: f64 = 0.5;

pub enum Succession<'a> {
    /// The same test, whatever its name and file.
    Kept(Test<'a>),
    /// Another test is much like it.
    Rewritten(Test<'a>),
    /// It was merged into a table, or split. These tests have its content.
    Folded(Vec<Test<'a>>),
    Lost,
}

pub struct Matching<'a> {
    before: Vec<Test<'a>>,
    after: Vec<Test<'a>>,
    /// For each test before, its position after; and the other way round.
    successors: Vec<Option<usize>>,
    predecessors: Vec<Option<usize>>,
    /// The tests that are new or edited.
    changed: Index<'a>,
    /// The shared fixtures, into which a test's data may move.
    fixtures: Vec<&'a OutlinePair<'a>>,
}

impl<'a> Matching<'a> {
    pub fn new(sources: &'a [OutlinePair<'a>]) -> Self {
        let tests = |side: fn(&'a OutlinePair) -> &'a Outline| -> Vec<Test> {
            sources.iter().flat_map(|source| side(source).tests.iter().map(move |case| Test { source, case })).collect()
        };
        let (before, after) = (tests(|source| &source.before), tests(|source| &source.after));
        let (successors, predecessors) = (vec![None; before.len()], vec![None; after.len()]);
        let fixtures = sources.iter().filter(|source| crate::lang::holds_shared_fixtures(source.path)).collect();
        let mut matching = Self { before, after, successors, predecessors, changed: Index::default(), fixtures };
        matching.join(|Test { source, case }| (source.path, &case.suite, &case.name, case.digest));
        matching.join(|Test { source, case }| (source.path, &case.suite, &case.name));
        matching.join(|Test { case, .. }| (&case.name, case.digest));
        matching.join(|Test { case, .. }| case.digest);
        matching.join(|Test { source, case }| (source.path, &case.name));
        matching.join(|Test { case, .. }| (&case.suite, &case.name));
        // The code that a test calls may have been renamed along with it.
        let defined = |side: fn(&'a OutlinePair) -> &'a Outline| -> HashSet<&String> {
            sources.iter().flat_map(|source| side(source).definitions.keys()).collect()
        };
        let renamed = &defined(|source| &source.before) ^ &defined(|source| &source.after);
        matching.join(|Test { case, .. }| {
            let (moved, names): (BTreeSet<_>, BTreeSet<_>) =
                case.words.names.keys().partition(|name| renamed.contains(name));
            (moved.len(), names, case.words.values.keys().collect::<BTreeSet<_>>())
        });
        for (at, test) in matching.after.iter().enumerate() {
            if matching.predecessors[at].is_none_or(|old| matching.before[old].case.digest != test.case.digest) {
                matching.changed.add(at, &test.case.words);
            }
        }
        matching
    }

    /// Pairs, in order, the unpaired tests that have the same key.
    fn join<K: Hash + Eq>(&mut self, key: impl Fn(Test<'a>) -> K) {
        let mut free: HashMap<K, VecDeque<usize>> = HashMap::new();
        for (at, test) in self.after.iter().enumerate().filter(|(at, _)| self.predecessors[*at].is_none()) {
            free.entry(key(*test)).or_default().push_back(at);
        }
        for (old, test) in self.before.iter().enumerate() {
            if let Some(new) = self.successors[old].is_none().then(|| free.get_mut(&key(*test))?.pop_front()).flatten()
            {
                (self.successors[old], self.predecessors[new]) = (Some(new), Some(old));
            }
        }
    }

    pub fn added(&self) -> impl Iterator<Item = Test<'a>> {
        self.after.iter().zip(&self.predecessors).filter(|(_, old)| old.is_none()).map(|(test, _)| *test)
    }

    /// A test that the change added, and that is `old` or much like it.
    pub fn copy_of(&self, old: Test) -> Option<Test<'a>> {
        let added = self.changed.near(&old.case.words).into_iter().filter(|new| self.predecessors[*new].is_none());
        added.map(|new| self.after[new]).find(|new| new.case.assertions > 0 && likeness(old, *new) >= RENAMED)
    }

    pub fn fates(&self) -> Vec<(Test<'a>, Succession<'a>)> {
        let rewritten = self.rewritten();
        let all = LazyCell::new(|| {
            let mut index = Index::default();
            self.after.iter().enumerate().for_each(|(at, test)| index.add(at, &test.case.words));
            index
        });
        let fate = |(at, old): (usize, &Test<'a>)| {
            let kept = self.successors[at].map(|new| Succession::Kept(self.after[new]));
            let twin = || all.near(&old.case.words).into_iter().find(|new| repeats(*old, self.after[*new]));
            let alike = || Some(Succession::Rewritten(self.after[rewritten.get(&at).copied().or_else(twin)?]));
            (*old, kept.or_else(|| self.heirs(*old).map(Succession::Folded)).or_else(alike).unwrap_or(Succession::Lost))
        };
        self.before.iter().enumerate().map(fate).collect()
    }

    /// One to one, the likest first.
    fn rewritten(&self) -> HashMap<usize, usize> {
        let mut scored = Vec::new();
        for (old, test) in self.before.iter().enumerate().filter(|(at, _)| self.successors[*at].is_none()) {
            let free = self.changed.near(&test.case.words).into_iter().filter(|new| self.predecessors[*new].is_none());
            scored.extend(free.map(|new| (likeness(*test, self.after[new]), old, new)).filter(|it| it.0 >= RENAMED));
        }
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut pairs, mut taken) = (HashMap::new(), vec![false; self.after.len()]);
        for (_, old, new) in scored {
            if !pairs.contains_key(&old) && !std::mem::replace(&mut taken[new], true) {
                pairs.insert(old, new);
            }
        }
        pairs
    }

    /// The one test that took in `old`, or else the new tests that are its pieces.
    pub fn heirs(&self, old: Test) -> Option<Vec<Test<'a>>> {
        let near = self.changed.near(&old.case.words);
        let is_piece = |at: &usize| match self.predecessors[*at] {
            Some(earlier) => std::ptr::eq(self.before[earlier].case, old.case),
            None => kept(&self.after[*at].case.words, &old.case.words) >= RENAMED,
        };
        let pieces: Vec<usize> = near.iter().copied().filter(is_piece).collect();
        let found = near.iter().map(|at| vec![*at]).chain([pieces]).find(|heirs| self.took_in(heirs, old));
        Some(found.or_else(|| self.unrolled(old, &near))?.into_iter().map(|at| self.after[at]).collect())
    }

    /// The new tests that are a table's rows, written out. Its labels and its loop are in none of them.
    fn unrolled(&self, old: Test, near: &[usize]) -> Option<Vec<usize>> {
        let (words, support) = (&old.case.words, &old.source.before.support);
        let is_table = old.case.is_table();
        let is_row = |at: &usize| {
            let new = &self.after[*at].case.words;
            let was_there = |value: &str| words.values.contains_key(value) || support.values.contains_key(value);
            self.predecessors[*at].is_none()
                && !new.values.is_empty()
                && share(&new.values, was_there) >= FOLDED_VALUES
                && new.names.keys().any(|name| words.names.contains_key(name))
        };
        let rows: Vec<usize> = near.iter().copied().filter(|at| is_table && is_row(at)).collect();
        let assertions: usize = rows.iter().map(|at| self.after[*at].case.assertions).sum();
        let has = |value: &str| rows.iter().any(|at| self.after[*at].case.words.values.contains_key(value));
        let has_most =
            (old.case.rows > 0 && assertions >= old.case.rows) || share(&words.values, has) >= UNROLLED_VALUES;
        (assertions > 1 && has_most).then_some(rows)
    }

    /// Values must have been gained: those that the heirs had before prove nothing.
    fn took_in(&self, heirs: &[usize], old: Test) -> bool {
        let gained = |bag: fn(&Words) -> &Bag, word: &str| {
            heirs.iter().any(|at| {
                let (heir, count) = (self.after[*at], |words| bag(words).get(word));
                let earlier =
                    self.predecessors[*at].map(|at| self.before[at].case).filter(|it| !std::ptr::eq(*it, old.case));
                let fixtures = self.fixtures.iter().filter(|it| heir.source.path.starts_with(folder_of(it.path)));
                count(&heir.case.words) > earlier.and_then(|earlier| count(&earlier.words))
                    || fixtures.chain([&heir.source]).any(|it| count(&it.after.support) > count(&it.before.support))
            })
        };
        let has_name = |word: &str| {
            let mut heirs = heirs.iter().map(|at| self.after[*at]);
            heirs
                .any(|heir| [&heir.case.words, &heir.source.after.support].iter().any(|it| it.names.contains_key(word)))
        };
        let words = &old.case.words;
        if words.values.is_empty() {
            return !words.names.is_empty()
                && share(&words.names, |word| gained(|it| &it.names, word)) >= FOLDED_VALUES;
        }
        share(&words.values, |word| gained(|it| &it.values, word)) >= FOLDED_VALUES
            && share(&words.names, has_name) >= FOLDED_NAMES
    }
}

/// Whether `old` was a duplicate of a test that stays.
fn repeats(old: Test, other: Test) -> bool {
    let (old, other) = (old.case, other.case);
    old.digest == other.digest
        || (kept(&old.words, &other.words) >= 1.0 && likeness::of_names(&old.name, &other.name) >= RENAMED)
}

/// Mostly by content; a like name makes up for a larger edit.
fn likeness(old: Test, new: Test) -> f64 {
    let (old, new) = (old.case, new.case);
    (2.0 * kept(&old.words, &new.words) + kept(&new.words, &old.words)) / 3.0
        + 0.4 * likeness::of_names(&old.name, &new.name)
}
