//! Methods and parameters that a change removed. Their names often live on elsewhere, so they go by their owner.

use std::collections::{BTreeMap, HashSet};

use super::likeness::{parts, subject};
use super::{OutlinePair, Test};
use crate::lang::outline::{Argument, FunctionSignature, Outline};

/// By name, and by type or else the subject of the file.
type Functions<'a> = BTreeMap<(&'a str, String), &'a FunctionSignature>;

pub struct Removed<'a> {
    functions: Vec<(String, &'a FunctionSignature)>,
    parameters: Vec<(&'a FunctionSignature, &'a (usize, String))>,
    /// What the tests that stay used to pass. It shows what a call is like when it does not test the parameter.
    usual: HashSet<&'a Argument>,
}

impl<'a> Removed<'a> {
    pub fn new(sources: &'a [OutlinePair<'a>], is_renamed: impl Fn(&str) -> bool) -> Self {
        let (was, is) = (functions(sources, |it| &it.before), functions(sources, |it| &it.after));
        let moved: HashSet<&str> = is.keys().filter(|key| !was.contains_key(*key)).map(|(name, _)| *name).collect();
        let gone = was.iter().filter(|(key, _)| !is.contains_key(*key) && !moved.contains(key.0) && !is_renamed(key.0));
        let kept = was.iter().filter_map(|(key, old)| Some((*old, *is.get(key)?)));
        let staying = sources.iter().flat_map(|source| {
            let names: HashSet<&String> = source.after.tests.iter().map(|test| &test.name).collect();
            source.before.tests.iter().filter(move |test| names.contains(&test.name))
        });
        Self {
            functions: gone.map(|((_, owner), function)| (owner.clone(), *function)).collect(),
            parameters: kept.flat_map(|(old, new)| dropped(old, new).map(move |it| (old, it))).collect(),
            usual: staying.flat_map(|test| &test.arguments).collect(),
        }
    }

    pub fn function_of(&self, Test { source, case }: Test) -> Option<String> {
        let mentions = |owner: &str| {
            let wanted = parts(owner);
            let mut names = case.words.names.keys().chain([&case.name, &case.suite]);
            names.any(|name| name == owner || (!wanted.is_empty() && wanted.is_subset(&parts(name))))
        };
        let mut called = self.functions.iter().filter(|(_, function)| case.words.has_name(&function.name));
        called.find_map(|(owner, function)| match function.owner {
            Some(_) => mentions(owner).then(|| format!("{owner}.{}", function.name)),
            None => (*owner == subject(source.path)).then(|| function.name.clone()),
        })
    }

    pub fn parameter_of(&self, Test { case, .. }: Test) -> Option<String> {
        let title = parts(&case.name);
        let found = self.parameters.iter().find(|(function, (position, name))| {
            let callee = function.callee();
            let sets = |it: &Argument| it.callee == *callee && it.position == *position && !self.usual.contains(it);
            let is_shared = function.parameters.iter().filter(|(at, _)| at == position).count() > 1;
            let is_in_title = name.len() > 2 && parts(name).is_subset(&title);
            (!is_shared && case.arguments.iter().any(sets))
                || (case.words.names.contains_key(callee) && (is_in_title || case.words.names.contains_key(name)))
        });
        found.map(|(_, (_, name))| name.clone())
    }
}

/// Of overloads, the longest.
fn functions<'a>(sources: &'a [OutlinePair<'a>], side: fn(&'a OutlinePair<'a>) -> &'a Outline) -> Functions<'a> {
    let mut found = Functions::new();
    for source in sources {
        let file = subject(source.path);
        for function in &side(source).signatures {
            let key = (&*function.name, function.owner.clone().unwrap_or_else(|| file.clone()));
            let known = found.entry(key).or_insert(function);
            if function.parameters.len() > known.parameters.len() {
                *known = function;
            }
        }
    }
    found
}

/// None when a parameter is new: the others may have been renamed, or gathered into it.
fn dropped<'a>(old: &'a FunctionSignature, new: &'a FunctionSignature) -> impl Iterator<Item = &'a (usize, String)> {
    let has = |function: &FunctionSignature, name: &str| function.parameters.iter().any(|(_, it)| it == name);
    let only_lost = new.parameters.iter().all(|(_, name)| has(old, name));
    old.parameters.iter().filter(move |(_, name)| only_lost && !has(new, name))
}
