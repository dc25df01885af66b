//! How much a pass says about a task's own work, and what a report shows of the reason.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{LineSet, TestOutcome};

/// From weakest to strongest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Grade {
    /// No command passed for it, or nothing changed for it.
    None,
    /// Commands passed, but nothing ties them to its lines.
    Suite,
    /// Passing tests executed its code.
    Exercised,
    /// They also fail when that code is put back or broken.
    Proven,
}

impl Grade {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Suite => "suite",
            Self::Exercised => "exercised",
            Self::Proven => "proven",
        }
    }
}

/// A test that executed a task's lines.
#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct TaskTest {
    pub name: String,
    pub file: String,
    pub line: Option<u32>,
    pub result: TestOutcome,
    /// It failed with the task's lines put back, or by an assertion with them broken.
    pub noticed: bool,
}

/// The changed lines of one file that could have run, as stretches from a first line to a last.
#[derive(Clone, Debug, Default, Serialize, JsonSchema)]
pub struct LineReport {
    pub ran: Vec<[u32; 2]>,
    pub missed: Vec<[u32; 2]>,
}

/// Joins neighbouring lines.
pub fn stretches(lines: &LineSet) -> Vec<[u32; 2]> {
    let mut stretches: Vec<[u32; 2]> = Vec::new();
    for &line in lines {
        match stretches.last_mut() {
            Some([_, last]) if *last + 1 == line => *last = line,
            _ => stretches.push([line, line]),
        }
    }
    stretches
}
