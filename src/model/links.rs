//! The tests that say that they verify a requirement, and how they did.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Finding, TestOutcome};

/// Of the results that one test has for its parameters, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LinkResult {
    /// No run has a result for it as it is written now.
    NotRun,
    Skipped,
    Passed,
    Failed,
}

impl LinkResult {
    pub fn name(self) -> &'static str {
        ["not run", "skipped", "passed", "failed"][self as usize]
    }
}

impl From<TestOutcome> for LinkResult {
    fn from(outcome: TestOutcome) -> Self {
        match outcome {
            TestOutcome::Passed => Self::Passed,
            TestOutcome::Failed => Self::Failed,
            TestOutcome::Skipped => Self::Skipped,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct LinkedTest {
    pub name: String,
    /// Empty when its runner does not tell.
    pub file: String,
    /// A record has none, since lines move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub requirements: BTreeSet<String>,
    pub result: LinkResult,
    /// It failed with a task's lines put back, or by an assertion with them broken.
    pub noticed: bool,
    /// Of its text, so that a result is not taken for that of an edited test.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub digest: String,
}

impl LinkedTest {
    pub fn is_same_test(&self, other: &Self) -> bool {
        (&self.file, &self.name, &self.digest) == (&other.file, &other.name, &other.digest)
    }
}

/// What a run found of one task's requirements.
#[derive(Clone, Debug, Default)]
pub struct TaskLinks {
    /// By file and name.
    pub tests: Vec<LinkedTest>,
    pub findings: Vec<Finding>,
}
