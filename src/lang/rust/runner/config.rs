//! Cargo's configuration, as far as it says what runs the tests.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{env, fs};

use toml::{Table, Value};

/// The layers, strongest first: `--config`, the environment, and the files from the folder upward.
pub struct Config {
    given: Vec<Layer>,
    files: Vec<Layer>,
    cwd: PathBuf,
}

struct Layer {
    table: Table,
    /// What relative paths start from.
    base: PathBuf,
}

/// A program that the user has cargo start each test program with.
#[derive(Default)]
pub struct TargetRunner {
    pub words: Vec<String>,
    /// Cargo refuses to replace a string by a list.
    pub is_string: bool,
}

impl Config {
    pub fn read(cwd: &Path, given: &[&str]) -> Self {
        let given_layer = |text: &&str| match text.parse() {
            Ok(table) => Some(Layer { table, base: cwd.to_owned() }),
            Err(_) => Layer::read(&cwd.join(text)),
        };
        let home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
        let folders = cwd.ancestors().map(|folder| folder.join(".cargo")).chain(home);
        let file_layer =
            |folder: PathBuf| Layer::read(&folder.join("config")).or_else(|| Layer::read(&folder.join("config.toml")));
        Self {
            given: given.iter().rev().filter_map(given_layer).collect(),
            files: folders.filter_map(file_layer).collect(),
            cwd: cwd.to_owned(),
        }
    }

    pub fn alias(&self, name: &str) -> Option<Vec<String>> {
        self.find(&["alias", name]).map(|(value, _)| words(&value))
    }

    /// A setting under `build` that names a program. It has a variable of its own name too.
    pub fn tool(&self, name: &str) -> Option<String> {
        let named = env::var(variable_name(name)).ok().map(|text| (Value::String(text), self.cwd.as_path()));
        let (value, base) = named.or_else(|| self.find(&["build", name]))?;
        value.as_str().filter(|text| !text.is_empty()).map(|text| program_from(base, text))
    }

    /// By the triple or the `cfg(…)` that each is set for.
    pub fn target_runners(&self) -> BTreeMap<String, TargetRunner> {
        let tables = self.layers().filter_map(|layer| layer.table.get("target")?.as_table());
        let in_files = tables.flat_map(|table| table.keys().cloned());
        let in_variables = env::vars_os().filter_map(|(name, _)| triple_of(name.to_str()?));
        let runner = |target: String| {
            let key = ["target", &target, "runner"];
            let (value, base) = self.find(&key)?;
            let mut words = words(&value);
            *words.first_mut()? = program_from(base, words.first()?);
            let is_string = self.layers().find_map(|layer| layer.get(&key)).is_some_and(Value::is_str);
            Some((target, TargetRunner { words, is_string }))
        };
        in_files.chain(in_variables).filter_map(runner).collect()
    }

    fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.given.iter().chain(&self.files)
    }

    fn find<'a>(&'a self, key: &[&str]) -> Option<(Value, &'a Path)> {
        let first_in =
            |layers: &'a [Layer]| layers.iter().find_map(|layer| Some((layer.get(key)?.clone(), layer.base.as_path())));
        let variable = env::var(format!("CARGO_{}", variable_name(&key.join("_")))).ok();
        let from_variable = variable.map(|text| (Value::String(text), self.cwd.as_path()));
        first_in(&self.given).or(from_variable).or_else(|| first_in(&self.files))
    }
}

impl Layer {
    fn read(file: &Path) -> Option<Self> {
        Some(Self { table: read_toml(file)?, base: file.parent()?.parent()?.to_owned() })
    }

    fn get(&self, key: &[&str]) -> Option<&Value> {
        let (first, rest) = key.split_first()?;
        rest.iter().try_fold(self.table.get(*first)?, |value, part| value.get(part))
    }
}

/// Cargo reports a file that is not TOML better than we could.
pub fn read_toml(file: &Path) -> Option<Table> {
    fs::read_to_string(file).ok()?.trim_start_matches('\u{feff}').parse().ok()
}

pub fn variable_name(key: &str) -> String {
    key.to_uppercase().replace(['-', '.'], "_")
}

/// `CARGO_TARGET_X86_64_UNKNOWN_LINUX_GNU_RUNNER` is for `x86_64-unknown-linux-gnu`.
fn triple_of(variable: &str) -> Option<String> {
    let triple = variable.strip_prefix("CARGO_TARGET_")?.strip_suffix("_RUNNER")?;
    Some(triple.to_lowercase().replace('_', "-").replace("x86-64", "x86_64"))
}

fn words(value: &Value) -> Vec<String> {
    match value {
        Value::String(text) => text.split_whitespace().map(String::from).collect(),
        Value::Array(items) => items.iter().filter_map(Value::as_str).map(String::from).collect(),
        _ => Vec::new(),
    }
}

/// A name without a slash is looked up on PATH.
fn program_from(base: &Path, program: &str) -> String {
    if program.contains('/') { base.join(program).to_string_lossy().into_owned() } else { program.to_owned() }
}
