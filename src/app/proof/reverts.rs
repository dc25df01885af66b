//! Which of a task's changed files are put back, and as what.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;

use crate::git::FileChange;
use crate::lang::is_source;
use crate::lang::is_test_file;
use crate::measure::inline_tests;
use crate::model::Command;
use crate::model::pattern::normalize;
use crate::trial::Content;

const INTERPRETERS: [&str; 9] = ["sh", "bash", "zsh", "python", "python3", "node", "tsx", "ruby", "perl"];
const RUNNER_SETTINGS: [&str; 7] =
    ["jest.", "vitest.", "vite.config.", "babel.config.", "playwright.", "karma.", "noxfile."];

pub struct Reverts<'a> {
    pub root: &'a Path,
    pub changes: &'a BTreeMap<String, FileChange>,
}

impl Reverts<'_> {
    /// The source among `changed`, less what tests it: a test that fails for want of its own script proves nothing.
    pub fn files(&self, changed: BTreeSet<&String>, tests: Option<&Command>) -> BTreeSet<String> {
        let scripts = tests.map(scripts).unwrap_or_default();
        let old_names = changed.iter().filter_map(|path| self.changes[*path].renamed_from.as_ref());
        let paths = changed.iter().copied().chain(old_names).filter(|path| {
            let name = path.rsplit('/').next().unwrap_or(path);
            let serves_tests = is_test_file(path)
                || scripts.contains(*path)
                || RUNNER_SETTINGS.iter().any(|start| name.starts_with(start));
            is_source(path) && !serves_tests && !self.only_tests_changed(path)
        });
        paths.cloned().collect()
    }

    /// A file whose old content is too large to have been loaded.
    pub fn unknown<'f>(&self, files: &'f BTreeSet<String>) -> Option<&'f String> {
        files.iter().find(|path| self.changes[*path].existed && self.changes[*path].before().is_none())
    }

    /// `None` for a file to remove.
    pub fn earlier(&self, path: &str, files: &BTreeSet<String>) -> Option<Content> {
        let change = &self.changes[path];
        let moved = other_module_file(path).filter(|other| files.contains(other)).map(|other| &self.changes[&other]);
        let plain = |content: Arc<[u8]>| Content { bytes: content, mode: Some(change.old_mode) };
        if !change.exists && moved.is_some_and(|moved| moved.exists) {
            return None;
        }
        let old = change.before().or_else(|| moved?.before());
        let is_new_module = |module: &str| self.is_new_module(path, module, files);
        let merge =
            |new: Vec<u8>| inline_tests::with_tests_of(old.as_deref().unwrap_or_default(), &new, &is_new_module);
        self.rust_source(path).and_then(merge).map(Arc::from).or(old).map(plain)
    }

    fn only_tests_changed(&self, path: &str) -> bool {
        let old = self.changes[path].before().unwrap_or_default();
        self.rust_source(path).is_some_and(|new| inline_tests::same_but_for_tests(&old, &new))
    }

    /// Today's text of a Rust file that neither is nor was a link.
    fn rust_source(&self, path: &str) -> Option<Vec<u8>> {
        let file = self.root.join(path);
        let is_plain = path.ends_with(".rs") && self.changes[path].old_mode != Content::LINK && !file.is_symlink();
        is_plain.then(|| fs::read(file).ok()).flatten()
    }

    /// Whether `mod module;` in `parent` names a new file that will hold only tests.
    fn is_new_module(&self, parent: &str, module: &str, files: &BTreeSet<String>) -> bool {
        let beside = parent.rfind('/').map_or("", |at| &parent[..=at]);
        let below = format!("{}/", parent.trim_end_matches(".rs"));
        let places =
            [beside, &below].map(|folder| [format!("{folder}{module}.rs"), format!("{folder}{module}/mod.rs")]);
        places.iter().flatten().any(|path| {
            let is_new = self.changes.get(path).is_some_and(|change| change.exists && !change.existed);
            is_new && (files.contains(path) || is_test_file(path) || self.only_tests_changed(path))
        })
    }
}

/// `a.rs` and `a/mod.rs` are one module, and Rust refuses to have both.
fn other_module_file(path: &str) -> Option<String> {
    let flat = path.strip_suffix("/mod.rs").map(|module| format!("{module}.rs"));
    flat.or_else(|| Some(format!("{}/mod.rs", path.strip_suffix(".rs")?)))
}

/// The files that a command line runs itself, from the root.
fn scripts(command: &Command) -> Vec<String> {
    let script = |part: &str| {
        let words = part.split_whitespace().map(|word| word.trim_matches(['"', '\'']));
        let is_interpreter = |word: &str| INTERPRETERS.contains(&word.rsplit('/').next().unwrap_or(word));
        let mut rest = words.filter(|word| !word.starts_with('-') && !word.contains('=') && !is_interpreter(word));
        normalize(&format!("{}/{}", command.cwd, rest.next()?))
    };
    command.line.split([';', '&', '|', '\n', '(']).filter_map(script).collect()
}
