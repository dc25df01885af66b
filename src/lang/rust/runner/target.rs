//! The crate that a test program was built from, and where in it each test stands.

use std::collections::HashMap;
use std::fs;
use std::path::{Component, Path, PathBuf};

use toml::Value;

use super::config::read_toml;

/// Each kind of target in a manifest, with the folder in which cargo finds those that have no `path`.
const KINDS: [(&str, &str); 4] = [("test", "tests"), ("bench", "benches"), ("example", "examples"), ("bin", "src/bin")];

pub struct Target {
    /// The folder that the compiler ran in, which paths in messages start from.
    pub base: PathBuf,
    /// The crate's root comes first.
    pub sources: Vec<PathBuf>,
    outlines: HashMap<PathBuf, Names>,
}

/// The lines on which a file has each `fn NAME`, each `mod NAME`, and each name that starts a macro's arguments.
type Names = HashMap<String, Vec<u32>>;

impl Target {
    /// Reads the list of sources that the compiler left beside the program.
    pub fn of(program: &Path, package: &Path) -> Self {
        let listed = fs::read_to_string(program.with_extension("d")).unwrap_or_default();
        let paths = listed.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.strip_suffix(':'));
        let paths: Vec<String> = paths.map(|path| path.replace("\\ ", " ")).collect();
        let holds_root = |folder: &&Path| paths.first().is_some_and(|root| folder.join(root).is_file());
        let base = package.ancestors().find(holds_root).unwrap_or(package).to_owned();
        let sources = paths.iter().map(|path| tidy(&base.join(path))).collect();
        Self { base, sources, outlines: HashMap::new() }
    }

    /// Whether the manifest says `harness = false`, so that the program takes none of libtest's options.
    pub fn has_own_harness(program: &Path, package: &Path) -> bool {
        let file = package.join("Cargo.toml");
        let mentions_it = fs::read_to_string(&file).is_ok_and(|text| text.contains("harness"));
        let Some(manifest) = mentions_it.then(|| read_toml(&file)).flatten() else { return false };
        let target = Self::of(program, package);
        let library = manifest.get("lib").map(|entry| (entry, vec!["src/lib.rs".to_owned()]));
        let others = KINDS.iter().flat_map(|(kind, folder)| {
            let entries = manifest.get(*kind).and_then(Value::as_array).into_iter().flatten();
            entries.map(|entry| (entry, usual_paths(entry, folder)))
        });
        let mut entries = library.into_iter().chain(others);
        entries.any(|(entry, usual)| {
            let paths = entry.get("path").and_then(Value::as_str).map_or(usual, |path| vec![path.to_owned()]);
            let is_this = paths.iter().any(|path| target.sources.first() == Some(&tidy(&package.join(path))));
            is_this && entry.get("harness").and_then(Value::as_bool) == Some(false)
        })
    }

    /// The file and line of a test, by following the modules in its name.
    pub fn locate(&mut self, name: &str) -> Option<(PathBuf, Option<u32>)> {
        let path: Vec<&str> = name.split("::").map(|part| part.trim_start_matches("r#")).collect();
        let (file, inside) = self.file_of(&path)?;
        let line = self.line_in(&file, inside);
        let Some(function) = path.last().filter(|_| line.is_none()) else { return Some((file, line)) };
        // A module with a `#[path]`, or a file that is included.
        let sources = self.sources.clone();
        let elsewhere = sources.into_iter().filter_map(|other| Some((self.line_in(&other, &[function])?, other)));
        match &elsewhere.take(2).collect::<Vec<_>>()[..] {
            [(line, other)] => Some((other.clone(), Some(*line))),
            _ => Some((file, None)),
        }
    }

    /// The last file that the path leads to, and the rest of the path.
    fn file_of<'a>(&self, path: &'a [&'a str]) -> Option<(PathBuf, &'a [&'a str])> {
        let mut found = (self.sources.first()?.clone(), path);
        let mut folder = found.0.parent()?.to_owned();
        for (at, module) in path[..path.len() - 1].iter().enumerate() {
            folder.push(module);
            let candidates = [folder.with_extension("rs"), folder.join("mod.rs")];
            if let Some(file) = candidates.into_iter().find(|file| self.sources[1..].contains(file)) {
                found = (file, &path[at + 1..]);
            }
        }
        Some(found)
    }

    /// Follows the names down the file. A macro may have made the last ones, as the cases of one function.
    fn line_in(&mut self, file: &Path, path: &[&str]) -> Option<u32> {
        let names = self.outlines.entry(file.to_owned()).or_insert_with(|| names_in(file));
        let after = |key: String, start: u32| names.get(&key)?.iter().copied().find(|line| *line >= start);
        let mut start = 0;
        for (at, name) in path.iter().enumerate() {
            match after(format!("mod {name}"), start).filter(|_| at + 1 < path.len()) {
                Some(line) => start = line,
                None => return after(format!("fn {name}"), start).or_else(|| after(format!("! {name}"), start)),
            }
        }
        None
    }
}

fn usual_paths(entry: &Value, folder: &str) -> Vec<String> {
    let name = entry.get("name").and_then(Value::as_str).unwrap_or_default();
    let main = (folder == "src/bin").then(|| "src/main.rs".to_owned());
    [format!("{folder}/{name}.rs"), format!("{folder}/{name}/main.rs")].into_iter().chain(main).collect()
}

/// Goes by words, since parsing every file would cost a green run more than its tests may.
fn names_in(file: &Path) -> Names {
    let bytes = fs::read(file).unwrap_or_default();
    let mut names = Names::new();
    for (line, number) in String::from_utf8_lossy(&bytes).lines().zip(1..) {
        let line = line.trim_start();
        let marks = [("fn ", "fn"), ("mod ", "mod"), ("!(", "!")];
        for (mark, kind) in marks.into_iter().filter(|_| !line.starts_with("//")) {
            let Some((_, rest)) = line.split_once(mark) else { continue };
            let mut words = rest.trim_start_matches("r#").split(|c: char| !c.is_alphanumeric() && c != '_');
            names.entry(format!("{kind} {}", words.next().unwrap_or_default())).or_default().push(number);
        }
    }
    names
}

/// Without `.` and `..`, which the compiler leaves in the paths of modules.
pub fn tidy(path: &Path) -> PathBuf {
    let mut tidied = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            tidied.pop();
        } else {
            tidied.push(part);
        }
    }
    tidied
}

/// The program's name, without the hash that cargo gave it.
pub fn name_of(program: &Path) -> String {
    let name = program.file_stem().unwrap_or_default().to_string_lossy();
    name.rsplit_once('-').map_or(&*name, |(name, _)| name).to_owned()
}
