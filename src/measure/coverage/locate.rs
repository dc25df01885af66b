//! From the name that a report gives a file to its path in the project.

use std::cell::OnceCell;
use std::path::{Component, Path, PathBuf};

use super::Measured;

const MANIFESTS: [&str; 10] = [
    "go.mod",
    "Cargo.toml",
    "package.json",
    "pyproject.toml",
    "setup.py",
    "setup.cfg",
    "pom.xml",
    "build.gradle",
    "build.gradle.kts",
    "CMakeLists.txt",
];

pub struct Locator<'a> {
    pub root: &'a Path,
    pub cwd: PathBuf,
    near: Vec<PathBuf>,
    projects: OnceCell<Vec<PathBuf>>,
}

impl<'a> Locator<'a> {
    pub fn new(report: &Path, root: &'a Path, cwd: &Path) -> Self {
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| normalize(path));
        let (cwd, home) = (real(cwd), real(report.parent().unwrap_or(root)));
        let inside = |folder: &&Path| folder.starts_with(root);
        // A report that lies in a sub-project below `cwd` was written by that project's tool.
        let below = |folder: &&Path| folder.starts_with(&cwd) && is_project(folder);
        let likeliest = home.ancestors().filter(below).chain([cwd.as_path()]);
        let others = home.ancestors().chain(cwd.ancestors()).filter(inside);
        // A module may be declared above the root.
        let above = root.ancestors().find(|folder| is_project(folder));
        let mut near: Vec<PathBuf> = Vec::new();
        for folder in likeliest.chain(others).chain(above) {
            if !near.iter().any(|known| known == folder) {
                near.push(folder.to_owned());
            }
        }
        Self { root, cwd, near, projects: OnceCell::new() }
    }

    /// The folders that the report's names may start from, the likeliest first.
    pub fn near(&self) -> &[PathBuf] {
        &self.near
    }

    /// Every folder with a manifest. It walks the tree, so it is asked only when `near` fails.
    pub fn projects(&self) -> &[PathBuf] {
        self.projects.get_or_init(|| {
            let mut walk = ignore::WalkBuilder::new(self.root);
            walk.require_git(false).filter_entry(|entry| entry.file_name() != "node_modules");
            let mut folders: Vec<PathBuf> = (walk.build().flatten())
                .filter(|entry| MANIFESTS.iter().any(|name| entry.file_name() == *name))
                .filter_map(|entry| entry.path().parent().map(Path::to_owned))
                .collect();
            folders.sort();
            folders.dedup();
            folders
        })
    }

    /// The path from the root, or the absolute path of a file outside it.
    pub fn key(&self, file: &Path) -> String {
        let mut file = normalize(file);
        if !file.starts_with(self.root) {
            file = file.canonicalize().unwrap_or(file);
        }
        let key = file.strip_prefix(self.root).unwrap_or(&file);
        key.to_string_lossy().into_owned()
    }

    /// Places names that are absolute, or all relative to one folder that the report does not name.
    pub fn place(&self, files: Measured, into: &mut Measured) {
        let base = self.base(&files.names());
        files.move_into(into, |name| match (&base, path_of(name)) {
            (_, path) if path.is_absolute() => self.key(&path),
            (Some(base), path) => self.key(&base.join(path)),
            (None, _) => unplaced(name),
        });
    }

    /// The folder under which most of the names exist. None when two sub-projects fit equally.
    fn base(&self, names: &[&str]) -> Option<PathBuf> {
        let paths = names.iter().map(|name| path_of(name));
        let relative: Vec<PathBuf> = paths.filter(|path| path.is_relative()).collect();
        // A sample keeps the search linear when there are many sub-projects.
        let sample: Vec<_> = relative.iter().step_by(relative.len() / 256 + 1).collect();
        let fit = |base: &Path| sample.iter().filter(|p| base.join(p).is_file()).count();
        let mut best = (0, &self.near[0]);
        for base in &self.near {
            best = std::cmp::max_by_key((fit(base), base), best, |(fit, _)| *fit);
            if best.0 == sample.len() {
                return Some(best.1.clone());
            }
        }
        let mut fits: Vec<_> = self.projects().iter().map(|p| (fit(p), p)).collect();
        fits.sort();
        match fits[..] {
            [.., (second, _), (first, _)] if first == second && first > best.0 => None,
            [.., (first, base)] if first > best.0 => Some(base.clone()),
            _ => Some(best.1.clone()),
        }
    }
}

/// The key of a name that cannot be tied to one file.
pub fn unplaced(name: &str) -> String {
    format!("?/{name}")
}

/// The one candidate that exists, if there is exactly one.
pub fn only_file(candidates: impl Iterator<Item = PathBuf>) -> Option<PathBuf> {
    let mut files = candidates.filter(|file| file.is_file());
    files.next().filter(|_| files.next().is_none())
}

pub fn path_of(name: &str) -> PathBuf {
    name.replace('\\', "/").into()
}

fn is_project(folder: &Path) -> bool {
    MANIFESTS.iter().any(|name| folder.join(name).is_file())
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            Component::CurDir => {}
            other => normal.push(other),
        }
    }
    normal
}
