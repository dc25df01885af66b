//! Puts the checks of a task together into its result.

use std::collections::HashMap;

use super::attribution::RunCheck;
use super::requirements::{self, Known};
use super::strength::{self, Changes, Terms};
use super::suspects::Suspects;
use super::{command, complexity, coverage, debt, dependencies, drift, files, lint, stubs};
use crate::change::Change;
use crate::model::{
    CheckKind, CheckOutcome, CheckResult, Depth, Evidence, Grade, Outcome, Strength, Task, TaskFiles, TaskVerdict,
};
use crate::plan::{Planned, Step};

/// Hundreds of tasks may share one command, and each would repeat all that it found.
const OWN_DIAGNOSTICS: usize = 100;

pub struct Judge<'a> {
    evidence: &'a Evidence,
    /// Those of the run, from which each task's follow.
    terms: Terms<'a>,
    changes: Option<Changes<'a>>,
    project_tests: Option<Step<'a>>,
    /// The checks of the run that tasks depend on.
    pub shared: Vec<RunCheck>,
}

/// A selected task, and what surrounds it.
pub struct Subject<'a> {
    pub task: &'a Task,
    pub planned: &'a Planned<'a>,
    pub files: &'a TaskFiles,
    pub requirements: &'a Known<'a>,
    pub siblings: &'a HashMap<&'a str, &'a Task>,
    pub change: Option<&'a Change>,
}

impl<'a> Judge<'a> {
    /// Judges the project's checks. `tasks` are the selected ones.
    pub fn new(
        project: &Planned<'a>,
        tasks: &[&Task],
        evidence: &'a Evidence,
        terms: Terms<'a>,
        changes: Option<Changes<'a>>,
    ) -> Self {
        let suspects = Suspects { tasks, evidence, change: changes.as_ref().map(|changes| changes.change) };
        let debt = evidence.debt.as_ref();
        let commands = project.commands.iter().map(|step| {
            let observation = &evidence.observations[step.job];
            let check = lint::with_diagnostics(command::check(*step, observation), observation, usize::MAX);
            RunCheck::of_command(debt::excuse_command(check, debt), observation, &suspects)
        });
        let coverage = project.coverage.iter().filter_map(|planned| coverage::check(planned, None, evidence));
        let complexity =
            project.complexity.iter().map(|check| complexity::check(check, &evidence.project_sources, evidence));
        let shared =
            commands.chain(coverage.chain(complexity).map(|result| RunCheck::new(result, &suspects))).collect();
        Self { evidence, terms, changes, project_tests: project.tests(), shared }
    }

    /// The checks of the changed lines that no task owns.
    pub fn unowned_lines(&self) -> Vec<CheckResult> {
        let Some(strength) = self.evidence.strengths.of_run() else { return Vec::new() };
        let mut checks = strength::checks(Some(strength), None, &self.terms);
        checks.extend(stubs::check(&[], Some(&strength.code), self.evidence, false));
        checks
    }

    pub fn task(&self, subject: &Subject) -> TaskVerdict {
        let task = subject.task;
        let is_untouched = self.changes.as_ref().is_some_and(|changes| changes.pass_over(task));
        let strength = self.evidence.strengths.of(task).filter(|_| !is_untouched);
        let tests = subject.planned.tests().or(self.project_tests);
        let terms = self.terms.of_task(task, subject.change, tests.is_none_or(|step| step.check.must_pass));
        let mut checks = self.own_checks(subject, strength, &terms);
        let shared = if task.rules.depth == Depth::Everything { &self.shared[..] } else { &[] };
        let checked = checks.iter().any(|check| is_evidence(check, task)) || shared.iter().any(|check| check.verifies);
        let backed = checks.iter().chain(shared.iter().map(|check| &check.result)).any(|check| check.run.is_some());
        if task.rules.needs_command && checked && !backed {
            checks.push(command::no_command());
        }
        checks.extend(shared.iter().map(|check| check.on_task(task, &subject.files.all)));
        let result = match self.conclude(&checks, checked) {
            Ok(result) => result,
            Err(reason) => return TaskVerdict { checks, ..TaskVerdict::skipped(task, reason) },
        };
        let mut commands =
            checks.iter().chain(shared.iter().map(|check| &check.result)).filter(|check| check.run.is_some());
        let commands_passed = backed && !commands.any(|check| check.blocks() && check.kind != CheckKind::Proof);
        let grade = if is_untouched { Grade::None } else { strength::grade(strength, &terms, commands_passed) };
        let (tests, test_count) = strength.and_then(|strength| strength::task_tests(strength, self.evidence)).unzip();
        let owned = strength.filter(|_| terms.has_base);
        TaskVerdict {
            result,
            evidence: Some(grade),
            shared: owned.is_some() && subject.change.is_some_and(|change| change.of(task).is_shared),
            sources: owned.into_iter().flat_map(|strength| strength.code.files.keys().cloned()).collect(),
            tests: tests.unwrap_or_default(),
            test_count,
            linked_tests: self.evidence.links.get(&task.key()).map(|links| links.tests.clone()).unwrap_or_default(),
            reason: None,
            checks,
            ..TaskVerdict::skipped(task, String::new())
        }
    }

    fn own_checks(&self, subject: &Subject, strength: Option<&Strength>, terms: &Terms) -> Vec<CheckResult> {
        let Subject { task, planned, files, .. } = *subject;
        let (evidence, full) = (self.evidence, terms.is_full());
        let mut checks = Vec::from_iter(files::check(task, files, full, subject.change));
        let of_tests = evidence.links.get(&task.key()).map_or(&[][..], |links| &links.findings);
        checks.extend(requirements::check(task, subject.requirements, of_tests));
        if task.rules.depth != Depth::Everything {
            return checks;
        }
        checks.extend(drift::check(task, subject.change));
        checks.extend(planned.commands.iter().map(|step| self.own_command(*step)));
        let has_files = task.declared_files().next().is_some() || !files.sources.is_empty();
        let sources = has_files.then_some(&*files.sources);
        checks.extend(planned.coverage.iter().filter_map(|planned| coverage::check(planned, sources, evidence)));
        checks.extend(planned.complexity.iter().map(|check| complexity::check(check, &files.sources, evidence)));
        let owned = strength.filter(|_| terms.is_liable).map(|strength| &*strength.code);
        checks.extend(stubs::check(&files.sources, owned, evidence, full));
        let no_change = self.changes.as_ref().and_then(|changes| changes.findings(task, strength, full));
        checks.extend(strength::checks(strength, no_change, terms));
        checks.extend(dependencies::check(task, subject.siblings));
        checks
    }

    fn own_command(&self, step: Step) -> CheckResult {
        let observation = &self.evidence.observations[step.job];
        let check = lint::with_diagnostics(command::check(step, observation), observation, OWN_DIAGNOSTICS);
        debt::refuse_own_command(check, self.evidence.debt.as_ref())
    }

    /// The result, or else why the task is skipped.
    fn conclude(&self, checks: &[CheckResult], checked: bool) -> Result<Outcome, String> {
        // While the project does not build, every command fails, whoever broke it.
        let unbuilt = self.shared.iter().any(|check| check.result.kind == CheckKind::Types && check.result.blocks());
        if checks.iter().any(|check| check.blocks() && !(unbuilt && check.run.is_some())) {
            return Ok(Outcome::Fail);
        }
        if let Some(failed) = self.shared.iter().find(|check| check.result.blocks()) {
            return Err(format!("held: the run's {} check failed", failed.result.name));
        }
        let never_ran = |check: &CheckResult| check.result == CheckOutcome::Skipped && check.required;
        let cancelled = |check: &CheckResult| check.result == CheckOutcome::Skipped && check.run.is_some();
        if checks.iter().any(|check| never_ran(check) || cancelled(check)) {
            return Err("not run: --fail-fast stopped the run".to_owned());
        }
        if !checked {
            return Err(TaskVerdict::NOTHING_TO_CHECK.to_owned());
        }
        Ok(if checks.iter().all(|check| check.findings.is_empty()) { Outcome::Pass } else { Outcome::PassWithIssues })
    }
}

/// Whether a task could pass on this check alone. Nobody asked for the others, so they only find faults.
fn is_evidence(check: &CheckResult, task: &Task) -> bool {
    match check.kind {
        CheckKind::Files => task.declared_files().next().is_some() || task.rules.needs_command,
        CheckKind::Stubs | CheckKind::Dependencies | CheckKind::Proof | CheckKind::Change => false,
        CheckKind::ChangedCoverage | CheckKind::Mutation => false,
        _ => true,
    }
}
