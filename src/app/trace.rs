//! What the records are worth today, and what that means for each requirement.

use std::collections::HashSet;

use super::Project;
use super::last_run::Latest;
use super::links::Catalogue;
use crate::error::Result;
use crate::model::trace::{Trace, TraceStatus};
use crate::model::{LinkedTest, Outcome, Spec, Task, TaskFiles, TaskVerdict, Verdict};
use crate::workspace::{Fingerprints, Resolver};

pub struct Today {
    pub files: TaskFiles,
    /// Its files have changed since its record was written.
    pub stale: bool,
}

impl Project {
    /// The project's other specs, as far as they can be read.
    pub(super) fn specs_besides(&self, specs: &[Spec]) -> Vec<Spec> {
        let known: HashSet<&String> = specs.iter().map(|spec| &spec.file).collect();
        self.load(self.sources.iter().filter(|source| !known.contains(&source.file)).cloned().collect()).specs
    }

    /// One for each task. `specs` are those that the tasks were loaded with.
    pub fn today(&self, specs: &[Spec], tasks: &[&Task]) -> Vec<Today> {
        let mut resolver = Resolver::new(&self.root);
        let files: Vec<TaskFiles> = tasks.iter().map(|task| resolver.task_files(task)).collect();
        let is_ours =
            |task: &Task| task.state.record.ours().is_some() && task.rules.depth != crate::model::Depth::Nothing;
        let recorded = tasks.iter().zip(&files).filter(|(task, _)| is_ours(task)).map(|(_, files)| files);
        let contents = Fingerprints::read(&self.root, recorded, self.outputs(specs));
        let today = |(task, files): (&&Task, TaskFiles)| Today {
            stale: is_ours(task) && contents.of(task, &files).as_deref() != task.state.record.fingerprint(),
            files,
        };
        tasks.iter().zip(files).map(today).collect()
    }
}

/// The `trace` command. It runs nothing.
pub fn trace(project: &Project, spec: Option<&str>, all: bool) -> Result<Vec<Trace>> {
    let sources = if all && spec.is_none() { None } else { project.pointed_at(spec)? };
    let specs = sources.map_or_else(|| project.load_all(), |sources| project.load(sources)).valid()?.specs;
    Ok(traces(project, &specs))
}

/// By the records. A task whose recorded pass no longer stands lends it to no requirement.
pub(super) fn traces(project: &Project, specs: &[Spec]) -> Vec<Trace> {
    let mut latest = project.latest(specs, |_| true).into_iter();
    let status = |latest: Latest| match latest.result {
        _ if latest.passed() => None,
        Some(Outcome::Fail) if latest.outdated_because.is_none() => Some(TraceStatus::Failing),
        _ => Some(TraceStatus::Unverified),
    };
    let traced =
        specs.iter().map(|spec| Traced::recorded(spec, latest.by_ref().take(spec.tasks.len()).map(status).collect()));
    trace_specs(project, specs, traced.collect())
}

/// By the run's verdicts, and by the records for the tasks that it did not take.
pub fn after_run(project: &Project, specs: &[Spec], verdict: &Verdict) -> Vec<Trace> {
    let concerned = specs.iter().zip(&verdict.specs).filter(|(spec, judged)| {
        !spec.requirements.is_empty() && judged.tasks.iter().any(|task| !task.checks.is_empty())
    });
    trace_specs(project, specs, concerned.map(|(spec, judged)| Traced::judged(spec, &judged.tasks)).collect())
}

/// A spec, and what is known of its tasks that their records do not say.
struct Traced<'a> {
    spec: &'a Spec,
    /// By a task's position. A task without one goes by its record.
    statuses: Vec<Option<TraceStatus>>,
    /// Each with whether its result still stands.
    tests: Vec<(&'a LinkedTest, bool)>,
}

impl<'a> Traced<'a> {
    /// The tasks that have a status are those whose records are outdated.
    fn recorded(spec: &'a Spec, statuses: Vec<Option<TraceStatus>>) -> Self {
        let outdated = spec.tasks.iter().zip(&statuses).filter(|(_, status)| status.is_some());
        let tests = outdated.flat_map(|(task, _)| recorded_tests(task)).map(|test| (test, false)).collect();
        Self { spec, statuses, tests }
    }

    fn judged(spec: &'a Spec, verdicts: &'a [TaskVerdict]) -> Self {
        let tests = verdicts.iter().flat_map(|verdict| &verdict.linked_tests).map(|test| (test, true)).collect();
        Self { spec, statuses: verdicts.iter().map(TraceStatus::judged).collect(), tests }
    }
}

fn trace_specs(project: &Project, loaded: &[Spec], traced: Vec<Traced>) -> Vec<Trace> {
    let has_requirements = traced.iter().any(|it| !it.spec.requirements.is_empty());
    let others = if has_requirements { project.specs_besides(loaded) } else { Vec::new() };
    let all: Vec<&Spec> = loaded.iter().chain(&others).filter(|_| has_requirements).collect();
    let catalogue = Catalogue::read(&project.root, &all);
    traced.iter().map(|traced| trace_one(project, loaded, traced, &catalogue)).collect()
}

fn trace_one(project: &Project, loaded: &[Spec], traced: &Traced, catalogue: &Catalogue) -> Trace {
    let spec = traced.spec;
    let judged = |at: usize| traced.statuses.get(at).copied().flatten();
    let mut statuses: Vec<TraceStatus> =
        (0..spec.tasks.len()).map(|at| judged(at).unwrap_or(TraceStatus::Unverified)).collect();
    let mut tests = traced.tests.clone();
    let is_linked = |at: &usize| {
        spec.tasks[*at].requirement_links().next().is_some() || !recorded_tests(&spec.tasks[*at]).is_empty()
    };
    let unjudged: Vec<usize> = (0..spec.tasks.len()).filter(|at| judged(*at).is_none()).filter(is_linked).collect();
    if !unjudged.is_empty() {
        let tasks: Vec<&Task> = unjudged.iter().map(|at| &spec.tasks[*at]).collect();
        for (at, today) in unjudged.into_iter().zip(project.today(loaded, &tasks)) {
            statuses[at] = TraceStatus::recorded(&spec.tasks[at], today.stale);
            tests.extend(recorded_tests(&spec.tasks[at]).iter().map(|test| (test, !today.stale)));
        }
    }
    Trace::new(spec, &statuses, &catalogue.tests_of(spec, &tests))
}

fn recorded_tests(task: &Task) -> &[LinkedTest] {
    task.state.record.ours().map_or(&[], |record| &record.linked_tests)
}
