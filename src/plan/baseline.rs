//! `--since`: the project as it was at the merge base, and the tasks that the change reaches.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::Path;

use super::Pairs;
use super::select::{has_checks, is_due};
use crate::config::Config;
use crate::lang::is_source;
use crate::model::pattern::Pattern;
use crate::model::{Spec, Status, Task};

pub struct Baseline {
    /// As the user gave it.
    pub reference: String,
    /// Paths that differ from the base, without the files that we write.
    pub changed: BTreeSet<String>,
    pub specs: Vec<Spec>,
    /// The changed paths that are submodules, and so stand for every file in them.
    pub submodules: BTreeSet<String>,
    /// Where a task's path leads through a symbolic link: the path as git knows it.
    pub real_paths: HashMap<String, String>,
    /// Where each of today's tasks was, by its spec's file and its id.
    positions: HashMap<(String, String), (usize, usize)>,
}

pub struct Reach<'a> {
    baseline: &'a Baseline,
    /// Requirements that were added, removed or reworded, by spec name.
    requirements: HashMap<&'a str, HashSet<String>>,
    /// Source changed that no checked task owns, and no project test would notice.
    unowned_source: bool,
}

impl Baseline {
    /// `specs` are the base's, and `today` is every spec now.
    pub fn new(reference: &str, changed: BTreeSet<String>, specs: Vec<Spec>, today: &[Spec]) -> Self {
        let position = |(spec, task): (&Spec, &Task)| specs.element_offset(spec).zip(spec.tasks.element_offset(task));
        let pairs = Pairs::new(&specs, today).current.into_iter();
        let positions = pairs
            .filter_map(|((spec, task), earlier)| Some(((spec.file.clone(), task.id.clone()), position(earlier?)?)))
            .collect();
        Self {
            reference: reference.to_owned(),
            changed,
            specs,
            submodules: BTreeSet::new(),
            real_paths: HashMap::new(),
            positions,
        }
    }

    /// The same task at the base.
    pub fn earlier(&self, spec: &Spec, task: &Task) -> Option<&Task> {
        let (at, index) = self.positions.get(&(spec.file.clone(), task.id.clone()))?;
        Some(&self.specs[*at].tasks[*index])
    }

    /// The changed paths that the task names, or named at the base.
    pub fn changes_of(&self, spec: &Spec, task: &Task) -> BTreeSet<&String> {
        let paths = task.paths().chain(self.earlier(spec, task).into_iter().flat_map(Task::paths));
        let mut changes = BTreeSet::new();
        for path in paths.flat_map(|path| [&path.text].into_iter().chain(self.real_paths.get(&path.text))) {
            let pattern = Pattern::new(path);
            let overlaps = |folder: &&String| {
                Path::new(pattern.base()).starts_with(folder)
                    || (pattern.is_glob() && Pattern::new(pattern.base()).matches(folder))
            };
            changes.extend(pattern.among(&self.changed).chain(self.submodules.iter().filter(overlaps)));
        }
        changes
    }

    /// The changed paths that none of these tasks owns.
    pub fn unowned<'t>(&self, tasks: impl Iterator<Item = (&'t Spec, &'t Task)>) -> Vec<&String> {
        let owned: HashSet<&String> = tasks.flat_map(|(spec, task)| self.changes_of(spec, task)).collect();
        self.changed.iter().filter(|path| !owned.contains(path)).collect()
    }

    pub(super) fn reach<'a>(&'a self, config: &Config, specs: &'a [Spec]) -> Reach<'a> {
        let texts = |spec: &'a Spec| -> HashSet<(&str, String)> {
            spec.requirements.iter().map(|requirement| (&*requirement.id, requirement.wording())).collect()
        };
        let earlier: HashMap<&str, &Spec> = self.specs.iter().map(|spec| (&*spec.name, spec)).collect();
        let requirements = specs.iter().map(|spec| {
            let before = earlier.get(&*spec.name).map(|spec| texts(spec)).unwrap_or_default();
            (&*spec.name, texts(spec).symmetric_difference(&before).map(|(id, _)| id.to_lowercase()).collect())
        });
        let mut reach = Reach { baseline: self, requirements: requirements.collect(), unowned_source: false };
        if config.checks.tests().is_none_or(|tests| !tests.must_pass) {
            // An owner that the run skips checks nothing, so it cannot vouch for a file.
            let tasks = specs.iter().flat_map(|spec| spec.tasks.iter().map(move |task| (spec, task)));
            let owners =
                tasks.filter(|(spec, task)| reach.selects(spec, task).is_ok() && has_checks(config, task).is_ok());
            reach.unowned_source =
                self.unowned(owners).into_iter().any(|path| is_source(path) || self.submodules.contains(path));
        }
        reach
    }
}

impl Reach<'_> {
    pub(super) fn selects(&self, spec: &Spec, task: &Task) -> Result<(), String> {
        let earlier = self.baseline.earlier(spec, task);
        let touched = !self.baseline.changes_of(spec, task).is_empty();
        if touched && earlier.is_some_and(|earlier| earlier.state.status.is_offered()) {
            return Ok(());
        }
        is_due(task, true)?;
        if earlier.is_none() && task.state.status == Status::Absent && !touched {
            return Err("only a plan: none of its files changed".to_owned());
        }
        let entry_differs = earlier.is_none_or(|earlier| earlier.digest != task.digest || earlier.drift != task.drift);
        let reworded = &self.requirements[&*spec.name];
        let requirements_differ = task.requirement_links().any(|link| reworded.contains(&link.text.to_lowercase()));
        let may_break = self.unowned_source && task.checks().all_commands().next().is_some();
        if touched || entry_differs || requirements_differ || may_break {
            return Ok(());
        }
        Err(format!("unchanged since {}", self.baseline.reference))
    }
}
