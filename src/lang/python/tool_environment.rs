//! `uvx`, pre-commit and prek install us into a virtual environment of our own, and put it first on PATH.
//! Its bare `python3` would then stand in for the user's, which has their packages.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// What pre-commit and prek write into the environment of a hook.
const HOOK_MARKERS: [&str; 3] = [".install_state_v1", ".install_state_v2", ".prek-hook.json"];
/// pre-commit installs its placeholder for a local hook.
const BARE_PACKAGES: [&str; 5] =
    ["autospec_verify-", "pip-", "setuptools-", "wheel-", "pre_commit_placeholder_package-"];

/// Moves such an environment to the end of PATH, where commands still find us.
///
/// # Safety
///
/// No other thread may be running, since this changes our own environment variables.
pub unsafe fn leave_tool_environment() {
    let mut folders: Vec<PathBuf> = env::split_paths(&env::var_os("PATH").unwrap_or_default()).collect();
    let ours = folders.first().filter(|first| first.join("autospec-verify").exists());
    let Some(environment) = ours.and_then(|programs| programs.parent()) else { return };
    let is_active = env::var_os("VIRTUAL_ENV").is_some_and(|active| active == environment);
    // `uv run` sets UV too, but activates the project's environment.
    let is_from_uvx = env::var_os("UV").is_some() && !is_active;
    let is_from_hook = HOOK_MARKERS.iter().any(|marker| environment.join(marker).exists());
    if !(is_from_uvx || is_from_hook) || !is_bare(environment) {
        return;
    }
    folders.rotate_left(1);
    let Ok(path) = env::join_paths(folders) else { return };
    // SAFETY: the caller runs no other thread.
    unsafe {
        env::set_var("PATH", path);
        if is_active {
            env::remove_var("VIRTUAL_ENV");
        }
    }
}

/// A user who installed more beside us, as with `uvx --with pytest`, wants the checks to use it.
fn is_bare(environment: &Path) -> bool {
    let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
    let installed = entries(environment.join("lib")).flat_map(|version| entries(version.path().join("site-packages")));
    let names = installed.map(|entry| entry.file_name().to_string_lossy().into_owned());
    let mut packages = names.filter(|name| name.ends_with(".dist-info"));
    environment.join("pyvenv.cfg").exists() && packages.all(|name| BARE_PACKAGES.iter().any(|it| name.starts_with(it)))
}
