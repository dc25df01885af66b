//! Changes Go source without moving a line, and hands it to the compiler without touching the file.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::model::Replacement;
use crate::syntax::{Node, children};

pub fn insertion(at: usize, text: impl Into<String>) -> Replacement {
    Replacement { range: at..at, text: text.into() }
}

/// Insertions at one place keep their order.
pub fn apply(source: &[u8], mut edits: Vec<Replacement>) -> Vec<u8> {
    edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
    let mut edited = Vec::with_capacity(source.len());
    let mut done = 0;
    for edit in edits {
        edited.extend_from_slice(&source[done..edit.range.start.max(done)]);
        edited.extend_from_slice(edit.text.as_bytes());
        done = edit.range.end.max(done);
    }
    edited.extend_from_slice(&source[done..]);
    edited
}

/// Imports each package under its name with `prefix` before it, on the line of the package clause.
pub fn imports(root: Node, prefix: &str, packages: &[&str]) -> Option<Replacement> {
    let clause = children(root).into_iter().find(|node| node.kind() == "package_clause")?;
    let text: String = packages.iter().map(|name| format!("; import {prefix}{name} \"{name}\"")).collect();
    Some(insertion(clause.end_byte(), text))
}

/// The file that `-overlay` takes.
#[derive(Default, Serialize, Deserialize)]
pub struct Overlay {
    #[serde(rename = "Replace", default)]
    replacements: BTreeMap<PathBuf, PathBuf>,
}

impl Overlay {
    /// Starts from the user's own, if they have one.
    pub fn new(users: Option<&str>, cwd: &Path) -> io::Result<Self> {
        users.map_or_else(|| Ok(Self::default()), |file| Ok(serde_json::from_slice(&fs::read(cwd.join(file))?)?))
    }

    /// `file` is spelled as Go spells it. Its new text is kept in `folder`.
    pub fn replace(&mut self, file: PathBuf, text: &[u8], folder: &Path) -> io::Result<()> {
        let own_folder = tempfile::tempdir_in(folder)?.keep();
        let replacement = own_folder.join(file.file_name().unwrap_or_default());
        fs::write(&replacement, text)?;
        self.replacements.insert(file, replacement);
        Ok(())
    }

    /// Returns the value for `-overlay`.
    pub fn save(&self, folder: &Path) -> io::Result<String> {
        let file = folder.join("overlay.json");
        fs::write(&file, serde_json::to_vec(self)?)?;
        Ok(file.to_string_lossy().into_owned())
    }
}
