//! The locked, atomic write.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::sys::{self, signals};

/// One fixed name, so that the next write clears what a killed one left.
pub const DRAFT_NAME: &str = ".autospec-verify.tmp";
/// A run holds the lock only while it writes, so whoever holds it for this long is not about to let go.
const LOCK_PATIENCE: Duration = Duration::from_secs(60);

/// Held while a folder's files are read, edited and replaced. The lock is on the folder itself,
/// because a rename replaces the file, and because a lock file would litter the user's tree.
pub struct FolderLock {
    _folder: File,
    _shield: signals::Shield,
}

impl FolderLock {
    /// Locks the folder that really holds `path`, or `path` itself when it is a folder.
    pub fn around(path: &Path) -> Result<Self> {
        let lock = || {
            let real = resolve(path);
            let folder = File::open(if real.is_dir() { &real } else { real.parent().unwrap_or(&real) })?;
            sys::lock(&folder, LOCK_PATIENCE).map(|()| folder)
        };
        match lock() {
            Ok(folder) => Ok(Self { _folder: folder, _shield: signals::Shield::raise() }),
            Err(error) => {
                signals::check()?;
                let action = format!("lock the folder of {}", path.display());
                Err(match error.kind() {
                    io::ErrorKind::TimedOut => {
                        Error::new(format!("cannot {action}: {error}"), "run again when it has ended")
                    }
                    _ => Error::io(action, &error),
                })
            }
        }
    }
}

/// New text for a file, relative to the root.
#[derive(Clone, Debug)]
pub struct Rewrite {
    pub path: String,
    /// The text that the edit started from; `None` for a new file.
    pub before: Option<Arc<str>>,
    pub after: String,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Saved {
    Written,
    /// Someone who takes no lock saved the file meanwhile, and it is left as they saved it.
    Overtaken,
}

impl Rewrite {
    pub fn changes_nothing(&self) -> bool {
        self.before.as_deref() == Some(&self.after)
    }

    /// The file is whole at every moment, old or new. The caller holds the folder's lock.
    pub fn save(&self, root: &Path) -> Result<Saved> {
        let target = resolve(&root.join(&self.path));
        let draft = target.with_file_name(DRAFT_NAME);
        let saved = self.replace(&target, &draft);
        if !matches!(saved, Ok(Saved::Written)) {
            let _ = fs::remove_file(&draft);
        }
        saved.map_err(|error| Error::io(format!("write {}, which is unchanged", self.path), &error))
    }

    fn replace(&self, target: &Path, draft: &Path) -> io::Result<Saved> {
        let original = fs::metadata(target).ok();
        if original.is_some() {
            // A rename would get past a read-only file.
            sys::ensure_writable(target)?;
        } else if let Some(folder) = target.parent() {
            fs::create_dir_all(folder)?;
        }
        let _ = fs::remove_file(draft);
        let mut file = if original.is_some() { sys::create_private_file(draft) } else { File::create_new(draft) }?;
        file.write_all(self.after.as_bytes())?;
        if let Some(original) = original {
            sys::copy_access(&original, &file)?;
        }
        file.sync_all()?;
        if fs::read(target).ok().as_deref() != self.before.as_deref().map(str::as_bytes) {
            return Ok(Saved::Overtaken);
        }
        fs::rename(draft, target)?;
        Ok(Saved::Written)
    }
}

fn resolve(path: &Path) -> PathBuf {
    fs::canonicalize(path).unwrap_or_else(|_| path.to_owned())
}
