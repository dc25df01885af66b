//! What differs from a commit, uncommitted work included.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::blobs::{self, Blob};
use super::command::{fields, line, query};
use super::index::{self, SUBMODULE_MODE, Staged};
use super::{renames, run};
use crate::error::{Error, Result};
use crate::model::pattern::path_from;

const LINK_MODE: u32 = 0o120000;

pub(super) type Files = BTreeMap<String, FileChange>;

#[derive(Clone, Debug, Default)]
pub struct FileChange {
    /// Whether the base has a file here.
    pub existed: bool,
    pub exists: bool,
    /// Its mode at the base, such as `0o100755`.
    pub old_mode: u32,
    /// The removed path that this new file came from.
    pub renamed_from: Option<String>,
    pub(super) blob: Option<Arc<Blob>>,
}

impl FileChange {
    /// A file that the base lacks.
    pub fn added() -> Self {
        Self { exists: true, ..Self::default() }
    }

    /// One that held this content, without a repository.
    #[cfg(any(fuzzing, test))]
    pub fn having_held(content: Option<Arc<[u8]>>) -> Self {
        Self { existed: content.is_some(), blob: content.map(Blob::holding).map(Arc::new), ..Self::default() }
    }

    /// Its content at the base; `None` also for a submodule and for a very large file.
    pub fn before(&self) -> Option<Arc<[u8]>> {
        self.blob.as_ref()?.content()
    }

    pub fn was_file(&self) -> bool {
        self.blob.is_some()
    }

    pub fn was_link(&self) -> bool {
        self.old_mode == LINK_MODE
    }

    fn of_entry(repository: &Arc<Path>, old_mode: u32, id: &str, exists: bool) -> Self {
        let has_content = old_mode != 0 && old_mode != SUBMODULE_MODE;
        let blob = has_content.then(|| Arc::new(Blob::new(repository, id)));
        Self { existed: old_mode != 0, exists, old_mode, renamed_from: None, blob }
    }
}

/// Keyed by path from the root. A rename is a removal and an addition.
#[derive(Default)]
pub struct Difference {
    /// The root's own files. A submodule in which anything differs is one of them.
    pub files: Files,
    /// The files above the root, whose paths start with `../`, and those inside submodules.
    pub beyond: Files,
    /// Every file of which git can tell whether it changed.
    pub visible: BTreeSet<String>,
    /// Those of them that are tracked as links.
    pub links: Vec<String>,
}

/// `root` is canonical.
pub fn changes_since(root: &Path, base: &str) -> Result<Difference> {
    let top = PathBuf::from(line(root, &["rev-parse", "--show-toplevel"])?);
    let top = top.canonicalize().map_err(|error| Error::io(format!("find {}", top.display()), &error))?;
    let whole = of_repository(&top.as_path().into(), root, base)?;
    if top == root {
        return Ok(whole);
    }
    let from_root = |path: &str| path_from(root, &top.join(path));
    let is_inside = |path: &String| !path.starts_with("../");
    let visible = whole.visible.iter().map(|path| from_root(path)).collect();
    let beyond = whole.beyond.into_iter().map(|(path, file)| (from_root(&path), file)).collect();
    let links = whole.links.iter().map(|path| from_root(path)).collect();
    let mut difference = Difference { files: Files::new(), beyond, visible, links };
    for (path, file) in whole.files {
        let (path, renamed_from) = (from_root(&path), file.renamed_from.as_deref().map(from_root).filter(is_inside));
        let files = if is_inside(&path) { &mut difference.files } else { &mut difference.beyond };
        files.insert(path, FileChange { renamed_from, ..file });
    }
    Ok(difference)
}

/// What git's index says, which may be too much or too little.
#[derive(Default)]
struct Reported {
    files: Files,
    /// Those that may have been touched only.
    doubtful: HashSet<String>,
    /// The base's commit of each submodule that is reported.
    submodules: BTreeMap<String, String>,
}

/// Untracked files are looked for only in `folder`.
fn of_repository(top: &Arc<Path>, folder: &Path, base: &str) -> Result<Difference> {
    let (reported, untracked) = std::thread::scope(|scope| {
        let listing = scope.spawn(|| index::untracked(folder));
        (diff_index(top, base), listing.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    });
    let (mut reported, staged) = (reported?, index::staged(top)?);
    let untracked: Vec<String> = untracked?.iter().map(|file| file.path.to_string_lossy().into_owned()).collect();
    for path in &untracked {
        reported.files.entry(path.clone()).or_default().exists = true;
    }
    add_unwatched(top, &staged, &mut reported);
    let mut files = without_touched(top, reported.files, &reported.doubtful)?;
    renames::pair_unstaged(top, &mut files);
    let visible = staged.iter().map(|entry| entry.path.clone()).chain(untracked).collect();
    let links = staged.iter().filter(|entry| entry.mode == LINK_MODE).map(|entry| entry.path.clone()).collect();
    let mut difference = Difference { files, beyond: Files::new(), visible, links };
    for entry in staged.iter().filter(|entry| entry.mode == SUBMODULE_MODE) {
        let is_new = difference.files.get(&entry.path).is_some_and(|file| file.old_mode != SUBMODULE_MODE);
        let base = (!is_new).then(|| reported.submodules.get(&entry.path).unwrap_or(&entry.id).as_str());
        add_submodule(top, &entry.path, base, &mut difference)?;
    }
    Ok(difference)
}

fn diff_index(top: &Arc<Path>, base: &str) -> Result<Reported> {
    // Plumbing, because `git diff` refreshes the index. The flag overrides a setting that would hide a submodule.
    let args = ["diff-index", "--raw", "-z", "--no-abbrev", "-M", "--ignore-submodules=dirty", base, "--"];
    let raw = run(top, &args, &[])?;
    let (mut reported, mut fields) = (Reported::default(), fields(&raw));
    while let (Some(header), Some(path)) = (fields.next(), fields.next()) {
        let [old_mode, new_mode, old_id, new_id, status] = header[1..].split(' ').collect::<Vec<_>>()[..] else {
            return Err(Error::new(format!("cannot read `{header}` from `git diff-index`"), "try a newer git"));
        };
        let renamed_to = if status.starts_with('R') { fields.next() } else { None };
        let exists = new_mode != "000000" && renamed_to.is_none();
        let mode = u32::from_str_radix(old_mode, 8).unwrap_or(0);
        if mode == SUBMODULE_MODE {
            reported.submodules.insert(path.clone(), old_id.to_owned());
        } else if exists && old_mode == new_mode && new_id.bytes().all(|digit| digit == b'0') {
            reported.doubtful.insert(path.clone());
        }
        let mut file = FileChange::of_entry(top, mode, old_id, exists);
        // A file that left the index may still be on the disk, and even be ignored.
        if !exists && top.join(&path).symlink_metadata().is_ok_and(|found| !found.is_dir()) {
            file.exists = true;
            reported.doubtful.insert(path.clone());
        }
        if let Some(new) = renamed_to {
            let renamed_from = (!file.exists).then(|| path.clone());
            reported.files.insert(new, FileChange { renamed_from, ..FileChange::added() });
        }
        reported.files.insert(path, file);
    }
    Ok(reported)
}

/// The files that git was told not to look at.
fn add_unwatched(top: &Arc<Path>, staged: &[Staged], reported: &mut Reported) {
    for entry in staged.iter().filter(|entry| entry.is_unwatched && entry.mode != SUBMODULE_MODE) {
        let exists = top.join(&entry.path).symlink_metadata().is_ok();
        if (exists || !entry.may_be_absent) && !reported.files.contains_key(&entry.path) {
            reported.files.insert(entry.path.clone(), FileChange::of_entry(top, entry.mode, &entry.id, exists));
            reported.doubtful.insert(entry.path.clone());
        }
    }
}

fn without_touched(top: &Path, mut files: Files, doubtful: &HashSet<String>) -> Result<Files> {
    let is_plain = |path: &&String| top.join(path).symlink_metadata().is_ok_and(|found| found.is_file());
    let plain: Vec<&String> = doubtful.iter().filter(is_plain).collect();
    for (path, id) in plain.iter().zip(blobs::ids_on_disk(top, &plain)?) {
        if files[*path].blob.as_ref().is_some_and(|blob| blob.id == id) {
            files.remove(*path);
        }
    }
    blobs::prepare(&files.values().filter_map(|file| file.blob.as_deref()).collect::<Vec<_>>())?;
    // That leaves links, and files that were committed with the line ends that git would now convert.
    files.retain(|path, file| {
        let before = file.blob.as_ref().and_then(|blob| blob.loaded()).filter(|_| doubtful.contains(path));
        !before.is_some_and(|before| holds(&top.join(path), &before))
    });
    Ok(files)
}

/// As in git, the content of a link is where it points.
fn holds(path: &Path, content: &[u8]) -> bool {
    if let Ok(target) = fs::read_link(path) {
        return target.as_os_str().as_encoded_bytes() == content;
    }
    let has_the_size = fs::metadata(path).is_ok_and(|now| now.is_file() && now.len() == content.len() as u64);
    has_the_size && fs::read(path).is_ok_and(|now| now == content)
}

/// Nothing becomes visible in a submodule that is not checked out, or that lacks the base's commit.
fn add_submodule(top: &Path, path: &str, base: Option<&str>, difference: &mut Difference) -> Result<()> {
    let folder: Arc<Path> = top.join(path).into();
    if !folder.join(".git").exists() {
        return Ok(());
    }
    let base = match base {
        Some(commit) => commit.to_owned(),
        None => line(&folder, &["hash-object", "-t", "tree", "--stdin"])?,
    };
    let is_known = query(&folder, &["rev-parse", "--verify", "--quiet", &format!("{base}^{{tree}}")], &[])?.is_some();
    let inner = if is_known { of_repository(&folder, &folder, &base)? } else { Difference::default() };
    if !is_known || !inner.files.is_empty() {
        let changed = FileChange { existed: true, old_mode: SUBMODULE_MODE, ..FileChange::added() };
        difference.files.entry(path.to_owned()).or_insert(changed);
    }
    difference.visible.extend(inner.visible.iter().map(|file| format!("{path}/{file}")));
    difference.links.extend(inner.links.iter().map(|link| format!("{path}/{link}")));
    for (file, change) in inner.files.into_iter().chain(inner.beyond) {
        difference.beyond.insert(format!("{path}/{file}"), FileChange { renamed_from: None, ..change });
    }
    Ok(())
}
