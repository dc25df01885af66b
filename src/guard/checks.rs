//! The checks of one task, or of the project, before and after.

use super::settings::went;
use super::{failure, replaced};
use crate::config::Config;
use crate::model::pattern::Pattern;
use crate::model::{Checks, CommandCheck, ComplexityCheck, Finding, Percent, Place, Rule};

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

    /// The minimum, and whether it must be met.
    fn coverage(&self) -> Option<(Percent, bool)> {
        let tests = self.checks.tests().or(self.config.checks.tests()).filter(|_| self.is_task);
        let implied = self.config.coverage_threshold.zip(tests.map(|tests| tests.must_pass));
        self.checks.coverage.as_ref().map(|check| (check.min, check.must_pass)).or(implied)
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
        let is_same = |new: &&CommandCheck| is_same_command(old, new) && (new.is_main_tests() || !old.is_main_tests());
        let named = self.checks.all_commands().find(|new| new.name == old.name);
        let moved = self.checks.all_commands().chain(self.config.checks.all_commands()).find(is_same);
        named.filter(is_same).or(moved).or(named)
    }
}

/// Each message reads on from an owner's name. A finding about what is gone has no place.
pub fn compare(before: &Gate, after: &Gate) -> Vec<Finding> {
    let mut findings = Vec::new();
    for old in before.checks.all_commands() {
        match after.successor(old) {
            Some(new) => findings.extend(command(old, new).into_iter().flatten().map(|it| it.at(&new.place))),
            None => findings.push(removed(&old.name).with_detail(replaced(&old.command.to_shell(), ""))),
        }
    }
    // Defaults that no block overrides are the settings' matter.
    if before.checks.coverage.is_some() || after.checks.coverage.is_some() {
        findings.extend(placed(coverage(before, after), after.checks.coverage.as_ref().map(|check| &check.place)));
    } else if before.coverage().zip(after.coverage()).is_some_and(|(old, new)| old.1 && !new.1) && findings.is_empty() {
        findings.extend(after.checks.tests().map(|tests| made_optional("coverage").at(&tests.place)));
    }
    if before.checks.complexity.is_some() || after.checks.complexity.is_some() {
        findings.extend(placed(complexity(before, after), after.checks.complexity.as_ref().map(|check| &check.place)));
    }
    findings
}

fn placed(findings: Vec<Finding>, place: Option<&Place>) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| place.into_iter().fold(finding, Finding::at))
}

fn removed(name: &str) -> Finding {
    Finding::new(Rule::RemovedCheck, format!("`{name}` check was removed"))
}

fn made_optional(name: &str) -> Finding {
    Finding::new(Rule::OptionalCheck, format!("`{name}` check no longer has to pass"))
}

fn is_same_command(old: &CommandCheck, new: &CommandCheck) -> bool {
    let words = |line: &str| -> Vec<Vec<String>> {
        line.trim().lines().map(|line| line.split_whitespace().map(str::to_owned).collect()).collect()
    };
    let (old, new) = (&old.command, &new.command);
    (&old.cwd, &old.env) == (&new.cwd, &new.env) && words(&old.line) == words(&new.line)
}

fn command(old: &CommandCheck, new: &CommandCheck) -> [Option<Finding>; 5] {
    let name = &old.name;
    let part = match () {
        () if old.command.cwd != new.command.cwd => "folder",
        () if old.command.env != new.command.env => "environment",
        () => "command",
    };
    let other_report =
        new.coverage_report != old.coverage_report || (old.test_report.is_some() && new.test_report != old.test_report);
    let watches_less = new
        .inputs
        .as_ref()
        .is_some_and(|new| old.inputs.as_ref().is_none_or(|old| old.iter().any(|input| !is_among(input, new))));
    [
        (!is_same_command(old, new)).then(|| {
            Finding::new(Rule::ChangedCommand, format!("`{name}` check has another {part}"))
                .with_detail(replaced(&old.command.to_shell(), &new.command.to_shell()))
        }),
        (old.must_pass && !new.must_pass).then(|| made_optional(name)),
        (new.retries > old.retries).then(|| {
            Finding::new(
                Rule::LooserThreshold,
                format!("`{name}` retries {}", went(Some(old.retries), Some(new.retries))),
            )
        }),
        other_report.then(|| changed_report(name)),
        watches_less.then(|| {
            Finding::new(
                Rule::FewerInputs,
                format!("`{name}` check has fewer `inputs`, so its cached pass lasts longer"),
            )
        }),
    ]
}

fn changed_report(name: &str) -> Finding {
    Finding::new(Rule::ChangedReport, format!("`{name}` check is judged by another report"))
}

fn is_among(path: &str, patterns: &[String]) -> bool {
    patterns.iter().any(|pattern| pattern == path || Pattern::new(pattern).matches(path))
}

fn coverage(before: &Gate, after: &Gate) -> Vec<Finding> {
    let Some((old_min, was_required)) = before.coverage() else { return Vec::new() };
    let Some((min, is_required)) = after.coverage() else { return vec![removed("coverage")] };
    let report = |gate: &Gate| gate.checks.coverage.as_ref().and_then(|check| check.report.clone());
    let has_command = |gate: &Gate| gate.checks.coverage.as_ref().is_some_and(|check| check.command.is_some());
    let other_source = report(before) != report(after) || (has_command(after) && !has_command(before));
    let findings = [
        (min < old_min).then(|| {
            Finding::new(Rule::LooserThreshold, format!("coverage minimum {}", went(Some(old_min), Some(min))))
        }),
        (was_required && !is_required).then(|| made_optional("coverage")),
        other_source.then(|| changed_report("coverage")),
    ];
    findings.into_iter().flatten().collect()
}

fn complexity(before: &Gate, after: &Gate) -> Vec<Finding> {
    let Some(old) = before.complexity() else { return Vec::new() };
    let Some(new) = after.complexity() else { return vec![removed("complexity")] };
    let limits = [
        ("max_cyclomatic", old.max_cyclomatic, new.max_cyclomatic),
        ("max_lines_per_function", old.max_lines, new.max_lines),
    ];
    let raised = limits.into_iter().filter(|(_, old, new)| is_raised(*old, *new));
    let raised =
        raised.map(|(key, old, new)| Finding::new(Rule::LooserThreshold, format!("`{key}` {}", went(old, new))));
    let excluded = new.exclude.iter().filter(|glob| !is_among(glob, &old.exclude));
    let excluded =
        excluded.map(|glob| Finding::new(Rule::NewExclude, format!("`complexity` check now excludes {glob}")));
    raised.chain(excluded).chain((old.must_pass && !new.must_pass).then(|| made_optional("complexity"))).collect()
}

/// No limit is the highest of all.
pub fn is_raised(before: Option<u32>, after: Option<u32>) -> bool {
    after.unwrap_or(u32::MAX) > before.unwrap_or(u32::MAX)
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
