//! The files that git knows of.

use std::path::{Path, PathBuf};

use super::run;
use crate::error::Result;
use crate::sys::path_from_bytes;

pub(super) const SUBMODULE_MODE: u32 = 0o160000;
const UNTRACKED: [&str; 2] = ["--others", "--exclude-standard"];

/// A file that is tracked, or that is untracked and not ignored. A repository inside this one is one entry.
#[derive(Clone)]
pub struct Listed {
    pub path: PathBuf,
    pub is_tracked: bool,
}

pub(super) struct Staged {
    pub path: String,
    pub mode: u32,
    pub id: String,
    /// Git was told to take its word for it, and does not look at the disk.
    pub is_unwatched: bool,
    /// A sparse checkout may leave it out, which removes nothing.
    pub may_be_absent: bool,
}

/// The files below a folder, from there.
pub fn files_in(folder: &Path) -> Result<Vec<Listed>> {
    ls_files(folder, &["--cached", UNTRACKED[0], UNTRACKED[1]], listed)
}

/// The tracked files in the rest of the repository. Its untracked ones could be a whole home folder.
pub fn files_around(folder: &Path) -> Result<Vec<Listed>> {
    ls_files(folder, &["--cached", "--", ":/", ":!."], listed)
}

/// From the top of the repository.
pub(super) fn untracked(folder: &Path) -> Result<Vec<Listed>> {
    ls_files(folder, &["--full-name", UNTRACKED[0], UNTRACKED[1]], listed)
}

pub(super) fn staged(top: &Path) -> Result<Vec<Staged>> {
    ls_files(top, &["--stage"], |tag, record| {
        let record = String::from_utf8_lossy(record);
        let (header, path) = record.split_once('\t')?;
        let mut words = header.split(' ');
        let (mode, id) = (u32::from_str_radix(words.next()?, 8).ok()?, words.next()?.to_owned());
        let may_be_absent = tag.eq_ignore_ascii_case(&b's');
        let is_unwatched = may_be_absent || tag.is_ascii_lowercase();
        Some(Staged { path: path.to_owned(), mode, id, is_unwatched, may_be_absent })
    })
}

fn listed(tag: u8, path: &[u8]) -> Option<Listed> {
    Some(Listed { path: path_from_bytes(path.strip_suffix(b"/").unwrap_or(path)).to_owned(), is_tracked: tag != b'?' })
}

/// Each record is a tag, a space, and what `args` ask for.
fn ls_files<T>(folder: &Path, args: &[&str], parse: impl Fn(u8, &[u8]) -> Option<T>) -> Result<Vec<T>> {
    let output = run(folder, &[&["ls-files", "-z", "-v"], args].concat(), &[])?;
    Ok(output.split(|byte| *byte == 0).filter_map(|record| parse(*record.first()?, record.get(2..)?)).collect())
}
