//! A private temporary folder that goes when it is dropped or, after a kill, with a later run.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use crate::sys::{self, signals::Shield};

pub const PREFIX: &str = "autospec-trial-";
/// Locked for as long as the folder's run lives.
const LOCK: &str = "in-use";
const CONTENT: &str = "work";

pub struct Folder {
    path: PathBuf,
    _lock: File,
    /// A signal waits until the folder is gone.
    _shield: Shield,
}

impl Folder {
    pub fn new() -> io::Result<Self> {
        // Ignored files such as `.env` are copied too, and may hold secrets.
        let made = tempfile::Builder::new().prefix(PREFIX).permissions(sys::permissions(0o700)).tempdir()?;
        let path = made.path().canonicalize()?;
        // Locked before it has its name, or another run could take the folder for abandoned.
        let lock = tempfile::NamedTempFile::new_in(&path)?;
        lock.as_file().lock()?;
        let lock = lock.persist(path.join(LOCK))?;
        drop(made.keep());
        Ok(Self { path, _lock: lock, _shield: Shield::raise() })
    }

    pub fn content(&self) -> PathBuf {
        self.path.join(CONTENT)
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        clear(&self.path);
    }
}

/// Removes this user's folders whose run is gone.
pub fn clear_abandoned() {
    for entry in fs::read_dir(std::env::temp_dir()).into_iter().flatten().flatten() {
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.metadata().is_ok_and(|found| found.is_dir() && sys::is_own(&found));
        let lock = is_ours.then(|| File::open(entry.path().join(LOCK)).ok()).flatten();
        if lock.as_ref().is_some_and(|lock| lock.try_lock().is_ok()) {
            clear(&entry.path());
        }
    }
}

/// The lock goes last, so that a removal which is cut short is taken up again.
fn clear(folder: &Path) {
    let _ = remove(&folder.join(CONTENT)).and_then(|()| remove(folder));
}

/// Removes whatever is there, read-only folders too, and follows no link.
pub fn remove(path: &Path) -> io::Result<()> {
    match path.symlink_metadata() {
        Err(_) => Ok(()),
        Ok(found) if !found.is_dir() => fs::remove_file(path),
        Ok(_) => fs::remove_dir_all(path).or_else(|_| {
            sys::set_mode(path, 0o700)?;
            fs::read_dir(path)?.try_for_each(|entry| remove(&entry?.path()))?;
            fs::remove_dir(path)
        }),
    }
}
