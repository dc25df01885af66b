//! Edits to what a check's command calls: a target, a script or a tool's configuration.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::path::Path;

use super::read_plain;
use crate::git::FileChange;
use crate::lang::is_test_file;
use crate::lang::shell::mentions;
use crate::lang::tools::{CalledPart, settings};
use crate::model::Command;
use crate::model::pattern::normalize;

const MAX_FILES_FOLLOWED: usize = 32;
const DETAIL_LINES: usize = 6;

pub struct CalledFiles<'a> {
    root: &'a Path,
    files: &'a BTreeMap<String, FileChange>,
    /// The changed files that configure a tool.
    configs: Vec<&'a String>,
}

/// The first lines that differ in the part of a file that a command calls.
pub struct CalledEdit {
    pub file: String,
    pub line: u32,
    pub lost: String,
    pub gained: String,
}

impl<'a> CalledFiles<'a> {
    pub fn new(root: &'a Path, files: &'a BTreeMap<String, FileChange>, work: &'a BTreeSet<String>) -> Self {
        Self { root, files, configs: work.iter().filter(|path| settings::is_config(path)).collect() }
    }

    pub fn edits(&self, command: &Command) -> Vec<CalledEdit> {
        let mut trail = Trail::new(self, command);
        trail.follow();
        let configs = self.configs.iter().filter(|path| settings::applies(path, &trail.folders));
        let reconfigured =
            configs.filter_map(|path| trail.read(path, &|text| settings::for_tools(path, text, &trail.words)));
        let mut edits: Vec<CalledEdit> = reconfigured.collect();
        edits.append(&mut trail.edits);
        edits
    }

    /// Empty where there is no such file.
    fn text_now(&self, path: &str) -> String {
        let content = self.root.join(path).canonicalize().ok().and_then(|real| read_plain(&real));
        String::from_utf8_lossy(&content.unwrap_or_default()).into_owned()
    }
}

/// All that one command leads to.
struct Trail<'a> {
    called: &'a CalledFiles<'a>,
    command: &'a Command,
    words: BTreeSet<String>,
    /// Where it may run.
    folders: BTreeSet<String>,
    edits: Vec<CalledEdit>,
}

impl<'a> Trail<'a> {
    fn new(called: &'a CalledFiles<'a>, command: &'a Command) -> Self {
        let line: Vec<&str> = mentions(&command.line).collect();
        let entered = line.windows(2).filter(|pair| ["cd", "-C", "--prefix", "--dir"].contains(&pair[0]));
        let entered = entered.filter_map(|pair| normalize(&format!("{}/{}", command.cwd, pair[1])));
        let folders = entered.chain([command.cwd.clone()]).collect();
        Self { called, command, words: line.into_iter().map(str::to_owned).collect(), folders, edits: Vec::new() }
    }

    fn follow(&mut self) {
        let mut read = HashSet::new();
        while let Some((path, part)) = self.files_called().find(|(path, _)| !read.contains(path)) {
            if read.len() >= MAX_FILES_FOLLOWED {
                return;
            }
            let called = |text: &str| part.called(text, &self.command.line, &self.words);
            let edit = self.read(&path, &called);
            let now = called(&self.called.text_now(&path));
            self.words.extend(mentions(&now).map(str::to_owned));
            self.edits.extend(edit);
            read.insert(path);
        }
    }

    /// The files that the words so far call on.
    fn files_called(&self) -> std::vec::IntoIter<(String, CalledPart)> {
        let named = self.words.iter().flat_map(|word| CalledPart::behind(word));
        let placed = named.flat_map(|(name, part)| {
            self.folders.iter().filter_map(move |folder| Some((normalize(&format!("{folder}/{name}"))?, part)))
        });
        let is_there = |path: &String| self.called.files.contains_key(path) || self.called.root.join(path).is_file();
        let is_test = |path: &String| is_test_file(path) && !path.ends_with("sh");
        placed.filter(|(path, _)| is_there(path) && !is_test(path)).collect::<Vec<_>>().into_iter()
    }

    /// `None` unless the lines that `matter` differ.
    fn read(&self, path: &str, matter: &dyn Fn(&str) -> String) -> Option<CalledEdit> {
        let earlier = self.called.files.get(path)?.before().unwrap_or_default();
        let whole = self.called.text_now(path);
        let (before, after) = (matter(&String::from_utf8_lossy(&earlier)), matter(&whole));
        let (lost, gained) = (only_in(&before, &after), only_in(&after, &before));
        lost.first().or(gained.first())?;
        let line = gained.first().and_then(|gained| whole.lines().position(|line| line.contains(gained))).unwrap_or(0);
        Some(CalledEdit {
            file: path.to_owned(),
            line: line as u32 + 1,
            lost: lost.join("\n"),
            gained: gained.join("\n"),
        })
    }
}

fn only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let others: HashSet<&str> = other.lines().map(str::trim).collect();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter(|line| !others.contains(line)).take(DETAIL_LINES).collect()
}
