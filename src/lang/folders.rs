//! What the languages' tools make of a folder.

const INSTALLED_PACKAGES: [&str; 3] = ["node_modules", ".venv", "site-packages"];

/// Others' code, whether or not a `.gitignore` says so.
pub fn holds_installed_packages(folder: &str) -> bool {
    INSTALLED_PACKAGES.contains(&folder)
}
