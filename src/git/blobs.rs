//! Old content, read from git only as far as it is needed.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::run;
use crate::error::{Error, Result};

/// Larger files are known to have changed, but their old content is never loaded.
const MAX_BYTES: usize = 64 << 20;
/// Files up to this size are read together, since one call of git for each would cost more than holding them.
const SMALL_BYTES: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct Blob {
    repository: Arc<Path>,
    pub id: String,
    content: OnceLock<Option<Arc<[u8]>>>,
}

impl Blob {
    pub fn new(repository: &Arc<Path>, id: &str) -> Self {
        Self { repository: repository.clone(), id: id.to_owned(), content: OnceLock::new() }
    }

    /// One that is in no repository.
    #[cfg(any(fuzzing, test))]
    pub fn holding(content: Arc<[u8]>) -> Self {
        Self { repository: Path::new("").into(), id: String::new(), content: Some(content).into() }
    }

    pub fn content(&self) -> Option<Arc<[u8]>> {
        let read = || run(&self.repository, &["cat-file", "blob", &self.id], &[]).ok().map(Arc::from);
        self.content.get_or_init(read).clone()
    }

    /// Its content, if that costs nothing more.
    pub fn loaded(&self) -> Option<Arc<[u8]>> {
        self.content.get()?.clone()
    }
}

/// Reads the small ones, marks those that are too large, and fails if git lacks any. All are of one repository.
pub(super) fn prepare(blobs: &[&Blob]) -> Result<()> {
    let Some(first) = blobs.first() else { return Ok(()) };
    let ids = |blobs: &mut dyn Iterator<Item = &Blob>| blobs.flat_map(|blob| [&*blob.id, "\n"]).collect::<String>();
    let all = ids(&mut blobs.iter().copied());
    let sizes = run(&first.repository, &["cat-file", "--batch-check=%(objectsize)"], all.as_bytes())?;
    let (mut small, mut room) = (Vec::new(), MAX_BYTES);
    for (blob, size) in blobs.iter().zip(String::from_utf8_lossy(&sizes).lines()) {
        let size: usize = size.parse().map_err(|_| lacking(blob))?;
        if size > MAX_BYTES {
            blob.content.get_or_init(|| None);
        } else if size <= SMALL_BYTES.min(room) {
            room -= size;
            small.push((*blob, size));
        }
    }
    let wanted = ids(&mut small.iter().map(|(blob, _)| *blob));
    let output = run(&first.repository, &["cat-file", "--batch"], wanted.as_bytes())?;
    let mut rest = &output[..];
    for (blob, size) in small {
        let start = memchr::memchr(b'\n', rest).ok_or_else(|| lacking(blob))? + 1;
        let content = rest.get(start..start + size).ok_or_else(|| lacking(blob))?;
        blob.content.get_or_init(|| Some(content.into()));
        rest = rest.get(start + size + 1..).unwrap_or_default();
    }
    Ok(())
}

/// The id that each file would get in the index, which allows for line-end conversion and other filters.
pub(super) fn ids_on_disk(repository: &Path, paths: &[&String]) -> Result<Vec<String>> {
    if paths.is_empty() {
        return Ok(Vec::new());
    }
    let quoted = |path: &&String| {
        format!("\"{}\"\n", path.replace('\\', "\\\\").replace('"', "\\\"").replace('\n', "\\n").replace('\r', "\\r"))
    };
    let input: String = paths.iter().map(quoted).collect();
    let output = run(repository, &["hash-object", "--stdin-paths"], input.as_bytes())?;
    Ok(String::from_utf8_lossy(&output).lines().map(str::to_owned).collect())
}

fn lacking(blob: &Blob) -> Error {
    Error::new(format!("git lacks the object {} of the base", blob.id), "run `git fetch --refetch`")
}
