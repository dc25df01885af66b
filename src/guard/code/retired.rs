//! The code that a change removed, so that a test which went with it is told from one that was only deleted.

use std::collections::{HashMap, HashSet};

use super::addresses::{names_file, removed_files, requests};
use super::functions::Removed;
use super::likeness::{parts, subject};
use super::{OutlinePair, Test};
use crate::guard::ProjectDiff;
use crate::lang::is_test_file;
use crate::lang::outline::{Bag, Outline, Words};

/// A shorter word turns up by chance.
const SHORTEST_TELLING: usize = 4;

pub struct Retired<'a> {
    /// Definitions that are gone, were not renamed, and that no test still names.
    names: HashSet<&'a str>,
    /// Texts that the product no longer has.
    values: HashSet<&'a str>,
    /// Fields and options that it no longer uses, in lower case. Not variables: their names come and go freely.
    topics: HashSet<String>,
    /// Removed files, by their subject.
    files: HashMap<String, &'a str>,
    /// Removed files of any kind, such as scripts.
    paths: Vec<&'a str>,
    functions: Removed<'a>,
    /// By a file's subject, the names that it no longer uses, though other code may.
    unused_names: HashMap<String, HashSet<&'a str>>,
}

impl<'a> Retired<'a> {
    pub fn new(change: &ProjectDiff<'a>, sources: &'a [OutlinePair<'a>]) -> Self {
        let (before, after) = (sources.iter().map(|source| &source.before), sources.iter().map(|source| &source.after));
        let defined = |side: Vec<&'a Outline>| -> HashMap<&str, Option<u64>> {
            side.into_iter().flat_map(|it| &it.definitions).map(|(name, digest)| (&**name, *digest)).collect()
        };
        let (was, is) = (defined(before.clone().collect()), defined(after.clone().collect()));
        let new_bodies: HashSet<u64> =
            is.iter().filter(|(name, _)| !was.contains_key(*name)).filter_map(|it| *it.1).collect();
        let is_renamed = |name: &str| was.get(name).copied().flatten().is_some_and(|body| new_bodies.contains(&body));
        let remaining = |bag: fn(&Words) -> &Bag| -> HashSet<&str> {
            let words = after.clone().flat_map(|it| it.tests.iter().map(|test| &test.words).chain([&it.product]));
            words.flat_map(|words| bag(words).keys()).map(String::as_str).collect()
        };
        let (names, values) = (remaining(|words| &words.names), remaining(|words| &words.values));
        let is_gone = |name: &&str| !is.contains_key(name) && !names.contains(name) && !is_renamed(name);
        let used = sources.iter().flat_map(|source| not_renamed(&source.before.fields, &source.after.fields));
        let said = before.flat_map(|it| it.product.values.keys()).map(String::as_str);
        let is_removed = |source: &&OutlinePair| {
            !source.exists
                && !is_test_file(source.path)
                && source.before.definitions.keys().all(|name| !is.contains_key(&**name))
        };
        let unused_in = |source: &'a OutlinePair| {
            let (was, is) = (&source.before.product.names, &source.after.product.names);
            (subject(source.path), not_renamed(was, is).filter(|name| !is.contains_key(*name)).collect())
        };
        Self {
            unused_names: sources
                .iter()
                .filter(|source| source.exists && !source.before.product.names.is_empty())
                .map(unused_in)
                .collect(),
            names: was.keys().copied().filter(is_gone).collect(),
            values: said.filter(|value| value.len() >= SHORTEST_TELLING && !values.contains(value)).collect(),
            topics: used.filter(|name| name.len() >= SHORTEST_TELLING).filter(is_gone).map(str::to_lowercase).collect(),
            files: sources.iter().filter(is_removed).map(|source| (subject(source.path), source.path)).collect(),
            paths: removed_files(change),
            functions: Removed::new(sources, is_renamed),
        }
    }

    /// The removed code that the test was about, in words for a message.
    pub fn subject_of(&self, test @ Test { source, case }: Test) -> Option<String> {
        let name = case.words.names.keys().filter(|name| self.names.contains(name.as_str())).min().cloned();
        let topic = || parts(&case.name).into_iter().filter(|part| self.topics.contains(part)).min();
        let value = || case.words.values.keys().filter(|value| self.values.contains(value.as_str())).min().cloned();
        let file = || self.files.get(&subject(source.path)).map(|path| (*path).to_owned());
        let function = || self.functions.function_of(test).or_else(|| self.functions.parameter_of(test));
        name.or_else(file)
            .or_else(function)
            .or_else(topic)
            .or_else(value)
            .or_else(|| self.address_of(test))
            .or_else(|| self.unused_name_of(test))
            .or_else(|| self.removed_part_of(test))
    }

    /// A name of several words that is in the test's title, and that neither its subject nor the tests beside it still use.
    fn unused_name_of(&self, Test { source, case }: Test) -> Option<String> {
        let unused = self.unused_names.get(&subject(source.path))?;
        let title = parts(&case.name);
        let is_topic =
            |name: &&String| unused.contains(name.as_str()) && parts(name).len() > 1 && parts(name).is_subset(&title);
        let is_still_tested = |name: &&String| source.after.tests.iter().any(|test| test.words.has_name(name));
        case.words.names.keys().filter(is_topic).filter(|name| !is_still_tested(name)).min().cloned()
    }

    /// A removed file or folder that the test has in its title, and asks for by name.
    fn removed_part_of(&self, Test { case, .. }: Test) -> Option<String> {
        let title = parts(&case.name);
        let names =
            self.paths.iter().flat_map(|path| path.rsplit('/').take(2)).filter_map(|name| name.split('.').next());
        let mut asked = names.filter(|name| case.words.values.contains_key(&name.to_lowercase()));
        asked.find(|name| name.len() > 2 && parts(name).is_subset(&title)).map(str::to_owned)
    }

    fn address_of(&self, Test { source, case }: Test) -> Option<String> {
        let urls = case.words.values.keys().filter(|text| text.contains('/'));
        let route = urls.flat_map(|url| self.values.iter().filter(move |route| requests(url, route))).min();
        // A script's path is often a constant of the test's file.
        let shared =
            source.before.support.values.keys().filter(|text| !source.after.support.values.contains_key(*text));
        let texts: Vec<&String> =
            case.words.values.keys().chain(shared).filter(|text| text.contains(['.', '/'])).collect();
        let path = || self.paths.iter().find(|path| texts.iter().any(|text| names_file(text, path)));
        route.or_else(path).map(|it| (*it).to_owned())
    }
}

/// The names of `was`. One is taken for renamed, and left out, when a new one is used as often.
fn not_renamed<'a>(was: &'a Bag, is: &Bag) -> impl Iterator<Item = &'a str> + use<'a> {
    let new_uses: HashSet<u32> =
        is.iter().filter(|(name, _)| !was.contains_key(*name)).map(|(_, uses)| *uses).collect();
    was.iter().filter(move |(_, uses)| !new_uses.contains(uses)).map(|(name, _)| name.as_str())
}
