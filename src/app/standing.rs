//! What the records are worth today, and what that means for each requirement.

use super::Project;
use crate::error::Result;
use crate::model::trace::{Standing, Trace};
use crate::model::{Spec, Task, TaskFiles, Verdict};
use crate::workspace::{Fingerprints, Resolver};

pub struct Today {
    pub files: TaskFiles,
    /// Its files have changed since its record was written.
    pub stale: bool,
}

impl Project {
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
    Ok(specs.iter().map(|spec| trace_spec(project, &specs, spec, |_| None)).collect())
}

/// By the run's verdicts, and by the records for the tasks that it did not take.
pub fn after_run(project: &Project, specs: &[Spec], verdict: &Verdict) -> Vec<Trace> {
    let concerned = specs.iter().zip(&verdict.specs).filter(|(spec, judged)| {
        !spec.requirements.is_empty() && judged.tasks.iter().any(|task| !task.checks.is_empty())
    });
    concerned.map(|(spec, judged)| trace_spec(project, specs, spec, |at| Standing::judged(&judged.tasks[at]))).collect()
}

pub(super) fn trace_spec(
    project: &Project,
    specs: &[Spec],
    spec: &Spec,
    judged: impl Fn(usize) -> Option<Standing>,
) -> Trace {
    let mut standings: Vec<Standing> =
        (0..spec.tasks.len()).map(|at| judged(at).unwrap_or(Standing::Unverified)).collect();
    let linked = spec
        .tasks
        .iter()
        .enumerate()
        .filter(|(at, task)| judged(*at).is_none() && task.requirement_links().next().is_some());
    let (positions, tasks): (Vec<usize>, Vec<&Task>) = linked.unzip();
    if !tasks.is_empty() {
        for (at, today) in positions.into_iter().zip(project.today(specs, &tasks)) {
            standings[at] = Standing::recorded(&spec.tasks[at], today.stale);
        }
    }
    Trace::new(spec, &standings)
}
