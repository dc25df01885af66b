//! Paths as users write them: a file, a folder or a glob, from the root.

use std::collections::BTreeSet;
use std::ops::Bound;
use std::path::Path;

use globset::{GlobBuilder, GlobMatcher};

/// The path with `/` between its parts and no `.` or `..`; the root itself is `.`.
/// `None` when it leaves the root.
pub fn normalize(path: &str) -> Option<String> {
    let path = path.trim();
    if path.starts_with(['/', '\\']) || path.starts_with("~/") {
        return None;
    }
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ => parts.push(part),
        }
    }
    Some(if parts.is_empty() { ".".to_owned() } else { parts.join("/") })
}

/// The way from `root` to `path`, which may start with `..`. Both are absolute, and have no `..` themselves.
pub fn path_from(root: &Path, path: &Path) -> String {
    let shared = root.components().zip(path.components()).take_while(|(a, b)| a == b).count();
    let up = root.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let parts: Vec<_> = up.chain(down).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

pub struct Pattern {
    text: String,
    glob: Option<GlobMatcher>,
}

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

impl Pattern {
    /// `text` is normalized. What is no valid glob is a plain path.
    pub fn new(text: &str) -> Self {
        let compile = || GlobBuilder::new(text).literal_separator(true).build().ok();
        let glob = text.contains(WILDCARDS).then(compile).flatten();
        Self { text: text.to_owned(), glob: glob.map(|glob| glob.compile_matcher()) }
    }

    /// A path that is no glob, whatever characters it has.
    pub fn literal(path: &str) -> Self {
        Self { text: path.to_owned(), glob: None }
    }

    pub fn is_glob(&self) -> bool {
        self.glob.is_some()
    }

    /// The file or folder that holds every match.
    pub fn base(&self) -> &str {
        match self.text.find(WILDCARDS).filter(|_| self.is_glob()) {
            Some(at) => self.text[..at].rsplit_once('/').map_or(".", |(folder, _)| folder),
            None => &self.text,
        }
    }

    /// Whether it names the file or a folder above it.
    pub fn matches(&self, file: &str) -> bool {
        let folders = file.match_indices('/').map(|(at, _)| &file[..at]);
        let named = |path: &str| path == self.text || self.glob.as_ref().is_some_and(|glob| glob.is_match(path));
        self.text == "." || folders.chain([file]).any(named)
    }

    /// Its matches among `files`, looking only at those under its base.
    pub fn among<'a>(&self, files: &'a BTreeSet<String>) -> impl Iterator<Item = &'a String> {
        let prefix = if self.base() == "." { "" } else { self.base() };
        let from = files.range::<str, _>((Bound::Included(prefix), Bound::Unbounded));
        from.take_while(move |file| file.starts_with(prefix)).filter(|file| self.matches(file))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_path_agree() {
        for spelling in ["src/a.rs", "./src//a.rs", r"src\a.rs", " lib/../src/a.rs "] {
            assert_eq!(normalize(spelling).as_deref(), Some("src/a.rs"));
        }
        for outside in ["../a", "a/../../b", "/etc/hosts", "~/a"] {
            assert_eq!(normalize(outside), None);
        }
    }

    #[test]
    fn a_pattern_names_files_folders_and_globs() {
        for (pattern, file, expected) in [
            ("src", "src/a.rs", true),
            ("src", "src2/a.rs", false),
            ("src/*.rs", "src/deep/a.rs", false),
            ("src/**/*.rs", "src/a.rs", true),
            ("app/[id]/page.tsx", "app/[id]/page.tsx", true),
        ] {
            assert_eq!(Pattern::new(pattern).matches(file), expected, "{pattern} {file}");
        }
    }
}
