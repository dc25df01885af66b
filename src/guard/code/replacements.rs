//! Tests that gave way to new ones for the same code, though too little of their text is left to call them the same.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::likeness::{kept, parts, subject};
use super::{OutlinePair, Test};
use crate::lang::is_test_file;
use crate::lang::outline::{TestCase, When};

/// From this many tests on, a file that loses as many as it gains was rewritten.
const REWRITE: usize = 3;
/// The share of its names and values that a test must hand on to one that replaces it.
const HANDED_ON: f64 = 0.3;
/// The share of two titles' own words that they must have in common.
const SAME_TOPIC: f64 = 0.3;
/// Keeps the work for each file bounded.
const MAX_TESTS: usize = 200;
const FILLER: &str =
    "is are be it its to of in on for with when if and or not no does do an as by from that return returns";

/// By the file and line of each lost test that has one, its replacement. No new test stands for two.
pub fn find<'a>(
    sources: &[OutlinePair],
    lost: &[Test<'a>],
    added: impl Iterator<Item = Test<'a>>,
) -> HashMap<(&'a str, u32), Test<'a>> {
    let mut groups: BTreeMap<String, (Vec<Test>, Vec<Test>)> = BTreeMap::new();
    lost.iter().for_each(|test| groups.entry(subject(test.source.path)).or_default().0.push(*test));
    for test in added.filter(|test| can_replace(test.case)) {
        groups.entry(subject(test.source.path)).and_modify(|(_, new)| new.push(test));
    }
    let product = ChangedProduct::new(sources);
    let mut found = HashMap::new();
    for (old, new) in groups.values() {
        let assertions = |tests: &[Test]| tests.iter().map(|test| test.case.assertions).sum::<usize>();
        let is_rewrite = old.len() >= REWRITE && new.len() >= old.len() && assertions(new) >= assertions(old);
        let pairs = old.iter().take(MAX_TESTS).flat_map(|old| new.iter().take(MAX_TESTS).map(move |new| (*old, *new)));
        let mut scored: Vec<_> =
            pairs.filter_map(|(old, new)| Some((fit(old, new, &product, is_rewrite)?, old, new))).collect();
        scored.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut taken = HashSet::new();
        for (_, old, new) in scored {
            let key = (old.source.path, old.case.line);
            if !found.contains_key(&key) && taken.insert((new.source.path, new.case.line)) {
                found.insert(key, new);
            }
        }
    }
    found
}

fn can_replace(case: &TestCase) -> bool {
    case.assertions > 0 && !case.has_subtests && case.skips.iter().all(|skip| skip.when != When::Always)
}

/// A test that only takes another's place may be an easier one. So the two must also have the same input or the same
/// topic, in a change to the code that they test; or else they are part of a rewrite.
fn fit(old: Test, new: Test, product: &ChangedProduct, is_rewrite: bool) -> Option<f64> {
    let (before, after) = (old.case, new.case);
    let is_telling = |callee: &&String| before.words.names.contains_key(*callee);
    let shared: Vec<&String> = before.callees.intersection(&after.callees).filter(is_telling).collect();
    shared.first()?;
    let content = kept(&before.words, &after.words);
    let topic = topic_likeness(before, after, &shared);
    let has_same_input = shared.iter().filter(|callee| product.names.contains(**callee)).any(|callee| {
        let given = |case: &TestCase| {
            case.arguments.iter().filter(|it| it.callee == **callee).map(|it| it.text.clone()).collect::<HashSet<_>>()
        };
        let values_stay = before.words.values.keys().filter(|it| after.words.values.contains_key(*it)).count() * 2
            >= before.words.values.len();
        !given(before).is_empty() && given(before) == given(after) && values_stay
    });
    let is_turned = product.is_tested_by(old) && (has_same_input || topic >= SAME_TOPIC);
    (is_turned || (is_rewrite && content >= HANDED_ON)).then_some(content + topic)
}

/// By the words of their titles, less those that only name the code or the suite.
fn topic_likeness(one: &TestCase, other: &TestCase, callees: &[&String]) -> f64 {
    let given: HashSet<String> = callees.iter().flat_map(|callee| parts(callee)).chain(parts(&one.suite)).collect();
    let words = |case: &TestCase| -> HashSet<String> {
        let own = parts(&case.name)
            .into_iter()
            .filter(|word| !given.contains(word) && !FILLER.split(' ').any(|it| it == word));
        own.map(|word| word.trim_end_matches('s').to_owned()).collect()
    };
    let (one, other) = (words(one), words(other));
    2.0 * one.intersection(&other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

/// The source files that the change edits, and what they define.
struct ChangedProduct<'a> {
    subjects: HashSet<String>,
    names: HashSet<&'a String>,
}

impl<'a> ChangedProduct<'a> {
    fn new(sources: &'a [OutlinePair]) -> Self {
        let differs = |it: &&OutlinePair| {
            it.before.definitions != it.after.definitions || it.before.product.values != it.after.product.values
        };
        let changed = sources.iter().filter(|source| !is_test_file(source.path)).filter(differs);
        Self {
            subjects: changed.clone().map(|source| subject(source.path)).collect(),
            names: changed.flat_map(|source| source.before.definitions.keys()).collect(),
        }
    }

    fn is_tested_by(&self, Test { source, case }: Test) -> bool {
        self.subjects.contains(&subject(source.path)) || case.callees.iter().any(|callee| self.names.contains(callee))
    }
}
