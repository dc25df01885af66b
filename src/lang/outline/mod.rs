//! What a source file holds that the guard compares: its tests, the names that it defines, and its suppressions.

pub(super) mod assertions;
pub(super) mod calls;
pub mod comparison;
pub(super) mod conditions;
mod labels;
mod literals;
mod mocks;
mod reader;
mod rules;
mod scopes;
mod signatures;
mod suppressions;
mod truth;
mod words;

use std::collections::{HashMap, HashSet};

pub use assertions::{Flaw, IdleAssertion};
pub use labels::{Declaration, Labels};
pub use literals::ComparedLiteral;
pub use mocks::{Mock, MockTarget};
pub use signatures::{Argument, FunctionSignature};
pub use words::{Bag, Words, plain_value};

pub(super) use rules::{GENERIC, NodeRole, OutlineRules, Site};
pub(super) use scopes::ScopeKind;

use super::{Parsed, Support, Unsupported};

#[derive(Default)]
pub struct Outline {
    pub tests: Vec<TestCase>,
    /// The test code around the tests: helpers, fixtures and tables.
    pub support: Words,
    /// All that is not test code.
    pub product: Words,
    /// The names that the product defines, each function's with a digest of the rest of it.
    pub definitions: HashMap<String, Option<u64>>,
    pub signatures: Vec<FunctionSignature>,
    /// The fields and options that the product reads or sets.
    pub fields: Bag,
    /// How Go's `TestMain` keeps its package's tests from running.
    pub package_skip: Option<Skip>,
    pub suppressions: Vec<Marker>,
    pub mocks: Vec<Mock>,
    /// The functions that its test code defines for itself, each with its line.
    pub test_functions: Vec<(String, u32)>,
    pub compared_literals: Vec<ComparedLiteral>,
    /// Rust's `mod name;` lines.
    pub modules: Vec<Module>,
    /// Part of it did not parse, so tests may be missing.
    pub is_partial: bool,
}

#[derive(Default)]
pub struct TestCase {
    pub name: String,
    /// The classes, modules, `describe` blocks or tests around it.
    pub suite: String,
    /// The same, innermost first.
    pub around: Vec<Declaration>,
    /// That of its name.
    pub line: u32,
    /// From its first decorator or attribute to its end.
    pub first_line: u32,
    pub last_line: u32,
    /// Of its tokens, less its name.
    pub digest: u64,
    pub words: Words,
    /// The names of the functions that it calls.
    pub callees: HashSet<String>,
    pub arguments: HashSet<Argument>,
    /// Those that can fail it, with those of the file's helpers that it names.
    pub assertions: usize,
    pub idle_assertions: Vec<IdleAssertion>,
    /// Something else may judge its results: a helper of another file, an `unwrap`, or a `raise`.
    pub has_other_judge: bool,
    /// The rows of its tables.
    pub rows: usize,
    pub has_subtests: bool,
    pub skips: Vec<Skip>,
}

impl TestCase {
    /// Whether it runs once for each row of a table, or each item of a flat list.
    pub fn is_table(&self) -> bool {
        self.rows > 0
            || ["parametrize", "each", "ParameterizedTest"].iter().any(|name| self.words.names.contains_key(*name))
    }
}

pub struct Module {
    pub name: String,
    pub skips: Vec<Skip>,
}

/// A piece of source, on one line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Marker {
    pub text: String,
    pub line: u32,
}

#[derive(Clone, Debug)]
pub struct Skip {
    pub marker: Marker,
    pub when: When,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum When {
    /// The test still runs on Linux and macOS, in whole or in part.
    Marginally,
    Sometimes,
    Always,
}

/// Unsupported for a language whose tests cannot be told by their syntax.
pub fn outline(file: &Parsed) -> Support<Outline> {
    outline_as(file, super::is_test_file(file.path()))
}

/// The same, whatever the file's name says of it.
pub fn outline_as(file: &Parsed, is_test_file: bool) -> Support<Outline> {
    let rules = super::of(file.path()).and_then(|language| language.outline_rules());
    reader::read(file, rules.ok_or_else(|| Unsupported::file_type(file.path()))?, is_test_file)
}

/// Whether one of these command lines runs the tests that a marker in a file leaves out of the usual build.
pub fn is_switched_on(path: &str, marker: &str, commands: &[String]) -> bool {
    let rules = super::of(path).and_then(|language| language.outline_rules());
    rules.is_some_and(|rules| commands.iter().any(|command| (rules.switches_on)(marker, command)))
}

/// By its path alone.
pub fn may_hold_tests(path: &str) -> bool {
    let rules = super::of(path).and_then(|language| language.outline_rules()).filter(|_| comparison::is_ours(path));
    rules.is_some_and(|rules| rules.has_inline_tests || super::is_test_file(path) || (rules.holds_tests)(path))
}

/// All but the tests, for any language that has a grammar.
pub fn outline_without_tests(file: &Parsed) -> Support<Outline> {
    reader::read(file, &GENERIC, super::is_test_file(file.path()))
}
