//! The checks that a task, or the project, declares.

use std::collections::BTreeMap;
use std::fmt;
use std::time::Duration;

use serde::Serialize;

use super::words::shell_word;
use super::{CheckKind, Mention, Place, Tally};

#[derive(Clone, Debug, Default)]
pub struct Block {
    pub files: Vec<Mention>,
    pub checks: Checks,
    pub requirements: Vec<Mention>,
    /// `proof: false`.
    pub waives_proof: bool,
    /// A digest of all that it says.
    pub digest: [u8; 32],
}

#[derive(Clone, Debug, Default)]
pub struct Checks {
    pub commands: Vec<CommandCheck>,
    pub coverage: Option<CoverageCheck>,
    pub complexity: Option<ComplexityCheck>,
}

impl Checks {
    pub fn is_empty(&self) -> bool {
        self.commands.is_empty() && self.coverage.is_none() && self.complexity.is_none()
    }

    pub fn tests(&self) -> Option<&CommandCheck> {
        self.commands.iter().find(|check| check.is_main_tests())
    }

    /// `tests`, and those of other parts.
    pub fn all_tests(&self) -> impl Iterator<Item = &CommandCheck> {
        self.commands.iter().filter(|check| check.kind == CheckKind::Tests)
    }

    /// The commands, with that of a `coverage` check.
    pub fn all_commands(&self) -> impl Iterator<Item = &CommandCheck> {
        let coverage = self.coverage.iter().filter_map(|check| check.command.as_ref());
        self.commands.iter().chain(coverage)
    }

    /// The report files that the checks read. They are output, and so never part of a fingerprint.
    pub fn reports(&self) -> impl Iterator<Item = &String> {
        let written = self.all_commands().flat_map(|check| [&check.coverage_report, &check.test_report]);
        written.chain(self.coverage.iter().map(|check| &check.report)).flatten()
    }
}

/// What makes two commands the same command.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct Command {
    pub line: String,
    pub cwd: String,
    pub env: BTreeMap<String, String>,
}

impl Command {
    /// A shell line that does the same from the root.
    pub fn to_shell(&self) -> String {
        let mut steps = Vec::new();
        if self.cwd != "." {
            steps.push(format!("cd {}", shell_word(&self.cwd)));
        }
        steps.extend(self.env.iter().map(|(key, value)| format!("export {key}={}", shell_word(value))));
        if steps.is_empty() {
            return self.line.clone();
        }
        format!("({} && {})", steps.join(" && "), self.line)
    }
}

#[derive(Clone, Debug)]
pub struct CommandCheck {
    pub name: String,
    pub kind: CheckKind,
    pub command: Command,
    pub must_pass: bool,
    pub timeout: Duration,
    pub serial: bool,
    pub retries: u32,
    pub inputs: Option<Vec<String>>,
    pub coverage_report: Option<String>,
    pub test_report: Option<String>,
    pub place: Place,
}

impl CommandCheck {
    /// Whether it is `tests` itself, and not the tests of one part, such as `tests-web`. Coverage measures that one.
    pub fn is_main_tests(&self) -> bool {
        self.kind == CheckKind::Tests && self.name == self.kind.name()
    }
}

/// With neither a command nor a report of its own, it measures the `tests` command.
#[derive(Clone, Debug)]
pub struct CoverageCheck {
    pub min: Percent,
    pub must_pass: bool,
    pub command: Option<CommandCheck>,
    /// A report that no command of this check writes.
    pub report: Option<String>,
    pub place: Place,
}

#[derive(Clone, Debug, Default)]
pub struct ComplexityCheck {
    pub max_cyclomatic: Option<u32>,
    pub max_lines: Option<u32>,
    pub exclude: Vec<String>,
    pub must_pass: bool,
    pub place: Place,
}

/// A percentage in millionths, so that comparing it with a tally is exact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Percent(u64);

impl Percent {
    const SCALE: u64 = 1_000_000;

    pub fn new(value: f64) -> Option<Self> {
        (0.0..=100.0).contains(&value).then(|| Self((value * Self::SCALE as f64).round() as u64))
    }

    /// Rounded down to two decimals, so that a miss never shows as the minimum.
    pub fn shown(tally: Tally) -> Self {
        let hundredths = u128::from(tally.covered) * 10_000 / u128::from(tally.total.max(1));
        Self(hundredths as u64 * (Self::SCALE / 100))
    }

    pub fn is_met_by(self, tally: Tally) -> bool {
        u128::from(tally.covered) * u128::from(100 * Self::SCALE) >= u128::from(self.0) * u128::from(tally.total)
    }

    pub fn value(self) -> f64 {
        self.0 as f64 / Self::SCALE as f64
    }
}

impl fmt::Display for Percent {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}%", self.value())
    }
}
