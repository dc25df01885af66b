//! Puts the checks of a task together into its result.

use std::collections::HashMap;

use super::attribution::RunCheck;
use super::requirements::{self, Known};
use super::{command, complexity, coverage, debt, files, lint, proof, standing, stubs};
use crate::change::Change;
use crate::model::{CheckKind, CheckOutcome, CheckResult, Depth, Evidence, Outcome, Task, TaskFiles, TaskVerdict};
use crate::plan::{Planned, Step};

/// Hundreds of tasks may share one command, and each would repeat all that it found.
const OWN_DIAGNOSTICS: usize = 100;

pub struct Judge<'a> {
    evidence: &'a Evidence,
    full: bool,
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
    /// Judges the project's checks.
    pub fn new(project: &Planned<'a>, evidence: &'a Evidence, change: Option<&Change>, full: bool) -> Self {
        let debt = evidence.debt.as_ref();
        let commands = project.commands.iter().map(|step| {
            let observation = &evidence.observations[step.job];
            let check = lint::with_diagnostics(command::check(*step, observation), observation, usize::MAX);
            RunCheck::of_command(debt::excuse_command(check, debt), observation, &evidence.files, change)
        });
        let coverage = project.coverage.iter().filter_map(|planned| coverage::check(planned, None, evidence));
        let complexity =
            project.complexity.iter().map(|check| complexity::check(check, &evidence.project_sources, evidence));
        let shared = commands.chain(coverage.chain(complexity).map(|result| RunCheck::new(result, change))).collect();
        Self { evidence, full, project_tests: project.tests(), shared }
    }

    pub fn task(&self, subject: &Subject) -> TaskVerdict {
        let task = subject.task;
        let mut checks = self.own_checks(subject);
        let shared = if task.rules.depth == Depth::Everything { &self.shared[..] } else { &[] };
        let checked = checks.iter().any(|check| is_evidence(check, task)) || shared.iter().any(|check| check.verifies);
        let backed = checks.iter().chain(shared.iter().map(|check| &check.result)).any(|check| check.run.is_some());
        if task.rules.needs_command && checked && !backed {
            checks.push(standing::no_command());
        }
        checks.extend(shared.iter().map(|check| check.on_task(task, &subject.files.all, subject.change)));
        let (result, reason) = match self.conclude(&checks, checked) {
            Ok(result) => (result, None),
            Err(reason) => (Outcome::Skipped, Some(reason)),
        };
        TaskVerdict { result, reason, checks, ..TaskVerdict::skipped(task, String::new()) }
    }

    fn own_checks(&self, subject: &Subject) -> Vec<CheckResult> {
        let Subject { task, planned, files, .. } = *subject;
        let evidence = self.evidence;
        let mut checks = Vec::from_iter(files::check(task, files, self.full, subject.change));
        checks.extend(requirements::check(task, subject.requirements));
        if task.rules.depth != Depth::Everything {
            return checks;
        }
        checks.extend(standing::drift(task, subject.change));
        checks.extend(planned.commands.iter().map(|step| self.own_command(*step)));
        let has_files = task.declared_files().next().is_some() || !files.sources.is_empty();
        let sources = has_files.then_some(&*files.sources);
        checks.extend(planned.coverage.iter().filter_map(|planned| coverage::check(planned, sources, evidence)));
        checks.extend(planned.complexity.iter().map(|check| complexity::check(check, &files.sources, evidence)));
        checks.extend(stubs::check(&files.sources, evidence, self.full));
        let tests = planned.tests().or(self.project_tests);
        checks.extend(evidence.proofs.get(&task.key()).map(|proof| proof::check(task, tests, proof)));
        checks.extend(standing::dependencies(task, subject.siblings));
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
        _ => true,
    }
}
