//! With `blocking: new`: which of today's problems the base had too.

use std::collections::{BTreeSet, HashMap};

use super::{Function, Observation};

#[derive(Debug, Default)]
pub struct Debt {
    /// For each project command that failed, by its job and its check's name.
    pub commands: HashMap<(usize, String), Excuse>,
    /// The base's functions, for each changed file whose complexity is measured. Paths are today's.
    pub functions: HashMap<String, Vec<Function>>,
    /// By job: the base's run of a command whose coverage is too low today. Paths are today's.
    pub coverage: HashMap<usize, Observation>,
}

/// How far a command's failure is old.
#[derive(Debug, Default)]
pub struct Excuse {
    /// Positions among its diagnostics, or among its failed tests.
    pub old: BTreeSet<usize>,
    /// Nothing about the failure is new.
    pub is_complete: bool,
    /// Why something is not excused although it may be old.
    pub objections: Vec<String>,
    /// What one of those is about, in the command's own words.
    pub detail: Option<String>,
}

impl Excuse {
    pub fn refused(why: impl Into<String>) -> Self {
        Self { objections: vec![why.into()], ..Self::default() }
    }
}
