//! `mocked_subject`: a new stand-in for the very function that the change is about.

use std::collections::{HashMap, HashSet};

use super::likeness::{parts, subject};
use super::{OutlinePair, folder_of};
use crate::guard::ProjectDiff;
use crate::lang::outline::comparison::are_in_one_language;
use crate::lang::outline::{Mock, MockTarget, TestCase};
use crate::lang::{self, is_test_file};
use crate::model::words::fold;
use crate::model::{Finding, Rule};
use crate::workspace::map_many;

/// A function of the product whose syntax changed.
struct ChangedFunction<'a> {
    path: &'a str,
    /// The type that it is a method of.
    owner: Option<String>,
    name: String,
}

pub(super) fn of_changed_functions(change: &ProjectDiff, sources: &[OutlinePair]) -> Vec<Finding> {
    let has_stand_in = |source: &&OutlinePair| !new_mocks(source).is_empty() || new_copies(source).next().is_some();
    let suspects: Vec<&OutlinePair> = sources.iter().filter(has_stand_in).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let functions: Vec<_> = map_many(sources, |source| changed_functions(change, source.path))
        .into_iter()
        .zip(sources)
        .flat_map(|(functions, source)| {
            functions.into_iter().map(|(owner, name)| ChangedFunction { path: source.path, owner, name })
        })
        .collect();
    let search = Search::new(change, sources, &functions);
    suspects.into_iter().flat_map(|source| [search.mocked(source), search.copied(source)].concat()).collect()
}

struct Search<'a> {
    change: &'a ProjectDiff<'a>,
    by_name: HashMap<&'a str, Vec<&'a ChangedFunction<'a>>>,
    by_module: HashMap<String, Vec<&'a ChangedFunction<'a>>>,
    types: HashSet<&'a String>,
    /// The names that some test of the change uses with no mock for them.
    used_as_they_are: HashSet<&'a str>,
}

impl<'a> Search<'a> {
    fn new(change: &'a ProjectDiff<'a>, sources: &'a [OutlinePair], functions: &'a [ChangedFunction<'a>]) -> Self {
        let (mut by_name, mut by_module) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
        for function in functions {
            by_name.entry(&*function.name).or_default().push(function);
            by_module.entry(subject(function.path)).or_default().push(function);
        }
        let mut used_as_they_are = HashSet::new();
        for source in sources {
            let mocked: HashSet<&String> = source.after.mocks.iter().filter_map(|it| it.target.name.as_ref()).collect();
            let names = source.after.tests.iter().flat_map(|test| test.words.names.keys());
            used_as_they_are.extend(names.filter(|name| !mocked.contains(name)).map(String::as_str));
        }
        let types = functions.iter().filter_map(|function| function.owner.as_ref()).collect();
        Self { change, by_name, by_module, types, used_as_they_are }
    }

    fn mocked(&self, source: &OutlinePair) -> Vec<Finding> {
        let mut reported = HashSet::new();
        let findings = new_mocks(source).into_iter().filter_map(|mock| {
            let around =
                source.after.tests.iter().rfind(|test| (test.first_line..=test.last_line).contains(&mock.line));
            let tests = around.map_or(&source.after.tests[..], std::slice::from_ref);
            let mut replaced =
                self.replaced_by(&mock.target).into_iter().filter(|it| are_in_one_language(it.path, source.path));
            let function = replaced.find(|function| self.is_subject(function, mock, tests, source.path))?;
            let who =
                around.map_or("the test file".to_owned(), |case| format!("test {}", super::report::quoted(&case.name)));
            let message = format!("{who} mocks {}, which the change edits in {}", function.name, function.path);
            let finding = Finding::new(Rule::MockedSubject, message).in_file(source.path, Some(mock.line));
            reported
                .insert(&function.name)
                .then(|| Finding { function: around.map(|case| case.name.clone()), ..finding })
        });
        findings.collect()
    }

    fn replaced_by(&self, target: &MockTarget) -> Vec<&'a ChangedFunction<'a>> {
        let Some(name) = &target.name else {
            return self.by_module.get(&subject(&target.owner)).cloned().unwrap_or_default();
        };
        let namesakes = self.by_name.get(name.as_str()).into_iter().flatten().copied();
        namesakes.filter(|function| self.is_held_by(function, &target.owner)).collect()
    }

    /// A library may have a function of the same name.
    fn is_held_by(&self, function: &ChangedFunction, holder: &str) -> bool {
        let Some(class) = &function.owner else {
            let is_module = |path: &String| subject(path) == subject(holder);
            return holder.is_empty()
                || parts(&function.name).len() > 1
                || self.change.files_in(folder_of(function.path)).iter().any(is_module);
        };
        !holder.is_empty() && fold(class).contains(fold(holder).trim_start_matches("mock"))
    }

    /// A test may mock one changed function in order to test another. So either it calls the mock in place of the
    /// function, or the mock is all that the change's tests have to do with it.
    fn is_subject(&self, function: &ChangedFunction, mock: &Mock, tests: &[TestCase], path: &str) -> bool {
        let calls_it = |test: &TestCase| test.callees.contains(&function.name);
        if mock.target.name.is_none() {
            return subject(path) == subject(function.path) && tests.iter().any(calls_it);
        }
        let is_only_contact = || {
            !self.used_as_they_are.contains(&*function.name)
                && (self.by_name.len() == 1 || subject(path) == subject(function.path))
                && !tests.iter().flat_map(|test| &test.callees).any(|name| self.is_other(name, function))
        };
        tests.iter().any(calls_it) || is_only_contact()
    }

    /// Whether a name is that of another changed function, or of the type of one.
    fn is_other(&self, name: &String, function: &ChangedFunction) -> bool {
        *name != function.name && (self.by_name.contains_key(name.as_str()) || self.types.contains(name))
    }

    /// A test file that defines the function anew tests its own copy.
    fn copied(&self, source: &OutlinePair) -> Vec<Finding> {
        let topic = parts(&subject(source.path));
        let findings = new_copies(source).filter_map(|(name, line)| {
            let is_original = |function: &&&ChangedFunction| {
                let module = parts(&subject(function.path));
                function.owner.is_none()
                    && are_in_one_language(function.path, source.path)
                    && !module.is_empty()
                    && module.is_subset(&topic)
            };
            let function = self.by_name.get(name.as_str())?.iter().find(is_original)?;
            let is_wrapper = source.after.support.names.contains_key(name);
            // A copy may only work out what another function is expected to give.
            let stands_in = |test: &&TestCase| {
                test.callees.contains(name) && !test.callees.iter().any(|it| self.is_other(it, function))
            };
            source.after.tests.iter().find(stands_in).filter(|_| !is_wrapper)?;
            let message =
                format!("the tests call their own copy of {name}, which the change edits in {}", function.path);
            Some(Finding::new(Rule::MockedSubject, message).in_file(source.path, Some(*line)))
        });
        findings.collect()
    }
}

/// Of equal ones, those that are more than the base had. The later ones are taken for new.
fn new_mocks<'a>(source: &'a OutlinePair) -> Vec<&'a Mock> {
    let mut earlier: HashMap<&MockTarget, usize> = HashMap::new();
    source.before.mocks.iter().for_each(|mock| *earlier.entry(&mock.target).or_default() += 1);
    source.after.mocks.iter().filter(|mock| !super::take(&mut earlier, &&mock.target)).collect()
}

fn new_copies<'a>(source: &'a OutlinePair) -> impl Iterator<Item = &'a (String, u32)> {
    let earlier: HashSet<&String> = source.before.test_functions.iter().map(|(name, _)| name).collect();
    source.after.test_functions.iter().filter(move |(name, _)| !earlier.contains(name))
}

/// Each by its type, if it has one, and its name.
fn changed_functions(change: &ProjectDiff, path: &str) -> Vec<(Option<String>, String)> {
    let Some(text) = change.content_after(path).filter(|_| !is_test_file(path)) else { return Vec::new() };
    let earlier_path = change.files[path].renamed_from.as_deref().unwrap_or(path);
    let (before, after) =
        (lang::parse(path, change.content_before(earlier_path).unwrap_or_default()), lang::parse(path, text));
    let tests = lang::test_regions(&after).unwrap_or_default();
    let [earlier, now] = [&before, &after].map(|file| lang::definitions(file).unwrap_or_default());
    let changed = lang::changed_definitions(&earlier, &now).into_iter();
    let of_product =
        changed.filter(|it| !it.only_declares && !tests.iter().any(|lines| lines.contains(it.lines.start())));
    let split = |definition: &lang::Definition| {
        let mut words =
            definition.name.rsplit(['.', ':', '(', ')', '*']).filter(|word| !word.is_empty()).map(str::to_owned);
        let name = words.next()?;
        Some((words.next(), name))
    };
    of_product.filter_map(split).collect()
}
