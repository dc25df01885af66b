//! What the records are worth today, and what that means for each requirement.

use std::collections::HashSet;

use super::Project;
use super::links::Catalogue;
use crate::error::Result;
use crate::model::trace::{Trace, TraceStatus};
use crate::model::{LinkedTest, Spec, Task, TaskFiles, TaskVerdict, Verdict};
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

/// The `trace` command. It goes by the records, and runs nothing.
pub fn trace(project: &Project, spec: Option<&str>, all: bool) -> Result<Vec<Trace>> {
    let sources = if all && spec.is_none() { None } else { project.pointed_at(spec)? };
    let specs = sources.map_or_else(|| project.load_all(), |sources| project.load(sources)).valid()?.specs;
    Ok(trace_specs(project, &specs, specs.iter().map(|spec| Traced::new(spec, Vec::new())).collect()))
}

/// By the run's verdicts, and by the records for the tasks that it did not take.
pub fn after_run(project: &Project, specs: &[Spec], verdict: &Verdict) -> Vec<Trace> {
    let concerned = specs.iter().zip(&verdict.specs).filter(|(spec, judged)| {
        !spec.requirements.is_empty() && judged.tasks.iter().any(|task| !task.checks.is_empty())
    });
    trace_specs(project, specs, concerned.map(|(spec, judged)| Traced::judged(spec, &judged.tasks)).collect())
}

/// A spec, and what is known of its tasks that their records do not say.
pub(super) struct Traced<'a> {
    spec: &'a Spec,
    /// By a task's position. A task without one goes by its record.
    statuses: Vec<Option<TraceStatus>>,
    tests: Vec<&'a LinkedTest>,
}

impl<'a> Traced<'a> {
    pub(super) fn new(spec: &'a Spec, statuses: Vec<Option<TraceStatus>>) -> Self {
        Self { spec, statuses, tests: Vec::new() }
    }

    fn judged(spec: &'a Spec, verdicts: &'a [TaskVerdict]) -> Self {
        let tests = verdicts.iter().flat_map(|verdict| &verdict.linked_tests).collect();
        Self { spec, statuses: verdicts.iter().map(TraceStatus::judged).collect(), tests }
    }
}

pub(super) fn trace_specs(project: &Project, loaded: &[Spec], traced: Vec<Traced>) -> Vec<Trace> {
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
    let mut tests: Vec<(&LinkedTest, bool)> = traced.tests.iter().map(|test| (*test, true)).collect();
    let recorded_tests = |at: usize| spec.tasks[at].state.record.ours().map_or(&[][..], |record| &record.linked_tests);
    let is_linked =
        |at: &usize| spec.tasks[*at].requirement_links().next().is_some() || !recorded_tests(*at).is_empty();
    let unjudged: Vec<usize> = (0..spec.tasks.len()).filter(|at| judged(*at).is_none()).filter(is_linked).collect();
    if !unjudged.is_empty() {
        let tasks: Vec<&Task> = unjudged.iter().map(|at| &spec.tasks[*at]).collect();
        for (at, today) in unjudged.into_iter().zip(project.today(loaded, &tasks)) {
            statuses[at] = TraceStatus::recorded(&spec.tasks[at], today.stale);
            tests.extend(recorded_tests(at).iter().map(|test| (test, !today.stale)));
        }
    }
    Trace::new(spec, &statuses, &catalogue.tests_of(spec, &tests))
}
