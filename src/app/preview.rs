//! `--dry-run`: the plan, in the shape of a verdict in which nothing ran.

use super::conclude::spec_verdict;
use super::session::{Options, Session};
use super::strength::Share;
use crate::checks::{Known, command_check};
use crate::error::Result;
use crate::model::{CheckKind, CheckOutcome, CheckResult, Conclusion, Observation, Problem, TaskVerdict, Verdict};
use crate::plan::{CoverageSource, Planned};

pub fn preview(options: &Options) -> Result<Verdict> {
    let session = Session::open(options)?;
    let work = session.work()?;
    let mut verdict = Verdict::empty(Conclusion::Unjudged);
    verdict.base = session.change.as_ref().map(|change| change.base.shown());
    verdict.warnings.clone_from(&session.loaded.warnings);
    verdict.checks = planned_checks(&work.plan.project);
    let mut selected = work.plan.tasks.iter().zip(&work.files);
    for (spec, selection) in session.loaded.specs.iter().zip(&session.selection) {
        let (known, mut tasks) = (Known::new(spec), Vec::new());
        for (task, choice) in spec.tasks.iter().zip(selection) {
            let mut listed = TaskVerdict::skipped(task, choice.clone().err().unwrap_or_else(|| "dry run".to_owned()));
            if let Some((planned, files)) = choice.as_ref().ok().and_then(|()| selected.next()) {
                listed.checks.extend(task.paths().next().map(|_| unrun(CheckKind::Files, true, None)));
                listed
                    .checks
                    .extend(task.requirement_links().next().map(|_| unrun(CheckKind::Requirements, true, None)));
                listed.checks.extend(planned_checks(planned));
                listed.checks.extend(work.shares.of(task).into_iter().flat_map(trials));
                listed
                    .checks
                    .extend(verdict.checks.iter().map(|check| check.on_task(CheckOutcome::Skipped, Vec::new())));
                let missing = files
                    .missing
                    .iter()
                    .filter(|missing| missing.declared)
                    .map(|missing| (missing.describe(), &missing.path));
                let unknown = task.requirement_links().filter_map(|link| Some((known.fault(link)?, link)));
                let warning = |(message, mention): (String, &crate::model::Mention)| {
                    Problem::warning(message, "a run would report this").at(&mention.place)
                };
                verdict.warnings.extend(missing.chain(unknown).map(warning));
            }
            tasks.push(listed);
        }
        verdict.specs.push(spec_verdict(spec, tasks));
    }
    verdict.summary.skipped = verdict.tasks().count();
    if !session.project.config.enabled {
        (verdict.conclusion, verdict.passed) = (Conclusion::NothingVerified, options.allow_empty);
        verdict.reason = Some(session.project.config.why_off());
    }
    Ok(verdict)
}

fn unrun(kind: CheckKind, required: bool, limit: Option<f64>) -> CheckResult {
    CheckResult { required, limit, ..CheckResult::skipped(kind) }
}

/// They run only if the tests pass first.
fn trials(share: &Share) -> Vec<CheckResult> {
    let asked = [(CheckKind::Proof, share.demands.proves), (CheckKind::Mutation, share.demands.mutants.is_some())];
    let planned = asked.into_iter().filter(|(_, is_asked)| *is_asked && !share.steps.is_empty());
    planned.map(|(kind, _)| unrun(kind, true, None)).collect()
}

fn planned_checks(planned: &Planned) -> Vec<CheckResult> {
    let command = |step| command_check(step, &Observation::default());
    let coverage = planned.coverage.iter().map(|coverage| match coverage.source {
        CoverageSource::Own(step) => CheckResult { limit: Some(coverage.min.value()), ..command(step) },
        _ => unrun(CheckKind::Coverage, coverage.must_pass, Some(coverage.min.value())),
    });
    let complexity = planned
        .complexity
        .iter()
        .map(|check| unrun(CheckKind::Complexity, check.must_pass, check.max_cyclomatic.map(f64::from)));
    planned.commands.iter().copied().map(command).chain(coverage).chain(complexity).collect()
}
