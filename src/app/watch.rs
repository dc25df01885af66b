//! `--watch`: waits until someone, and not the run itself, has changed a file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Project;
use crate::cache::project_files;
use crate::config;
use crate::error::Result;
use crate::formats;
use crate::lang::is_source;
use crate::model::Demands;
use crate::sys::Stamp;
use crate::sys::signals;
use crate::workspace::{Tree, is_own_report};

type Stamps = BTreeMap<PathBuf, Stamp>;

/// How many runs in a row may start because a file changed during the one before. Nothing tells a person's
/// save from a command's output, so source gets the benefit of the doubt for longer.
const RERUNS_FOR_SOURCE: u32 = 4;
const RERUNS_FOR_OTHERS: u32 = 1;

pub struct Watcher {
    root: PathBuf,
    specs_dir: String,
    before_run: Stamps,
    tasks_before_run: Vec<(String, Demands)>,
    reruns: u32,
}

pub enum Next {
    Run,
    /// With a file that changed during the run, and is taken for its output.
    Wait(Option<PathBuf>),
}

impl Watcher {
    pub fn new(project: &Project) -> Self {
        let (root, specs_dir) = (project.root.clone(), project.config.specs_dir.clone());
        Self { before_run: stamps(&root), tasks_before_run: tasks(&root), root, specs_dir, reruns: 0 }
    }

    pub fn after_run(&mut self) -> Next {
        let (now, tasks) = (stamps(&self.root), tasks(&self.root));
        let is_ours = |path: &Path| {
            formats::writes(&path.to_string_lossy(), &self.specs_dir) || is_own_report(&self.root.join(path))
        };
        let differs = |path: &&PathBuf| self.before_run.get(*path) != now.get(*path) && !is_ours(path);
        let changed: Vec<PathBuf> = self.before_run.keys().chain(now.keys()).filter(differs).cloned().collect();
        let edited = tasks != self.tasks_before_run || changed.iter().any(|path| is_source(&path.to_string_lossy()));
        let allowed = match () {
            () if edited => RERUNS_FOR_SOURCE,
            () if changed.is_empty() => 0,
            () => RERUNS_FOR_OTHERS,
        };
        (self.before_run, self.tasks_before_run) = (now, tasks);
        self.reruns = if self.reruns < allowed { self.reruns + 1 } else { 0 };
        if self.reruns > 0 { Next::Run } else { Next::Wait(changed.into_iter().next()) }
    }

    pub fn wait(&mut self) -> Result<()> {
        loop {
            let started = Instant::now();
            let now = stamps(&self.root);
            if now != self.before_run {
                (self.before_run, self.tasks_before_run) = (now, tasks(&self.root));
                return Ok(());
            }
            // A large tree is looked at less often, so that waiting stays cheap.
            std::thread::sleep((started.elapsed() * 10).clamp(Duration::from_millis(200), Duration::from_secs(2)));
            signals::check()?;
        }
    }
}

/// What the task files ask for, which our own writes to them leave as it is.
fn tasks(root: &Path) -> Vec<(String, Demands)> {
    let specs = Project::in_tree(Tree::on_disk(root), None).load_all().specs;
    let due = specs.iter().flat_map(|spec| &spec.tasks).filter(|task| task.state.is_due(task.rules));
    due.map(|task| (task.id.clone(), task.demands())).collect()
}

pub(super) fn stamps(root: &Path) -> Stamps {
    let paths = project_files(root).into_iter().chain(config::FILES.map(PathBuf::from));
    paths.filter_map(|path| Some((path.clone(), Stamp::of(&std::fs::metadata(root.join(path)).ok()?)))).collect()
}
