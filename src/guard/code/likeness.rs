//! How much of one test another one has.

use std::collections::{HashMap, HashSet};

use crate::lang::outline::{Bag, Words};

/// Keeps the search for each test bounded, however many tests changed.
const MAX_CANDIDATES: usize = 100;

/// The share of the bag's distinct words that are `found`, and 1 for an empty bag.
pub fn share(bag: &Bag, found: impl Fn(&str) -> bool) -> f64 {
    if bag.is_empty() { 1.0 } else { bag.keys().filter(|word| found(word)).count() as f64 / bag.len() as f64 }
}

/// The share of the names and values of `words` that `other` has too.
pub fn kept(words: &Words, other: &Words) -> f64 {
    let common = |mine: &Bag, theirs: &Bag| mine.keys().filter(|word| theirs.contains_key(*word)).count();
    let common = common(&words.names, &other.names) + common(&words.values, &other.values);
    common as f64 / (words.names.len() + words.values.len()).max(1) as f64
}

/// `TestHTTPCart_sums` and "http cart sums" have the same parts.
pub fn parts(name: &str) -> HashSet<String> {
    let letters: Vec<char> = name.chars().collect();
    let mut spaced = String::new();
    for (at, letter) in letters.iter().enumerate() {
        let is_lower = |at: usize| letters.get(at).is_some_and(|letter| letter.is_lowercase());
        if letter.is_uppercase() && (is_lower(at.wrapping_sub(1)) || is_lower(at + 1)) {
            spaced.push(' ');
        }
        spaced.extend(letter.to_lowercase());
    }
    let parts = spaced.split(|letter: char| !letter.is_alphanumeric());
    parts.filter(|part| !["", "test", "should", "the", "a"].contains(part)).map(str::to_owned).collect()
}

/// `cart` for `cart.go`, `CartTest.java`, `test_cart.py`, `cart.spec.ts` and `cart/index.js`.
pub fn subject(path: &str) -> String {
    let stems = path.rsplit('/').map(|name| name.split('.').next().unwrap_or(name));
    let stem = stems.into_iter().find(|stem| !crate::lang::is_named_by_folder(stem));
    let mut parts: Vec<String> = parts(stem.unwrap_or(path)).into_iter().filter(|part| part != "tests").collect();
    parts.sort();
    parts.join(" ")
}

/// The share of two names' parts that they have in common.
pub fn of_names(one: &str, other: &str) -> f64 {
    let (one, other) = (parts(one), parts(other));
    2.0 * one.intersection(&other).count() as f64 / (one.len() + other.len()).max(1) as f64
}

/// Tests by the words that they have.
#[derive(Default)]
pub struct Index<'a>(HashMap<&'a str, Vec<usize>>);

impl<'a> Index<'a> {
    pub fn add(&mut self, position: usize, words: &'a Words) {
        words.names.keys().chain(words.values.keys()).for_each(|word| self.0.entry(word).or_default().push(position));
    }

    /// Those that share the rarest words.
    pub fn near(&self, words: &Words) -> Vec<usize> {
        let mut lists: Vec<_> =
            words.names.keys().chain(words.values.keys()).filter_map(|it| self.0.get_key_value(&**it)).collect();
        lists.sort_by_key(|(word, list)| (list.len(), **word));
        let mut seen = HashSet::new();
        lists
            .into_iter()
            .flat_map(|(_, list)| list)
            .copied()
            .filter(|at| seen.insert(*at))
            .take(MAX_CANDIDATES)
            .collect()
    }
}
