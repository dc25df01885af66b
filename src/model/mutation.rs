//! Small, deliberate faults, and what the tests made of them.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{FailureKind, TestId};

/// New text for some bytes of a file.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Replacement {
    pub range: Range<usize>,
    pub text: String,
}

impl Replacement {
    pub fn apply(&self, source: &str) -> String {
        [&source[..self.range.start], &self.text, &source[self.range.end..]].concat()
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mutant {
    pub file: String,
    /// A line that a test must execute to meet it.
    pub line: u32,
    /// As small as it can be, since a person reads it.
    pub replacement: Replacement,
}

/// A mutant, and the tests to try on it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MutantTrial {
    pub mutant: Mutant,
    /// The likeliest to notice come first. Some may turn out not to reach it.
    pub tests: Vec<TestId>,
    /// Go on past a crash, to the first test that fails by an assertion.
    pub wants_assertion: bool,
    /// Past this, the mutant hangs.
    pub timeout_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "fate", rename_all = "snake_case")]
pub enum Fate {
    Survived,
    Killed {
        /// `None` when the runner died, or does not name its tests.
        test: Option<TestId>,
        kind: FailureKind,
    },
    TimedOut,
    /// It does not build, and is not counted.
    Unviable,
}
