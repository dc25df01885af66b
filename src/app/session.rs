//! All that a run knows before any command starts. Invalid input ends it here.

use std::path::PathBuf;

use super::since::Earlier;
use super::strength::{self, Shares};
use super::{Loaded, Project};
use crate::change::Change;
use crate::config::Level;
use crate::error::{Error, Result};
use crate::model::words::nearest;
use crate::model::{Drift, Problem, Spec, Task, TaskFiles};
use crate::plan::{self, Choice, Plan, Selection, names_task};
use crate::workspace::Resolver;

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub spec: Option<String>,
    /// Ids, each perhaps as `SPEC/ID`.
    pub tasks: Vec<String>,
    pub all: bool,
    pub recheck: bool,
    pub level: Option<Level>,
    pub since: Option<String>,
    /// Since the default branch.
    pub changed: bool,
    pub no_write: bool,
    pub allow_empty: bool,
    pub jobs: Option<usize>,
    pub fail_fast: bool,
    /// `None` is on, unless `CI` is set.
    pub cache: Option<bool>,
    /// Also work out how each requirement stands, which reads the files of tasks that were not selected.
    pub traces: bool,
    /// Also gather what `--html` shows.
    pub page: bool,
    /// Someone is looking at the card, so its details are kept whatever the result.
    pub for_card: bool,
    pub accept_drift: Vec<String>,
    /// The reason for which the guard's findings are only minor issues.
    pub accept_guard: Option<String>,
    pub from_evidence: Vec<PathBuf>,
}

pub struct Session<'a> {
    pub options: &'a Options,
    pub project: Project,
    pub loaded: Loaded,
    /// With `--since` or `--changed`.
    pub change: Option<Change>,
    pub selection: Selection,
}

/// The selected tasks in order, with their files as the run finds them, and the plan for them.
pub struct Work<'a> {
    pub tasks: Vec<(&'a Spec, &'a Task)>,
    pub files: Vec<TaskFiles>,
    pub plan: Plan<'a>,
    pub shares: Shares<'a>,
}

impl<'a> Session<'a> {
    pub fn open(options: &'a Options) -> Result<Self> {
        let mut project = Project::open(options.level)?;
        let earlier = Earlier::read(&project, options)?;
        if let Some(earlier) = &earlier {
            earlier.hold_to(&mut project, options.accept_guard.is_some());
        }
        let mut loaded = load(&project, options)?;
        for name in options.tasks.iter().chain(&options.accept_drift) {
            find_tasks(&loaded.specs, name)?;
        }
        for name in &options.accept_drift {
            for (spec, task) in find_tasks(&loaded.specs, name)? {
                let task = &mut loaded.specs[spec].tasks[task];
                task.drift = task.drift.take().and(Some(Drift::Unchanged));
            }
        }
        let change = earlier.map(|earlier| earlier.into_change(&project, &mut loaded, options));
        let choice = Choice {
            tasks: &options.tasks,
            also: &options.accept_drift,
            recheck: options.recheck,
            change: change.as_ref(),
        };
        let selection = plan::select(&project.config, &loaded.specs, &choice);
        Ok(Self { options, project, loaded, change, selection })
    }

    pub fn work(&self) -> Result<Work<'_>> {
        let chosen = self.loaded.specs.iter().zip(&self.selection).flat_map(|(spec, selection)| {
            spec.tasks.iter().zip(selection).filter(|(_, selected)| selected.is_ok()).map(move |(task, _)| (spec, task))
        });
        let tasks: Vec<(&Spec, &Task)> = chosen.collect();
        let mut resolver = Resolver::new(&self.project.root);
        let files: Vec<TaskFiles> = tasks.iter().map(|(_, task)| resolver.task_files(task)).collect();
        let config = &self.project.config;
        if !config.enabled || (tasks.is_empty() && self.change.is_none()) {
            return Ok(Work { tasks, files, plan: Plan::default(), shares: Shares::default() });
        }
        let selected: Vec<&Task> = tasks.iter().map(|(_, task)| *task).collect();
        let mut plan = plan::plan(config, &selected, &files).map_err(Error::Invalid)?;
        let shares = strength::divide(self, &selected, &files, &mut plan);
        Ok(Work { tasks, files, plan, shares })
    }

    pub fn writes(&self) -> bool {
        self.project.config.enabled && !self.options.no_write
    }
}

fn load(project: &Project, options: &Options) -> Result<Loaded> {
    let argument = options.spec.as_deref();
    let named: Vec<&String> = options.tasks.iter().chain(&options.accept_drift).collect();
    let every_spec = options.all || options.since.is_some() || options.changed;
    if named.is_empty() || every_spec {
        return project.load_chosen(argument, every_spec);
    }
    // A named task says which spec is meant when nothing else does.
    let qualified = argument.is_none() && named.iter().any(|name| name.contains('/'));
    if let Some(sources) = project.pointed_at(argument)?.filter(|_| !qualified) {
        return project.load(sources).valid();
    }
    let mut loaded = project.load_all().valid()?;
    for name in &named {
        find_tasks(&loaded.specs, name)?;
    }
    loaded.retain(|spec| spec.tasks.iter().any(|task| named.iter().any(|name| names_task(name, spec, task))));
    Ok(loaded)
}

/// The positions of spec and task for each task of that name. There is at least one.
pub fn find_tasks(specs: &[Spec], name: &str) -> Result<Vec<(usize, usize)>> {
    let found: Vec<_> = specs
        .iter()
        .enumerate()
        .filter_map(|(at, spec)| Some((at, spec.tasks.iter().position(|task| names_task(name, spec, task))?)))
        .collect();
    if !found.is_empty() {
        return Ok(found);
    }
    let help = match nearest(name, specs.iter().flat_map(|spec| &spec.tasks).map(|task| &*task.id)) {
        Some(near) => format!("did you mean `{near}`?"),
        None => "give its id as the task file spells it, or as SPEC/ID".to_owned(),
    };
    let place = if let [only] = specs { format!(" in {}", only.file) } else { String::new() };
    Err(Error::NotFound(Problem::error(format!("there is no task `{name}`{place}"), help)))
}
