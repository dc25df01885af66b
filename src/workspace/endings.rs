//! Finds a file or folder by how its path ends.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use super::walk;
use crate::lang::folders::holds_installed_packages;

/// The project is listed on the first question, and never again.
pub struct Endings {
    root: PathBuf,
    /// Whether each overlaid file exists.
    overlaid: Vec<(String, bool)>,
    /// Each file and folder with its parts in reverse, so that those which end alike are neighbours.
    reversed: OnceLock<BTreeSet<String>>,
}

pub enum Fit {
    Nothing,
    One(String),
    Several,
}

impl Endings {
    pub fn new(root: &Path, overlaid: Vec<(String, bool)>) -> Self {
        Self { root: root.to_owned(), overlaid, reversed: OnceLock::new() }
    }

    pub fn ending_in(&self, path: &str) -> Fit {
        let start = reverse(path) + "/";
        let listed = self.reversed.get_or_init(|| self.list());
        let mut fits = listed.range(start.clone()..).take_while(|other| other.starts_with(&start));
        match (fits.next(), fits.next()) {
            (None, _) => Fit::Nothing,
            (Some(only), None) => Fit::One(reverse(only)),
            _ => Fit::Several,
        }
    }

    fn list(&self) -> BTreeSet<String> {
        let mut files = walk(&self.root, ".", true);
        for (path, exists) in &self.overlaid {
            let _ = if *exists { files.insert(path.clone()) } else { files.remove(path) };
        }
        files.retain(|file| !file.split('/').any(holds_installed_packages));
        let folders: BTreeSet<&str> =
            files.iter().flat_map(|file| file.match_indices('/').map(|(at, _)| &file[..at])).collect();
        files.iter().map(String::as_str).chain(folders).map(reverse).collect()
    }
}

fn reverse(path: &str) -> String {
    path.rsplit('/').collect::<Vec<_>>().join("/")
}
