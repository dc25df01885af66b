//! The files of a project that git would see.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use serde_json::Value;

use crate::lang::is_test_file;
use crate::model::pattern::Pattern;

const UNLISTED: [&str; 2] = ["node_modules", "__pycache__"];
/// A folder with one of these is a cache or a virtual environment.
const MARKERS: [&str; 2] = ["CACHEDIR.TAG", "pyvenv.cfg"];

pub struct Listing {
    pub root: PathBuf,
    files: BTreeSet<String>,
    by_name: HashMap<String, Vec<String>>,
    /// The extensions of its test files.
    tested: HashSet<String>,
    /// Each task asks about the same few manifests.
    texts: RefCell<HashMap<String, Rc<str>>>,
    documents: RefCell<HashMap<String, Rc<Value>>>,
    /// By toolchain and folder. Finding that there are none takes a pass over all the files.
    pub(super) has_tests: RefCell<HashMap<(&'static str, String), bool>>,
}

impl Listing {
    /// Of `files`, it leaves out dependencies and build output, which are there when git is not.
    pub fn new(root: &Path, mut files: BTreeSet<String>) -> Self {
        let marked = files.iter().map(|file| split(file)).filter(|(_, name)| MARKERS.contains(name));
        let generated: HashSet<String> = marked.map(|(folder, _)| folder.to_owned()).collect();
        let is_unlisted = |folder: &str| generated.contains(folder) || UNLISTED.contains(&split(folder).1);
        files.retain(|file| !upward(split(file).0).any(is_unlisted));
        let tests = files.iter().filter(|file| is_test_file(file));
        let tested = tests.map(|file| stem_and_extension(file).1.to_owned()).collect();
        let mut by_name: HashMap<String, Vec<String>> = HashMap::new();
        for file in &files {
            let name = split(file).1.to_owned();
            by_name.entry(name).or_default().push(file.clone());
        }
        let (texts, documents, has_tests) = Default::default();
        Self { root: root.to_owned(), files, by_name, tested, texts, documents, has_tests }
    }

    pub fn has_file(&self, path: &str) -> bool {
        self.files.contains(path)
    }

    /// Whether a file, folder or glob names any file.
    pub fn has(&self, pattern: &str) -> bool {
        self.has_file(pattern) || Pattern::new(pattern).among(&self.files).next().is_some()
    }

    pub fn matching(&self, pattern: &str) -> Vec<&str> {
        // Brackets are more often a route's folder than a glob.
        if let Some(file) = self.files.get(pattern) {
            return vec![file];
        }
        let pattern = Pattern::new(pattern);
        pattern.among(&self.files).map(String::as_str).collect()
    }

    /// The files in a folder and below it.
    pub fn below<'a>(&'a self, folder: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = if folder == "." { String::new() } else { format!("{folder}/") };
        let from = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from.map(String::as_str).take_while(move |file| file.starts_with(&prefix))
    }

    /// Empty unless it is a regular file that can be read.
    pub fn read(&self, path: &str) -> Rc<str> {
        let read = || {
            let file = self.root.join(path);
            let bytes = if file.is_file() { std::fs::read(file).unwrap_or_default() } else { Vec::new() };
            Rc::from(String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}'))
        };
        self.texts.borrow_mut().entry(path.to_owned()).or_insert_with(read).clone()
    }

    pub(super) fn data(&self, path: &str) -> Rc<Value> {
        let parse = || {
            let text = self.read(path);
            let is_json = path.ends_with(".json");
            let value = if is_json {
                jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()
            } else {
                toml::from_str(&text).ok()
            };
            Rc::new(value.unwrap_or_default())
        };
        self.documents.borrow_mut().entry(path.to_owned()).or_insert_with(parse).clone()
    }

    pub fn has_tests_ending(&self, extension: &str) -> bool {
        self.tested.contains(extension)
    }

    pub fn named(&self, name: &str) -> &[String] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }
}

/// The folder, `.` at the top, and the name.
pub fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or((".", path))
}

/// The file's name without its extension, and the extension.
pub fn stem_and_extension(path: &str) -> (&str, &str) {
    let name = split(path).1;
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn join(folder: &str, path: &str) -> String {
    match (folder, path) {
        (".", only) | (only, ".") => only.to_owned(),
        _ => format!("{folder}/{path}"),
    }
}

/// `folder`, then each folder above it, ending with `.`.
pub fn upward(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| (*folder != ".").then(|| split(folder).0))
}
