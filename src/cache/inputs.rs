//! The content and mode of many files as one digest, reading only those that changed.

use std::collections::HashMap;
use std::path::Path;
use std::time::SystemTime;

use super::{Rewrites, Store};
use crate::workspace::{DeclaredReports, Digest, Held, digest_bytes, digest_file, map_many};

/// The index is saved in parts of this many files, each of which fits the store.
const INDEX_PART: usize = 50_000;
const DOCUMENTS: [&[u8]; 4] = [b".yaml", b".yml", b".json", b".md"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Seen {
    pub content: blake3::Hash,
    /// Differs too when a file was rewritten with what it held.
    pub stamps: blake3::Hash,
    /// The same without documents, some of which we write ourselves.
    pub work_stamps: blake3::Hash,
}

impl Seen {
    pub fn together(parts: &[Self]) -> Self {
        let hash = |of: fn(&Self) -> &blake3::Hash| {
            blake3::hash(&parts.iter().flat_map(|part| *of(part).as_bytes()).collect::<Vec<u8>>())
        };
        Self { content: hash(|it| &it.content), stamps: hash(|it| &it.stamps), work_stamps: hash(|it| &it.work_stamps) }
    }
}

struct File {
    /// A digest of its stamp.
    stamp: Digest,
    content: Digest,
    settled: bool,
}

pub struct Inputs<'a> {
    root: &'a Path,
    store: &'a Store,
    rewrites: Rewrites,
    outputs: &'a DeclaredReports<'a>,
    /// Content by stamp, from earlier runs.
    index: HashMap<Digest, Digest>,
    /// The part of it that still holds, and what this run added.
    current: Vec<(Digest, Digest)>,
}

impl<'a> Inputs<'a> {
    pub fn new(root: &'a Path, store: &'a Store, outputs: &'a DeclaredReports<'a>) -> Self {
        let mut index = HashMap::new();
        for part in (0..).map_while(|part| store.get(&store.key(&format!("index {part}"), root))) {
            let (digests, _) = part.as_chunks::<16>();
            index.extend(digests.as_chunks::<2>().0.iter().map(|[stamp, content]| (*stamp, *content)));
        }
        Self { root, store, rewrites: super::rewrites(store, root), outputs, index, current: Vec::new() }
    }

    pub fn look(&mut self, held: &[Held]) -> Seen {
        let now = SystemTime::now();
        let files = map_many(held, |held| self.file(held, now));
        let (mut content, mut stamps, mut work_stamps) = (Vec::new(), Vec::new(), Vec::new());
        for (Held { path, stamp, .. }, file) in held.iter().zip(files).filter_map(|(held, file)| Some((held, file?))) {
            self.current.extend(file.settled.then_some((file.stamp, file.content)));
            stamps.extend(file.stamp.iter().chain(&file.content));
            if !DOCUMENTS.iter().any(|ending| path.as_os_str().as_encoded_bytes().ends_with(ending)) {
                work_stamps.extend(file.stamp);
            }
            let rewrite =
                path.to_str().and_then(|path| self.rewrites.get(path)).filter(|(written, _)| *written == file.content);
            if let Some(digest) = rewrite.map_or(Some(file.content), |(_, original)| *original) {
                content.extend(path.as_os_str().as_encoded_bytes());
                content.extend([0].iter().chain(&digest).chain(&stamp.mode.to_le_bytes()));
            }
        }
        Seen { content: blake3::hash(&content), stamps: blake3::hash(&stamps), work_stamps: blake3::hash(&work_stamps) }
    }

    /// `None` for what counts as absent.
    fn file(&self, held: &Held, now: SystemTime) -> Option<File> {
        if self.outputs.contains(&held.path.to_string_lossy()) {
            return None;
        }
        let stamp = digest_bytes(&held.stamp.bytes());
        let settled = held.stamp.is_settled(now);
        if let Some(target) = &held.target {
            return Some(File { stamp, content: digest_bytes(target.as_os_str().as_encoded_bytes()), settled: false });
        }
        // Reading all of a monorepo would be a wait of our own making, so there a stamp stands for the content.
        if held.is_tracked && held.is_outside_root() && settled {
            return Some(File { stamp, content: stamp, settled: false });
        }
        let content = self.index.get(&stamp).copied().or_else(|| digest_file(&self.root.join(&held.path)))?;
        Some(File { stamp, content, settled })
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
