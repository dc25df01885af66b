//! Has every task judged, and sums the run up.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use super::session::{Session, Work};
use crate::checks::{self, Judge, Known, Subject};
use crate::config::Level;
use crate::model::words::{count, last_lines};
use crate::model::{
    CheckKind, CheckResult, Conclusion, Evidence, Outcome, Spec, SpecVerdict, Task, TaskVerdict, Verdict, look_here,
};

pub fn judge(session: &Session, work: &Work, evidence: &Evidence) -> Verdict {
    let full = session.project.config.level == Level::Full;
    let mut judge = Judge::new(&work.plan.project, evidence, session.change.as_ref(), full);
    let mut verdict = Verdict::empty(Conclusion::NothingVerified);
    if let Some((guard, approvals)) = super::guard::run(session, work) {
        judge.shared.push(guard);
        verdict.approvals = approvals;
    }
    let change = session.change.as_ref();
    verdict.base = change.map(|change| change.base.shown());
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
        verdict.specs.push(judged);
    }
    verdict.checks = judge.shared.into_iter().map(|check| check.result).collect();
    verdict.checks.extend(unaddressed.map(|findings| CheckResult::from_findings(CheckKind::Requirements, findings)));
    verdict.checks.extend(scope(session, work));
    verdict.summary.commands_run = evidence.observations.iter().filter(|observation| observation.ran()).count();
    verdict.summary.commands_run += evidence.proof_runs;
    verdict.summary.commands_cached = evidence.observations.iter().filter(|observation| observation.cached).count();
    verdict.look_here = look_here(&verdict.checks, &verdict.specs);
    shorten_repeated_output(&mut verdict);
    verdict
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

fn scope(session: &Session, work: &Work) -> Option<CheckResult> {
    let change = session.change.as_ref().filter(|_| session.project.config.enabled)?;
    let tasks: Vec<&Task> = work.tasks.iter().map(|(_, task)| *task).collect();
    Some(checks::scope(&change.strays(&tasks)))
}

/// Keeps the report's size in step with the number of commands, not of the tasks that share them.
fn shorten_repeated_output(verdict: &mut Verdict) {
    let mut endings: HashMap<usize, Arc<str>> = HashMap::new();
    let of_tasks = verdict.specs.iter_mut().flat_map(|spec| &mut spec.tasks).flat_map(|task| &mut task.checks);
    for run in verdict.checks.iter_mut().chain(of_tasks).filter_map(|check| check.run.as_mut()) {
        match endings.get(&run.job) {
            Some(ending) => run.output = ending.clone(),
            None => drop(endings.insert(run.job, last_lines(&run.output, 20, 1500).into())),
        }
    }
}

pub fn summarize(session: &Session, verdict: &mut Verdict) {
    let having = |test: fn(&TaskVerdict) -> bool| verdict.tasks().filter(|task| test(task)).count();
    let (passed, failed) = (having(|task| task.result.passed()), having(|task| task.result == Outcome::Fail));
    let (skipped, waiting) = (having(|task| task.result == Outcome::Skipped), having(|task| task.awaiting_review));
    let summary = &mut verdict.summary;
    (summary.passed, summary.failed, summary.skipped, summary.awaiting_review) = (passed, failed, skipped, waiting);
    verdict.conclusion = match () {
        () if !verdict.errors.is_empty() => Conclusion::Error,
        () if failed > 0 || verdict.checks.iter().any(CheckResult::blocks) => Conclusion::Failed,
        () if waiting > 0 => Conclusion::AwaitingReview,
        () if passed > 0 || affects_no_task(session, verdict) => Conclusion::Passed,
        () => Conclusion::NothingVerified,
    };
    if verdict.conclusion == Conclusion::NothingVerified {
        verdict.reason = Some(why_nothing(session, verdict));
    }
    verdict.passed = match verdict.conclusion {
        Conclusion::NothingVerified => session.options.allow_empty,
        other => matches!(other, Conclusion::Passed | Conclusion::AwaitingReview),
    };
    verdict.warnings.splice(..0, session.loaded.warnings.iter().cloned());
}

/// With `--since`, a change that concerns no task passes, but one whose tasks nothing checks does not.
fn affects_no_task(session: &Session, verdict: &Verdict) -> bool {
    let config = &session.project.config;
    let has_gate = config.enabled && (!verdict.specs.is_empty() || !config.checks.is_empty());
    session.change.is_some() && has_gate && !verdict.tasks().any(TaskVerdict::lacks_checks)
}

fn why_nothing(session: &Session, verdict: &Verdict) -> String {
    let project = &session.project;
    if !project.config.enabled {
        return project.config.why_off();
    }
    if project.sources.is_empty() && verdict.specs.is_empty() {
        return project.why_no_specs();
    }
    if verdict.specs.is_empty() {
        let specs = count(project.sources.len(), "spec");
        return format!(
            "none of the {specs} has a verification block: name one, pass --all, or run `autospec verify generate --all`"
        );
    }
    let mut reasons: BTreeMap<&str, usize> = BTreeMap::new();
    verdict
        .tasks()
        .filter_map(|task| task.reason.as_deref())
        .for_each(|reason| *reasons.entry(reason).or_default() += 1);
    let listed: Vec<String> =
        reasons.iter().take(4).map(|(reason, tasks)| format!("{} ({reason})", count(*tasks, "task"))).collect();
    let skipped =
        if listed.is_empty() { "the list has no task".to_owned() } else { format!("skipped {}", listed.join(", ")) };
    format!(
        "{skipped}. Mark a task done or name it with --task; `autospec verify generate` adds the blocks that are missing"
    )
}
