//! Finds the file behind a qualified name, for reports that name classes and packages instead of paths.

use std::cell::OnceCell;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub struct FilesByName<'a> {
    root: &'a Path,
    /// By the file's name less its extension. It takes a walk of the tree, so it is made on first use.
    by_stem: OnceCell<HashMap<String, Vec<PathBuf>>>,
}

impl<'a> FilesByName<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, by_stem: OnceCell::new() }
    }

    /// The files named `stem` whose folders end in the package. A folder `shop.cart` stands for `shop/cart`.
    pub fn in_package(&self, package: &[&str], stem: &str) -> Vec<&Path> {
        let ends_in_package = |file: &&Path| {
            let folder = file.parent().unwrap_or(file).to_string_lossy();
            folder.split(['/', '.']).collect::<Vec<_>>().ends_with(package)
        };
        self.named(stem).filter(ends_in_package).collect()
    }

    pub fn named(&self, stem: &str) -> impl Iterator<Item = &Path> {
        self.by_stem.get_or_init(|| self.walk()).get(stem).into_iter().flatten().map(PathBuf::as_path)
    }

    fn walk(&self) -> HashMap<String, Vec<PathBuf>> {
        let mut walk = ignore::WalkBuilder::new(self.root);
        walk.require_git(false).sort_by_file_name(Ord::cmp);
        let mut by_stem: HashMap<String, Vec<PathBuf>> = HashMap::new();
        for entry in walk.build().flatten().filter(|entry| entry.file_type().is_some_and(|kind| !kind.is_dir())) {
            let stem = entry.path().file_stem().unwrap_or_default().to_string_lossy().into_owned();
            by_stem.entry(stem).or_default().push(entry.into_path());
        }
        by_stem
    }
}

/// The candidate that shares the most folders with `report`, unless two share as many.
pub fn nearest<'a>(candidates: &[&'a Path], report: &Path) -> Option<&'a Path> {
    let shared = |file: &Path| file.components().zip(report.components()).take_while(|(a, b)| a == b).count();
    let most = candidates.iter().map(|file| shared(file)).max()?;
    let mut best = candidates.iter().copied().filter(|file| shared(file) == most);
    best.next().filter(|_| best.next().is_none())
}
