//! The diff of a task's files, for its reviewer.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::with_task;
use crate::app::Project;
use crate::app::review::Target;
use crate::error::Result;
use crate::git::{self, FileChange};
use crate::model::pattern::{Pattern, normalize};
use crate::workspace::Resolver;

const MAX_FILES: usize = 100;
const MAX_FILE_BYTES: usize = 1 << 20;
const MAIN_BRANCHES: [&str; 6] = ["origin/HEAD", "origin/main", "origin/master", "main", "master", "HEAD"];

type Changes = BTreeMap<String, FileChange>;

#[derive(Serialize)]
pub struct Diff {
    #[serde(flatten)]
    against: Against,
    files: Vec<FileDiff>,
    /// How many more files changed.
    omitted: usize,
}

#[derive(Default, Serialize)]
struct Against {
    /// `None` when git has no commit, and whole files are shown.
    base: Option<String>,
    /// When nothing differs from the base: the commit that is shown instead.
    commit: Option<String>,
}

#[derive(Serialize)]
struct FileDiff {
    path: String,
    /// Unified hunks, with no file header.
    patch: String,
    note: Option<&'static str>,
}

/// Against the merge base with `since`, or else with the main branch, uncommitted work included.
pub fn diff(project: &Project, target: &Target, since: Option<&str>) -> Result<Diff> {
    with_task(project, target, |spec, task| {
        let root = &project.root;
        let paths: Vec<String> = task.paths().filter_map(|path| normalize(&path.text)).collect();
        let patterns: Vec<Pattern> = paths.iter().map(|path| Pattern::new(path)).collect();
        let is_output = project.outputs(std::slice::from_ref(spec));
        let is_own = |path: &str| !is_output(path) && patterns.iter().any(|pattern| pattern.matches(path));
        let present = Resolver::new(root).union(&paths);
        let (against, changes) = changes_in_git(root, since, &paths, &is_own)?.unwrap_or_else(|| {
            let new = |path: &String| (path.clone(), FileChange::added());
            (Against::default(), present.iter().filter(|path| is_own(path)).map(new).collect())
        });
        let mut files: Vec<FileDiff> =
            changes.iter().take(MAX_FILES).map(|(path, change)| file_diff(root, path, change)).collect();
        // That a file was named and never touched is worth a reviewer's notice.
        let untouched =
            present.iter().filter(|path| paths.contains(path) && is_own(path) && !changes.contains_key(*path));
        files.extend(untouched.map(|path| FileDiff {
            path: path.clone(),
            patch: String::new(),
            note: Some("no change in git"),
        }));
        Ok(Diff { against, files, omitted: changes.len().saturating_sub(MAX_FILES) })
    })?
}

/// `None` when there is no commit to compare with.
fn changes_in_git(
    root: &Path,
    since: Option<&str>,
    paths: &[String],
    is_own: &dyn Fn(&str) -> bool,
) -> Result<Option<(Against, Changes)>> {
    let changes_since = |base: &str| -> Result<Changes> {
        Ok(git::changes_since(root, base)?.files.into_iter().filter(|(path, _)| is_own(path)).collect())
    };
    let has_base = |name: &&str| ask(root, &["merge-base", name, "HEAD"]).is_some();
    let Some(reference) = since.or_else(|| MAIN_BRANCHES.into_iter().find(has_base)) else { return Ok(None) };
    let changes = changes_since(&git::merge_base(root, reference)?.commit)?;
    let base = Some(reference.to_owned());
    // Work that is committed on the main branch itself differs from nothing there.
    if let Some((commit, parent)) = (changes.is_empty() && since.is_none()).then(|| last_commit(root, paths)).flatten()
    {
        return Ok(Some((Against { base, commit: Some(commit) }, changes_since(&parent)?)));
    }
    Ok(Some((Against { base, commit: None }, changes)))
}

/// The last commit that touched any of the paths, and what came before it.
fn last_commit(root: &Path, paths: &[String]) -> Option<(String, String)> {
    paths.first()?;
    let mut args = vec!["rev-list", "-1", "--abbrev-commit", "--first-parent", "HEAD", "--"];
    args.extend(paths.iter().map(String::as_str));
    let commit = ask(root, &args)?;
    let empty_tree = || ask(root, &["hash-object", "-t", "tree", "--stdin"]);
    let parent = ask(root, &["rev-parse", "--verify", "--quiet", &format!("{commit}^")]).or_else(empty_tree)?;
    Some((commit, parent))
}

fn ask(root: &Path, args: &[&str]) -> Option<String> {
    let answer = git::run(root, args, &[]).ok()?;
    Some(String::from_utf8_lossy(&answer).trim().to_owned()).filter(|answer| !answer.is_empty())
}

fn file_diff(root: &Path, path: &str, change: &FileChange) -> FileDiff {
    let before = if change.existed {
        change.before().filter(|bytes| bytes.len() <= MAX_FILE_BYTES)
    } else {
        Some(Default::default())
    };
    let after = if change.exists { content(root, path) } else { Some(Vec::new()) };
    let (patch, note) = match before.zip(after) {
        None => (String::new(), Some("not shown: over 1 MiB, or not a file of the project")),
        Some((before, after)) if before.contains(&0) || after.contains(&0) => (String::new(), Some("binary")),
        Some((before, after)) => {
            let (before, after) = (String::from_utf8_lossy(&before), String::from_utf8_lossy(&after));
            let lines =
                similar::TextDiff::configure().timeout(Duration::from_millis(200)).diff_lines(&*before, &*after);
            let note = if change.exists { (!change.existed).then_some("new") } else { Some("removed") };
            (lines.unified_diff().to_string(), note)
        }
    };
    FileDiff { path: path.to_owned(), patch, note }
}

/// As in git, the content of a link is where it points. Nothing outside the root is read.
fn content(root: &Path, path: &str) -> Option<Vec<u8>> {
    let path = root.join(path);
    path.parent()?.canonicalize().ok().filter(|folder| folder.starts_with(root))?;
    if let Ok(link) = fs::read_link(&path) {
        return Some(link.into_os_string().into_encoded_bytes());
    }
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES as u64)?;
    fs::read(path).ok()
}
