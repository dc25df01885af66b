//! The checks of one task, or of the project, before and after.

use std::path::Path;

use super::keys::weakened;
use super::replaced;
use crate::block::key::Key;
use crate::block::keys;
use crate::config::{Config, Level};
use crate::model::{
    CheckKind, Checks, CommandCheck, ComplexityCheck, CoverageCheck, Finding, MutationCheck, Place, Rule,
};

/// Declared checks, and the settings that fill in what they leave out.
pub struct Gate<'a> {
    checks: &'a Checks,
    config: &'a Config,
    is_task: bool,
}

impl<'a> Gate<'a> {
    pub fn of_task(checks: &'a Checks, config: &'a Config) -> Self {
        Self { checks, config, is_task: true }
    }

    pub fn of_project(config: &'a Config) -> Self {
        Self { checks: &config.checks, config, is_task: false }
    }

    fn coverage(&self) -> Option<CoverageCheck> {
        let tests = self.checks.tests().or(self.config.checks.tests()).filter(|_| self.is_task);
        let implied = self.config.coverage_threshold.zip(tests);
        let implied =
            implied.map(|(min, tests)| CoverageCheck { min, must_pass: tests.must_pass, ..Default::default() });
        self.checks.coverage.clone().or(implied)
    }

    fn complexity(&self) -> Option<ComplexityCheck> {
        let default = self.config.complexity_max;
        let implied =
            default.filter(|_| self.is_task).map(|_| ComplexityCheck { must_pass: true, ..Default::default() });
        let check = self.checks.complexity.clone().or(implied)?;
        Some(ComplexityCheck { max_cyclomatic: check.max_cyclomatic.or(default), ..check })
    }

    /// What does the work of `old` now: a check of its name, or its command under another name or in the project.
    fn successor(&self, old: &CommandCheck) -> Option<&'a CommandCheck> {
        let keeps_kind = |new: &CommandCheck| old.kind != CheckKind::Tests || new.kind == CheckKind::Tests;
        let keeps_coverage = |new: &CommandCheck| new.is_main_tests() || !old.is_main_tests();
        let is_same = |new: &&CommandCheck| is_same_command(old, new) && keeps_kind(new) && keeps_coverage(new);
        let named = self.checks.all_commands().find(|new| new.name == old.name);
        let moved = self.checks.all_commands().chain(self.config.checks.all_commands()).find(is_same);
        named.filter(is_same).or(moved).or(named)
    }
}

/// Each message reads on from an owner's name. A finding about what is gone has no place.
pub fn compare(before: &Gate, after: &Gate, root: &Path) -> Vec<Finding> {
    let mut findings = Vec::new();
    for old in before.checks.all_commands() {
        let Some(new) = after.successor(old) else {
            findings.push(removed(&old.name).with_detail(replaced(&old.command.to_shell(), "")));
            continue;
        };
        let is_wider = runs_more_tests(old, new, root);
        for keys in [keys::COMMAND, keys::TESTS, keys::MAIN_TESTS] {
            let weaker = check(&old.name, keys, Some(old), Some(new));
            findings.extend(placed(weaker, Some(&new.place)).filter(|it| !is_wider || it.rule != Rule::ChangedCommand));
        }
    }
    let (old, new) = (before.checks, after.checks);
    // Defaults that no block overrides are the settings' matter.
    if old.coverage.is_some() || new.coverage.is_some() {
        findings.extend(placed(coverage(before, after), new.coverage.as_ref().map(|check| &check.place)));
    } else if findings.is_empty() {
        let made_optional = coverage(before, after).into_iter().filter(|finding| finding.rule == Rule::OptionalCheck);
        findings.extend(made_optional.zip(new.tests()).map(|(finding, tests)| finding.at(&tests.place)));
    }
    if old.complexity.is_some() || new.complexity.is_some() {
        let weaker = check("complexity", keys::COMPLEXITY, before.complexity().as_ref(), after.complexity().as_ref());
        findings.extend(placed(weaker, new.complexity.as_ref().map(|check| &check.place)));
    }
    findings.extend(measures_of_change(before, after));
    findings
}

/// A task that declares none of its own has the project's.
fn measures_of_change(before: &Gate, after: &Gate) -> Vec<Finding> {
    let (old, new) = (before.checks, after.checks);
    let (old_project, new_project) = (&before.config.checks, &after.config.checks);
    let mut findings = Vec::new();
    if old.changed_coverage.is_some() || new.changed_coverage.is_some() {
        let was = old.changed_coverage.as_ref().or(old_project.changed_coverage.as_ref());
        let is = new.changed_coverage.as_ref().or(new_project.changed_coverage.as_ref());
        let weaker = check("changed_coverage", keys::CHANGED_COVERAGE, was, is);
        findings.extend(placed(weaker, new.changed_coverage.as_ref().map(|check| &check.place)));
    }
    if old.mutation.is_some() || new.mutation.is_some() {
        let implied = (before.config.level == Level::Full).then(MutationCheck::default);
        let was = old.mutation.as_ref().or(old_project.mutation.as_ref()).or(implied.as_ref());
        let is = new.mutation.as_ref().or(new_project.mutation.as_ref());
        let weaker = check("mutation", keys::MUTATION, was, is);
        findings.extend(placed(weaker, new.mutation.as_ref().map(|check| &check.place)));
    }
    findings
}

fn check<T>(name: &str, keys: &[Key<T>], old: Option<&T>, new: Option<&T>) -> Vec<Finding> {
    let Some(old) = old else { return Vec::new() };
    let Some(new) = new else { return vec![removed(name)] };
    let of_check =
        |(_, finding): (_, Finding)| Finding { message: format!("`{name}` check's {}", finding.message), ..finding };
    weakened(keys, old, new).into_iter().map(of_check).collect()
}

fn coverage(before: &Gate, after: &Gate) -> Vec<Finding> {
    let (old, new) = (before.coverage(), after.coverage());
    let mut findings = check("coverage", keys::COVERAGE, old.as_ref(), new.as_ref());
    if old.zip(new).is_some_and(|(old, new)| old.command.is_none() && new.command.is_some()) {
        findings.push(Finding::new(Rule::ChangedReport, "`coverage` check is now judged by a command of its own"));
    }
    findings
}

fn placed(findings: Vec<Finding>, place: Option<&Place>) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| place.into_iter().fold(finding, Finding::at))
}

fn removed(name: &str) -> Finding {
    Finding::new(Rule::RemovedCheck, format!("`{name}` check was removed"))
}

fn runs_more_tests(old: &CommandCheck, new: &CommandCheck, root: &Path) -> bool {
    let (was, is) = (&old.command, &new.command);
    let exists = |path: &str| root.join(&is.cwd).join(path).exists();
    old.kind == CheckKind::Tests
        && (&was.cwd, &was.env) == (&is.cwd, &is.env)
        && crate::lang::tools::runs_more_tests(&was.line, &is.line, &exists)
}

fn is_same_command(old: &CommandCheck, new: &CommandCheck) -> bool {
    let (old, new) = (&old.command, &new.command);
    (&old.cwd, &old.env) == (&new.cwd, &new.env) && old.evenly_spaced() == new.evenly_spaced()
}

/// The limits of a new task that are looser than the project's.
pub fn looser_than_project(checks: &Checks, config: &Config) -> Vec<Finding> {
    let project = &config.checks;
    let least = config.coverage_threshold.or(project.coverage.as_ref().map(|check| check.min));
    let most = config.complexity_max.or(project.complexity.as_ref().and_then(|check| check.max_cyclomatic));
    let looser = |what: &str, own: String, usual: String, place| {
        Finding::new(Rule::LooseNewTask, format!("{what} is {own}, where the project's is {usual}")).at(place)
    };
    let coverage = checks.coverage.as_ref().zip(least).filter(|(check, least)| check.min < *least);
    let coverage = coverage
        .map(|(check, least)| looser("coverage minimum", check.min.to_string(), least.to_string(), &check.place));
    let complexity = checks.complexity.as_ref().zip(most).and_then(|(check, most)| {
        let own = check.max_cyclomatic.filter(|own| *own > most)?;
        Some(looser("`max_cyclomatic`", own.to_string(), most.to_string(), &check.place))
    });
    coverage.into_iter().chain(complexity).collect()
}
