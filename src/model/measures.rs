//! What is measured about source files and test runs. Paths are relative to the root.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    pub name: String,
    pub line: u32,
    pub lines: u32,
    pub cyclomatic: u32,
    /// A comment such as `//gocyclo:ignore` exempts it from the cyclomatic limit.
    pub exempt: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Complexity {
    Functions(Vec<Function>),
    /// The file says that a tool wrote it.
    Generated,
    /// A function could be hiding in it, so it cannot pass.
    Unmeasurable {
        line: u32,
        reason: String,
    },
}

/// A body that only says that it is not written yet.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stub {
    pub line: u32,
    pub function: Option<String>,
    /// The marker as written, such as `todo!()`.
    pub marker: String,
}

/// Lines, or for Go statements.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub covered: u64,
    pub total: u64,
}

pub type Coverage = BTreeMap<String, Tally>;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum NoCoverage {
    /// A tool that measures it is not installed; the text says what to install or set.
    ToolMissing(String),
    /// The report is missing, stale or malformed; the text says which.
    BadReport(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct TestCounts {
    pub passed: u64,
    pub failed: u64,
    pub skipped: u64,
    /// The names of the first failing tests.
    pub failing: Vec<String>,
}

impl TestCounts {
    const MAX_NAMES: usize = 20;

    /// Runners print a failure more than once, so a name is kept once.
    pub fn name_failing(&mut self, name: &str) {
        if self.failing.len() < Self::MAX_NAMES && !self.failing.iter().any(|known| known == name) {
            self.failing.push(name.to_owned());
        }
    }
}
