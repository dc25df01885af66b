//! Settings: a flag, over the environment, over the project's file, over the user's, over the default.

mod layer;

#[cfg(test)]
pub use layer::KEYS;
pub use layer::OTHER_PROGRAM_KEYS;

use std::path::PathBuf;

use layer::Layer;

use crate::model::pattern::normalize;
use crate::model::{Checks, Percent, Problem};
use crate::sys::user_folder;
use crate::workspace::Tree;

/// The project's files, of which the first that exists counts.
pub const FILES: [&str; 3] = [".autospec/config.yml", ".autospec/config.yaml", ".autospec/config.json"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    #[default]
    Basic,
    Enhanced,
    Full,
}

impl Level {
    pub const NAMES: [&str; 3] = ["basic", "enhanced", "full"];

    pub fn parse(name: &str) -> Option<Self> {
        [Self::Basic, Self::Enhanced, Self::Full]
            .into_iter()
            .find(|level| level.name().eq_ignore_ascii_case(name.trim()))
    }

    pub fn name(self) -> &'static str {
        Self::NAMES[self as usize]
    }
}

#[derive(Clone, Debug, Default)]
pub struct Config {
    pub level: Level,
    /// The `verification_criteria` toggle, after the level's default.
    pub enabled: bool,
    pub coverage_threshold: Option<Percent>,
    pub complexity_max: Option<u32>,
    pub review_required: bool,
    pub checks: Checks,
    pub specs_dir: String,
}

impl Config {
    pub fn load(tree: &Tree, level_flag: Option<Level>, problems: &mut Vec<Problem>) -> Self {
        let project = FILES.into_iter().find(|file| tree.is_file(file)).map(str::to_owned);
        let user = user_file().map(|path| path.to_string_lossy().into_owned());
        let mut layers = vec![Layer { level: level_flag, ..Layer::default() }];
        layers.extend(Layer::from_environment(problems));
        for file in [project, user].into_iter().flatten() {
            layers.extend(tree.read(&file, problems).map(|document| Layer::from_file(&document, problems)));
        }
        let level = layers.iter().find_map(|layer| layer.level).unwrap_or_default();
        let specs_dir = layers.iter().find_map(|layer| layer.specs_dir.as_deref()).unwrap_or("specs");
        let in_home = specs_dir.strip_prefix("~/").and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let from_root = in_home
            .as_deref()
            .unwrap_or(specs_dir.as_ref())
            .strip_prefix(&tree.root)
            .ok()
            .and_then(|path| path.to_str());
        Self {
            level,
            enabled: layers.iter().find_map(|layer| layer.enabled).unwrap_or(level != Level::Basic),
            coverage_threshold: layers.iter().find_map(|layer| layer.coverage_threshold),
            complexity_max: layers.iter().find_map(|layer| layer.complexity_max),
            review_required: layers.iter().find_map(|layer| layer.review_required).unwrap_or(false),
            specs_dir: normalize(from_root.unwrap_or(specs_dir)).unwrap_or_else(|| specs_dir.to_owned()),
            checks: layers.into_iter().map(|layer| layer.checks).fold(Checks::default(), add_undeclared),
        }
    }

    /// Why nothing runs, and what to do about it.
    pub fn why_off(&self) -> String {
        if self.level == Level::Basic {
            "verification is off, since the level is `basic`: run `autospec verify init`, \
             or set `verification.level: enhanced` in .autospec/config.yml"
                .to_owned()
        } else {
            "verification is off, since `verification.verification_criteria` is false: remove that setting".to_owned()
        }
    }
}

/// Checks are layered by name.
fn add_undeclared(mut checks: Checks, below: Checks) -> Checks {
    for check in below.commands {
        if checks.commands.iter().all(|above| above.name != check.name) {
            checks.commands.push(check);
        }
    }
    checks.coverage = checks.coverage.or(below.coverage);
    checks.complexity = checks.complexity.or(below.complexity);
    checks
}

fn user_file() -> Option<PathBuf> {
    Some(user_folder("XDG_CONFIG_HOME", ".config")?.join("autospec/config.yml"))
}
