//! Has every task judged, and sums the run up.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;
use std::time::Duration;

use super::guard::Guarded;
use super::record::Recorded;
use super::session::{Session, Work};
use crate::checks::strength::{Changes, Terms, line_reports};
use crate::checks::{self, Judge, Known, Subject};
use crate::config::Level;
use crate::model::words::{PROGRAM, count, last_lines};
use crate::model::{
    Approval, CheckKind, CheckResult, Conclusion, Evidence, Outcome, Spec, SpecVerdict, Summary, Task, TaskVerdict,
    Verdict, look_here,
};

/// What the checks found, before anything is written.
pub struct Judgement {
    pub checks: Vec<CheckResult>,
    pub specs: Vec<SpecVerdict>,
    approvals: Vec<Approval>,
}

pub fn judge(session: &Session, work: &Work, evidence: &Evidence, guarded: Option<Guarded>) -> Judgement {
    let (config, change) = (&session.project.config, session.change.as_ref());
    let full = config.level == Level::Full;
    let changes = change.map(|change| {
        Changes::new(change, session.loaded.specs.iter().chain(&change.other_specs).flat_map(|spec| &spec.tasks))
    });
    let terms = Terms::of_run(config, change, session.options.accept_guard.as_deref());
    let tasks: Vec<&Task> = work.tasks.iter().map(|(_, task)| *task).collect();
    let mut judge = Judge::new(&work.plan.project, &tasks, evidence, terms, changes);
    let (guard, approvals) = guarded.map(|guarded| (guarded.check, guarded.approvals)).unzip();
    judge.shared.extend(guard);
    let mut specs = Vec::new();
    let mut selected = work.plan.tasks.iter().zip(&evidence.files);
    let mut unaddressed: Option<Vec<_>> = None;
    for (spec, selection) in session.loaded.specs.iter().zip(&session.selection) {
        let requirements = Known::new(spec);
        let siblings: HashMap<&str, &Task> = spec.tasks.iter().map(|task| (&*task.id, task)).collect();
        let tasks =
            spec.tasks.iter().zip(selection).map(|(task, choice)| match choice.as_ref().map(|()| selected.next()) {
                Ok(Some((planned, files))) => judge.task(&Subject {
                    task,
                    planned,
                    files,
                    requirements: &requirements,
                    siblings: &siblings,
                    change,
                }),
                other => TaskVerdict::skipped(task, other.err().cloned().unwrap_or_default()),
            });
        let mut judged = spec_verdict(spec, tasks.collect());
        let concerned = selection.iter().any(Result::is_ok) || requirements_changed(session, spec);
        if let Some(findings) = (full && concerned).then(|| checks::unaddressed(spec)).flatten() {
            judged.passed &= findings.is_empty();
            unaddressed.get_or_insert_default().extend(findings);
        }
        specs.push(judged);
    }
    let of_unowned_lines = judge.unowned_lines();
    let mut checks: Vec<CheckResult> = judge.shared.into_iter().map(|check| check.result).collect();
    checks.extend(of_unowned_lines);
    checks.extend(unaddressed.map(|findings| CheckResult::from_findings(CheckKind::Requirements, findings)));
    checks.extend(scope(session, &tasks));
    shorten_repeated_output(&mut checks, &mut specs);
    Judgement { checks, specs, approvals: approvals.unwrap_or_default() }
}

pub fn spec_verdict(spec: &Spec, tasks: Vec<TaskVerdict>) -> SpecVerdict {
    let any_passed = tasks.iter().any(|task| task.result.passed());
    let held_or_failed = |task: &TaskVerdict| task.result == Outcome::Fail || task.is_held();
    SpecVerdict {
        spec: spec.name.clone(),
        file: spec.file.clone(),
        passed: any_passed && !tasks.iter().any(held_or_failed),
        tasks,
    }
}

fn requirements_changed(session: &Session, spec: &Spec) -> bool {
    session.project.config.enabled
        && session
            .change
            .as_ref()
            .is_some_and(|change| change.has_changed(&session.project.tree.real_path(&spec.requirements_file)))
}

fn scope(session: &Session, tasks: &[&Task]) -> Option<CheckResult> {
    let change = session.change.as_ref().filter(|_| session.project.config.enabled)?;
    Some(checks::scope(&change.strays(tasks)))
}

/// Keeps the report's size in step with the number of commands, not of the tasks that share them.
fn shorten_repeated_output(of_run: &mut [CheckResult], specs: &mut [SpecVerdict]) {
    let mut endings: HashMap<usize, Arc<str>> = HashMap::new();
    let of_tasks = specs.iter_mut().flat_map(|spec| &mut spec.tasks).flat_map(|task| &mut task.checks);
    for run in of_run.iter_mut().chain(of_tasks).filter_map(|check| check.run.as_mut()) {
        match endings.get(&run.job) {
            Some(ending) => run.output = ending.clone(),
            None => drop(endings.insert(run.job, last_lines(&run.output, 20, 1500).into())),
        }
    }
}

/// The one place where a run's verdict is made.
pub fn verdict(
    session: &Session,
    evidence: &Evidence,
    judgement: Judgement,
    mut recorded: Recorded,
    duration: Duration,
) -> Verdict {
    let Judgement { checks, specs, approvals } = judgement;
    let specs: Vec<SpecVerdict> = specs.into_iter().map(|spec| recorded.complete(spec)).collect();
    let summary = summary(&specs, evidence, duration);
    let conclusion = if !recorded.errors.is_empty() {
        Conclusion::Error
    } else if summary.failed > 0 || checks.iter().any(CheckResult::blocks) {
        Conclusion::Failed
    } else if summary.awaiting_review > 0 {
        Conclusion::AwaitingReview
    } else if summary.passed > 0 || affects_no_task(session, &specs) {
        Conclusion::Passed
    } else {
        Conclusion::NothingVerified
    };
    let change = session.change.as_ref();
    Verdict {
        passed: match conclusion {
            Conclusion::NothingVerified => session.options.allow_empty,
            other => matches!(other, Conclusion::Passed | Conclusion::AwaitingReview),
        },
        reason: (conclusion == Conclusion::NothingVerified).then(|| why_nothing(session, &specs)),
        base: change.map(|change| change.base.shown()),
        look_here: look_here(&checks, &specs),
        summary,
        checks,
        specs,
        lines: change.map(|_| line_reports(evidence.strengths.all.iter())).unwrap_or_default(),
        approvals,
        warnings: [&session.loaded.warnings[..], &recorded.warnings].concat(),
        errors: recorded.errors,
        ..Verdict::empty(conclusion)
    }
}

fn tasks(specs: &[SpecVerdict]) -> impl Iterator<Item = &TaskVerdict> {
    specs.iter().flat_map(|spec| &spec.tasks)
}

fn summary(specs: &[SpecVerdict], evidence: &Evidence, duration: Duration) -> Summary {
    let having = |test: fn(&TaskVerdict) -> bool| tasks(specs).filter(|task| test(task)).count();
    Summary {
        passed: having(|task| task.result.passed()),
        failed: having(|task| task.result == Outcome::Fail),
        skipped: having(|task| task.result == Outcome::Skipped),
        awaiting_review: having(|task| task.awaiting_review),
        commands_run: evidence.observations.iter().filter(|seen| seen.ran()).count() + evidence.trial_runs,
        commands_cached: evidence.observations.iter().filter(|seen| seen.cached).count(),
        duration_ms: duration.as_millis() as u64,
    }
}

/// With `--since`, a change that concerns no task passes, but one whose tasks nothing checks does not.
fn affects_no_task(session: &Session, specs: &[SpecVerdict]) -> bool {
    let config = &session.project.config;
    let has_gate = config.enabled && (!specs.is_empty() || !config.checks.is_empty());
    session.change.is_some() && has_gate && !tasks(specs).any(TaskVerdict::lacks_checks)
}

fn why_nothing(session: &Session, specs: &[SpecVerdict]) -> String {
    let project = &session.project;
    if !project.config.enabled {
        return project.config.why_off();
    }
    if project.sources.is_empty() && specs.is_empty() {
        return project.why_no_specs();
    }
    if specs.is_empty() {
        let specs = count(project.sources.len(), "spec");
        return format!(
            "none of the {specs} has a verification block: name one, pass --all, or run `{PROGRAM} generate --all`"
        );
    }
    let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
    tasks(specs).filter_map(|task| task.reason.as_deref()).for_each(|reason| *reasons.entry(reason).or_default() += 1);
    let listed: Vec<String> =
        reasons.iter().take(4).map(|(reason, tasks)| format!("{} ({reason})", count(*tasks, "task"))).collect();
    let skipped =
        if listed.is_empty() { "the list has no task".to_owned() } else { format!("skipped {}", listed.join(", ")) };
    format!("{skipped}. Mark a task done or name it with --task; `{PROGRAM} generate` adds the blocks that are missing")
}
