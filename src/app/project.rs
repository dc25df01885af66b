//! A project as one moment finds it: its root, settings and specs.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use crate::config::{Config, Level};
use crate::edit::DRAFT_NAME;
use crate::error::{Error, Result};
use crate::formats::{self, Source};
use crate::lang::is_source;
use crate::model::{Gravity, Problem, Spec};
use crate::workspace::DeclaredReports;
use crate::workspace::{Tree, find_root, map_many};

pub struct Project {
    /// Canonical.
    pub root: PathBuf,
    pub tree: Tree,
    pub config: Config,
    /// Every spec in the usual places.
    pub sources: Vec<Source>,
    config_problems: Vec<Problem>,
}

/// Specs, each beside its source, and all that is wrong with them or with the settings.
pub struct Loaded {
    pub sources: Vec<Source>,
    pub specs: Vec<Spec>,
    pub errors: Vec<Problem>,
    pub warnings: Vec<Problem>,
}

impl Project {
    /// The project around the current folder.
    pub fn open(level: Option<Level>) -> Result<Self> {
        let here = Path::new(".").canonicalize().map_err(|error| Error::io("find the current folder", &error))?;
        let project = Self::in_tree(Tree::on_disk(&find_root(&here)), level);
        if project.config_problems.iter().any(|problem| problem.gravity == Gravity::Error) {
            project.load(Vec::new()).valid()?;
        }
        Ok(project)
    }

    pub fn in_tree(tree: Tree, level: Option<Level>) -> Self {
        let mut config_problems = Vec::new();
        let config = Config::load(&tree, level, &mut config_problems);
        let sources = formats::discover(&tree, &config.specs_dir);
        Self { root: tree.root.clone(), tree, config, sources, config_problems }
    }

    /// Reads all that can be read. `Loaded::valid` refuses the rest.
    pub fn load(&self, sources: Vec<Source>) -> Loaded {
        let read = |source: &Source| {
            let mut problems = Vec::new();
            let spec = source.load(&self.tree, &mut problems);
            problems.sort_by(|a, b| (&a.file, a.line).cmp(&(&b.file, b.line)));
            (spec, problems)
        };
        let (specs, problems): (Vec<Spec>, Vec<Vec<Problem>>) = map_many(&sources, read).into_iter().unzip();
        let mut seen = HashSet::new();
        let problems = self.config_problems.iter().cloned().chain(problems.into_iter().flatten());
        let counted = problems.filter(|problem| self.config.enabled || problem.gravity != Gravity::BlockError);
        // A block that many tasks alias is read once for each.
        let distinct = counted.filter(|problem| seen.insert(problem.located_message()));
        let (warnings, errors) = distinct.partition(|problem| problem.gravity == Gravity::Warning);
        Loaded { sources, specs, errors, warnings }
    }

    pub fn load_all(&self) -> Loaded {
        self.load(self.sources.clone())
    }

    /// The report files that checks declare. Source never counts, or naming it would hide its changes.
    pub fn reports<'a>(&'a self, specs: &'a [Spec]) -> DeclaredReports<'a> {
        let checks = specs.iter().flat_map(|spec| &spec.tasks).map(|task| task.checks()).chain([&self.config.checks]);
        let paths = checks.flat_map(|checks| checks.reports()).map(String::as_str);
        DeclaredReports::new(&self.root, paths.filter(|path| !is_source(path)).collect())
    }

    /// Tells the files that a run writes, which are no part of anyone's work.
    pub fn outputs<'a>(&'a self, specs: &'a [Spec]) -> impl Fn(&str) -> bool + 'a {
        let reports = self.reports(specs);
        move |path| {
            formats::writes(path, &self.config.specs_dir) || reports.contains(path) || path.ends_with(DRAFT_NAME)
        }
    }

    /// The `archive` command.
    pub fn archive(&self) -> Result<String> {
        formats::archive(&self.root, self.config.review_required)
    }
}

impl Loaded {
    pub fn valid(self) -> Result<Self> {
        if self.errors.is_empty() { Ok(self) } else { Err(Error::Invalid(self.errors)) }
    }

    pub fn retain(&mut self, keep: impl Fn(&Spec) -> bool) {
        let pairs = std::mem::take(&mut self.sources).into_iter().zip(std::mem::take(&mut self.specs));
        let (kept, dropped): (Vec<_>, Vec<_>) = pairs.partition(|(_, spec)| keep(spec));
        let inside = |file: &str| dropped.iter().any(|(source, _)| Path::new(file).starts_with(&source.folder));
        self.warnings.retain(|problem| !problem.file.as_deref().is_some_and(inside));
        (self.sources, self.specs) = kept.into_iter().unzip();
    }
}
