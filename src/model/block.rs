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
    pub verified_by: Vec<VerifiedBy>,
    /// `proof: false`.
    pub waives_proof: bool,
    /// A digest of all that it says.
    pub digest: [u8; 32],
}

/// The tests that a block links to a requirement.
#[derive(Clone, Debug)]
pub struct VerifiedBy {
    pub requirement: Mention,
    /// Names, in which `*` stands for any text.
    pub tests: Vec<String>,
}

#[derive(Clone, Debug, Default)]
pub struct Checks {
    pub commands: Vec<CommandCheck>,
    pub coverage: Option<CoverageCheck>,
    pub complexity: Option<ComplexityCheck>,
    pub changed_coverage: Option<ChangedCoverageCheck>,
    pub mutation: Option<MutationCheck>,
}

impl Checks {
    pub const NONE: Self =
        Self { commands: Vec::new(), coverage: None, complexity: None, changed_coverage: None, mutation: None };

    pub fn is_empty(&self) -> bool {
        let Self { commands, coverage, complexity, changed_coverage, mutation } = self;
        commands.is_empty()
            && coverage.is_none()
            && complexity.is_none()
            && changed_coverage.is_none()
            && mutation.is_none()
    }

    /// Puts `above` first, in place of the checks of the same names.
    pub fn lay_over(&mut self, above: Self) {
        let below = std::mem::replace(self, above);
        for check in below.commands {
            if self.commands.iter().all(|above| above.name != check.name) {
                self.commands.push(check);
            }
        }
        self.coverage = self.coverage.take().or(below.coverage);
        self.complexity = self.complexity.take().or(below.complexity);
        self.changed_coverage = self.changed_coverage.take().or(below.changed_coverage);
        self.mutation = self.mutation.take().or(below.mutation);
    }

    pub fn tests(&self) -> Option<&CommandCheck> {
        self.commands.iter().find(|check| check.is_main_tests())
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
        steps.extend(self.exports());
        if steps.is_empty() {
            return self.line.clone();
        }
        format!("({} && {})", steps.join(" && "), self.line)
    }

    pub fn exports(&self) -> Vec<String> {
        self.env.iter().map(|(key, value)| format!("export {key}={}", shell_word(value))).collect()
    }

    /// Its line with one space between words, so that a change of layout is no change.
    pub fn evenly_spaced(&self) -> String {
        let lines = self.line.trim().lines().map(|line| line.split_whitespace().collect::<Vec<_>>().join(" "));
        lines.collect::<Vec<_>>().join("\n")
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
    /// With every default.
    pub fn new(name: &str, line: &str, place: Place) -> Self {
        Self {
            name: name.to_owned(),
            kind: CheckKind::of_command(name),
            command: Command { line: line.to_owned(), cwd: ".".to_owned(), env: BTreeMap::new() },
            must_pass: true,
            timeout: Duration::from_secs(600),
            serial: false,
            retries: 0,
            inputs: None,
            coverage_report: None,
            test_report: None,
            place,
        }
    }

    /// Whether it is `tests` itself, and not the tests of one part, such as `tests-web`. Coverage measures that one.
    pub fn is_main_tests(&self) -> bool {
        self.kind == CheckKind::Tests && self.name == self.kind.name()
    }
}

/// With neither a command nor a report of its own, it measures the `tests` command.
#[derive(Clone, Debug, Default)]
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

/// Without a minimum, it only lists the changed lines that did not run.
#[derive(Clone, Debug)]
pub struct ChangedCoverageCheck {
    pub min: Option<Percent>,
    pub must_pass: bool,
    pub place: Place,
}

#[derive(Clone, Debug)]
pub struct MutationCheck {
    pub min: Option<Percent>,
    pub max_mutants: u32,
    pub timeout: Duration,
    pub must_pass: bool,
    pub place: Place,
}

impl Default for MutationCheck {
    fn default() -> Self {
        Self { min: None, max_mutants: 50, timeout: Duration::from_secs(300), must_pass: true, place: Place::default() }
    }
}

/// A minimum, and the line that sets it. For a variable, the file is its name after a `$`.
#[derive(Clone, Debug)]
pub struct Threshold {
    pub min: Percent,
    pub place: Place,
}

/// A percentage in millionths, so that comparing it with a tally is exact.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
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
