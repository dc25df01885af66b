//! Edits to what a check's command calls: a target, a script or a tool's configuration.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use super::{Change, replaced};
use crate::lang::is_test_file;
use crate::lang::shell::mentions;
use crate::lang::tools::{CalledPart, settings};
use crate::model::pattern::normalize;
use crate::model::{CommandCheck, Finding, Rule};

const MAX_FILES_FOLLOWED: usize = 32;
const DETAIL_LINES: usize = 6;

pub fn compare(change: &Change) -> Vec<Finding> {
    let of_tasks = change.before.specs.iter().flat_map(|spec| &spec.tasks).map(|task| task.checks());
    let checks = [&change.before.config.checks].into_iter().chain(of_tasks).flat_map(|checks| checks.all_commands());
    let configs: Vec<&String> = change.work.iter().filter(|path| settings::is_config(path)).collect();
    let (mut seen, mut findings) = (HashSet::new(), BTreeMap::new());
    for check in checks.filter(|check| seen.insert(&check.command)) {
        let mut trail = Trail::new(change, check);
        trail.follow();
        let configs = configs.iter().filter(|path| settings::applies(path, &trail.folders));
        let reconfigured =
            configs.filter_map(|path| trail.read(path, &|text| settings::for_tools(path, text, &trail.words)));
        for edit in reconfigured.chain(trail.edits.iter().cloned()) {
            findings.entry(edit.file.clone()).or_insert(edit);
        }
    }
    findings.into_values().collect()
}

/// All that one command leads to.
struct Trail<'a> {
    change: &'a Change<'a>,
    check: &'a CommandCheck,
    words: BTreeSet<String>,
    /// Where it may run.
    folders: BTreeSet<String>,
    edits: Vec<Finding>,
}

impl<'a> Trail<'a> {
    fn new(change: &'a Change<'a>, check: &'a CommandCheck) -> Self {
        let line: Vec<&str> = mentions(&check.command.line).collect();
        let entered = line.windows(2).filter(|pair| ["cd", "-C", "--prefix", "--dir"].contains(&pair[0]));
        let entered = entered.filter_map(|pair| normalize(&format!("{}/{}", check.command.cwd, pair[1])));
        let folders = entered.chain([check.command.cwd.clone()]).collect();
        Self { change, check, words: line.into_iter().map(str::to_owned).collect(), folders, edits: Vec::new() }
    }

    fn follow(&mut self) {
        let mut read = HashSet::new();
        while let Some((path, part)) = self.called().find(|(path, _)| !read.contains(path)) {
            if read.len() >= MAX_FILES_FOLLOWED {
                return;
            }
            let called = |text: &str| part.called(text, &self.check.command.line, &self.words);
            let edit = self.read(&path, &called);
            let now = self.change.content_after(&path).map(|bytes| called(&String::from_utf8_lossy(&bytes)));
            self.words.extend(mentions(&now.unwrap_or_default()).map(str::to_owned));
            self.edits.extend(edit);
            read.insert(path);
        }
    }

    /// The files that the words so far call on.
    fn called(&self) -> std::vec::IntoIter<(String, CalledPart)> {
        let named = self.words.iter().flat_map(|word| CalledPart::behind(word));
        let placed = named.flat_map(|(name, part)| {
            self.folders.iter().filter_map(move |folder| Some((normalize(&format!("{folder}/{name}"))?, part)))
        });
        let is_there = |path: &String| self.change.files.contains_key(path) || self.change.root.join(path).is_file();
        let is_test = |path: &String| is_test_file(path) && !path.ends_with("sh");
        placed.filter(|(path, _)| is_there(path) && !is_test(path)).collect::<Vec<_>>().into_iter()
    }

    /// A finding when the lines that `matter` differ.
    fn read(&self, path: &str, matter: &dyn Fn(&str) -> String) -> Option<Finding> {
        self.change.files.get(path)?;
        let text = |bytes: Option<Vec<u8>>| String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned();
        let whole = text(self.change.content_after(path));
        let (before, after) = (matter(&text(self.change.content_before(path))), matter(&whole));
        let (lost, gained) = (only_in(&before, &after), only_in(&after, &before));
        lost.first().or(gained.first())?;
        let line = gained.first().and_then(|gained| whole.lines().position(|line| line.contains(gained))).unwrap_or(0);
        let finding =
            Finding::new(Rule::ChangedRunner, format!("changed, and the `{}` check depends on it", self.check.name));
        Some(finding.in_file(path, Some(line as u32 + 1)).with_detail(replaced(&lost.join("\n"), &gained.join("\n"))))
    }
}

fn only_in<'a>(text: &'a str, other: &str) -> Vec<&'a str> {
    let others: HashSet<&str> = other.lines().map(str::trim).collect();
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.filter(|line| !others.contains(line)).take(DETAIL_LINES).collect()
}
