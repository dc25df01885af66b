//! The content and mode of many files as one digest, reading only those that changed.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{Rewrites, Store};
use crate::git;
use crate::sys::Stamp;
use crate::workspace::{Digest, digest_bytes, digest_file, map_many, walk};

/// The index is saved in parts of this many files, each of which fits the store.
const INDEX_PART: usize = 50_000;
const DOCUMENTS: [&[u8]; 4] = [b".yaml", b".yml", b".json", b".md"];

/// Every file that git does not ignore, sorted. Outside git, every file that no `.gitignore` names.
pub fn project_files(root: &Path) -> Vec<PathBuf> {
    let listing = git::listing(root, true, true).unwrap_or_default();
    let mut paths: Vec<&[u8]> = listing.split(|byte| *byte == 0).filter(|path| !path.is_empty()).collect();
    // Git also lists nothing in a folder that it ignores as a whole.
    if paths.is_empty() {
        let kept = Some(walk(root, ".", true)).filter(|files| !files.is_empty());
        return kept.unwrap_or_else(|| walk(root, ".", false)).into_iter().map(PathBuf::from).collect();
    }
    paths.sort();
    paths.dedup();
    paths.into_iter().map(|path| OsStr::from_bytes(path).into()).collect()
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    pub content: blake3::Hash,
    /// Differs too when a file was rewritten with what it held.
    pub stamps: blake3::Hash,
    /// The same without documents, some of which we write ourselves.
    pub work_stamps: blake3::Hash,
}

struct File {
    /// A digest of its stamp.
    stamp: Digest,
    content: Digest,
    mode: u32,
    settled: bool,
}

pub struct Inputs<'a> {
    root: &'a Path,
    store: &'a Store,
    rewrites: Rewrites,
    /// Declared reports, which commands write.
    outputs: HashSet<&'a Path>,
    /// Content by stamp, from earlier runs.
    index: HashMap<Digest, Digest>,
    /// The part of it that still holds, and what this run added.
    current: Vec<(Digest, Digest)>,
}

impl<'a> Inputs<'a> {
    pub fn new(root: &'a Path, store: &'a Store, outputs: HashSet<&'a Path>) -> Self {
        let mut index = HashMap::new();
        for part in (0..).map_while(|part| store.get(&store.key(&format!("index {part}"), root))) {
            let (digests, _) = part.as_chunks::<16>();
            index.extend(digests.as_chunks::<2>().0.iter().map(|[stamp, content]| (*stamp, *content)));
        }
        Self { root, store, rewrites: super::rewrites(store, root), outputs, index, current: Vec::new() }
    }

    pub fn look(&mut self, paths: &[PathBuf]) -> Seen {
        let now = SystemTime::now();
        let files = map_many(paths, |path| self.file(path, now, 0));
        let (mut content, mut stamps, mut work_stamps) = (Vec::new(), Vec::new(), Vec::new());
        for (path, file) in paths.iter().zip(files).filter_map(|(path, file)| Some((path, file?))) {
            self.current.extend(file.settled.then_some((file.stamp, file.content)));
            stamps.extend(file.stamp.iter().chain(&file.content));
            if !DOCUMENTS.iter().any(|ending| path.as_os_str().as_bytes().ends_with(ending)) {
                work_stamps.extend(file.stamp);
            }
            let rewrite =
                path.to_str().and_then(|path| self.rewrites.get(path)).filter(|(written, _)| *written == file.content);
            if let Some(digest) = rewrite.map_or(Some(file.content), |(_, original)| *original) {
                content.extend(path.as_os_str().as_bytes());
                content.extend([0].iter().chain(&digest).chain(&file.mode.to_le_bytes()));
            }
        }
        Seen { content: blake3::hash(&content), stamps: blake3::hash(&stamps), work_stamps: blake3::hash(&work_stamps) }
    }

    /// `None` for what counts as absent.
    fn file(&self, path: &Path, now: SystemTime, depth: usize) -> Option<File> {
        let full = self.root.join(path);
        let own =
            fs::symlink_metadata(&full).ok().filter(|_| self.outputs.is_empty() || !self.outputs.contains(path))?;
        let (stamp, mode) = (Stamp::of(&own), Stamp::of(&own).mode);
        if own.is_file() {
            let key = digest_bytes(&stamp.bytes());
            let content = self.index.get(&key).copied().or_else(|| digest_file(&full))?;
            return Some(File { stamp: key, content, mode, settled: stamp.is_settled(now) });
        }
        // A link, a submodule or a nested repository stands for all that is behind it.
        let mut content = fs::read_link(&full).unwrap_or_default().into_os_string().into_encoded_bytes();
        let mut stamps = Vec::new();
        let real = full.canonicalize().ok().filter(|_| depth < 4);
        let behind = match real {
            Some(real) if own.is_symlink() && real.is_dir() && real.starts_with(self.root) => Vec::new(),
            Some(real) if real.is_dir() => walk(&real, ".", true).iter().map(|file| real.join(file)).collect(),
            real => Vec::from_iter(real.filter(|_| own.is_symlink())),
        };
        for (path, file) in behind.iter().filter_map(|path| Some((path, self.file(path, now, depth + 1)?))) {
            content.extend(path.as_os_str().as_bytes().iter().chain(&file.content).chain(&file.mode.to_le_bytes()));
            stamps.extend(file.stamp);
        }
        Some(File { stamp: digest_bytes(&stamps), content: digest_bytes(&content), mode, settled: false })
    }

    pub fn save_index(&mut self) {
        if self.current.iter().all(|(stamp, _)| self.index.contains_key(stamp)) {
            return;
        }
        self.current.sort_unstable();
        self.current.dedup();
        for (number, part) in self.current.chunks(INDEX_PART).enumerate() {
            let bytes: Vec<u8> =
                part.iter().flat_map(|(stamp, content)| stamp.iter().chain(content)).copied().collect();
            self.store.put(&self.store.key(&format!("index {number}"), self.root), &bytes);
        }
        self.index.extend(self.current.iter().copied());
    }
}
