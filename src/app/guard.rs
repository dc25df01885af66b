//! Gives the guard the project before and after the change, and says which tasks its findings concern.

use std::borrow::Cow;
use std::collections::{BTreeSet, HashMap};

use super::session::{Session, Work};
use super::strength::Lab;
use crate::checks::RunCheck;
use crate::config::Config;
use crate::guard::{self, Concern, ProjectDiff, Side};
use crate::lang::is_test_file;
use crate::model::pattern::Pattern;
use crate::model::{Approval, CheckKind, CheckOutcome, CheckResult, Finding, Rule, Severity, Task, TaskKey};

/// Both cover every spec, whichever the run is about.
pub struct Guarded {
    pub check: RunCheck,
    /// Those that the change added.
    pub approvals: Vec<Approval>,
}

pub fn run(session: &Session, work: &Work, lab: &Lab) -> Option<Guarded> {
    let change = session.change.as_ref().filter(|_| session.project.config.enabled)?;
    let (project, of_run) = (&session.project, &session.loaded.specs[..]);
    let specs =
        if change.other_specs.is_empty() { Cow::from(of_run) } else { [of_run, &change.other_specs].concat().into() };
    let sides = ProjectDiff {
        root: &project.root,
        base: &change.base.commit,
        before: Side { config: &change.earlier_settings, specs: &change.earlier_specs },
        after: Side { config: &Config::load(&project.tree, None, &mut Vec::new()), specs: &specs },
        files: &change.files,
        work: &change.work,
    };
    let pairs = change.pairs(of_run);
    let mut concerns = guard::inspect(&sides, &pairs);
    let accusations: Vec<&Finding> = concerns.iter().map(|concern| &concern.finding).collect();
    let by_runs = lab.base_tests(&work.compared_steps(session), &pairs, &accusations);
    for (position, warning) in by_runs.cleared {
        concerns[position].finding = warning;
    }
    concerns.extend(by_runs.added.into_iter().map(|finding| Concern { finding, task: None }));
    concerns.sort_by_key(|concern| concern.finding.severity);
    let fails = concerns.iter().any(|concern| concern.finding.severity == Severity::Critical);
    let accepted = session.options.accept_guard.as_ref().filter(|_| fails);
    if accepted.is_some() {
        concerns.iter_mut().for_each(|concern| concern.finding.severity = Severity::Minor);
    }
    let landed = by_task(&concerns, work, change);
    let reason = accepted.map(|reason| Finding::new(Rule::Accepted, format!("accepted: {reason}")));
    let findings = reason.into_iter().chain(concerns.into_iter().map(|concern| concern.finding)).collect();
    let result = if fails { CheckOutcome::Fail } else { CheckOutcome::Pass };
    let check = CheckResult { result, ..CheckResult::new(CheckKind::Guard, accepted.is_none(), findings) };
    let approvals = pairs
        .current
        .iter()
        .flat_map(|((spec, task), earlier)| guard::added_approvals(spec, task, earlier.map(|(_, earlier)| earlier)));
    Some(Guarded { check: RunCheck::of_tasks(check, landed), approvals: approvals.collect() })
}

/// For each selected task, the gravest of the findings about its entry or its files, which may be gone by now.
fn by_task(concerns: &[Concern], work: &Work, change: &crate::change::Change) -> HashMap<TaskKey, Finding> {
    let mut by_task: HashMap<TaskKey, Vec<usize>> = HashMap::new();
    let mut by_file: HashMap<&String, Vec<usize>> = HashMap::new();
    // The task's own check `change` says what is missing of its work.
    for (at, concern) in concerns.iter().enumerate().filter(|(_, it)| it.finding.rule != Rule::UntouchedFiles) {
        match (concern.task, &concern.finding.file) {
            (Some(task), _) => by_task.entry(task.key()).or_default().push(at),
            (None, Some(file)) => by_file.entry(file).or_default().push(at),
            (None, None) => {}
        }
    }
    let files: BTreeSet<String> = by_file.keys().map(|file| (*file).clone()).collect();
    // Tests that no task names are known to be a task's own only when no other is newly done.
    let is_alone = work.tasks.iter().filter(|(_, task)| change.of(task).is_newly_done).count() == 1;
    let of_tests = by_file.iter().filter(|(file, _)| is_alone && is_test_file(file)).flat_map(|(_, found)| found);
    let of_tests: Vec<&usize> = of_tests.filter(|at| !concerns[**at].finding.is_critical()).collect();
    let of_task = |task: &Task| {
        let changed = change.of(task);
        let named = task.paths().flat_map(|path| Pattern::new(&path.text).among(&files).collect::<Vec<_>>());
        let in_files = named.chain(files.intersection(&changed.owned)).map(|file| &by_file[file]);
        let mut positions: BTreeSet<&usize> = by_task.get(&task.key()).into_iter().chain(in_files).flatten().collect();
        positions.extend(of_tests.iter().filter(|_| changed.is_newly_done));
        let first = &concerns[**positions.first()?].finding;
        let more = if positions.len() > 1 { format!(", and {} more", positions.len() - 1) } else { String::new() };
        let place = first.file.as_ref().filter(|file| ***file != *task.place.file).map(|file| format!("{file}: "));
        let message = format!("{}{}{more}", place.unwrap_or_default(), first.message);
        Some((task.key(), Finding::new(Rule::ProjectCheck, message).with_severity(first.severity)))
    };
    work.tasks.iter().filter_map(|(_, task)| of_task(task)).collect()
}
