//! Where the user's settings and caches live.

use std::path::PathBuf;

/// The folder that an XDG variable names, or else its default in the home folder.
pub fn user_folder(variable: &str, default: &str) -> Option<PathBuf> {
    let named = std::env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    named.or_else(|| Some(std::env::home_dir()?.join(default)))
}

/// Holds all that we keep between runs.
pub fn cache_folder() -> Option<PathBuf> {
    Some(user_folder("XDG_CACHE_HOME", ".cache")?.join("autospec-verify"))
}
