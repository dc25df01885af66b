//! The part of a job's key that is not the project's files: its command, environment and programs.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};

use super::Store;
use super::store::CacheKey;
use crate::model::Job;
use crate::model::words::is_plain_in_shell;
use crate::sys::Stamp;

/// Variables that change by themselves. One that ends in `_` is a prefix. docs/cache.md lists them.
const VOLATILE: [&str; 27] = [
    "PWD",
    "OLDPWD",
    "SHLVL",
    "COLUMNS",
    "LINES",
    "WINDOWID",
    "TMUX",
    "TMUX_PANE",
    "STY",
    "GPG_TTY",
    "SSH_",
    "TERM_SESSION_ID",
    "ITERM_SESSION_ID",
    "XDG_SESSION_",
    "VSCODE_",
    "INVOCATION_ID",
    "JOURNAL_STREAM",
    "HYPERFINE_",
    "GITHUB_RUN_",
    "GITHUB_OUTPUT",
    "GITHUB_ENV",
    "GITHUB_PATH",
    "GITHUB_STATE",
    "GITHUB_STEP_SUMMARY",
    "RUNNER_TRACKING_ID",
    "CI_JOB_",
    "CI_PIPELINE_",
];

pub struct Keys {
    root: PathBuf,
    shared: blake3::Hasher,
    programs: HashMap<(OsString, PathBuf, String), Option<Stamp>>,
}

impl Keys {
    pub fn new(store: &Store, root: &Path) -> Self {
        let is_volatile = |name: &str| {
            name == "_"
                || VOLATILE.iter().any(|known| name == *known || (known.ends_with('_') && name.starts_with(known)))
        };
        let mut variables: Vec<_> =
            std::env::vars_os().filter(|(name, _)| !name.to_str().is_some_and(is_volatile)).collect();
        variables.sort();
        let mut shared = store.hasher("result");
        shared.update(root.as_os_str().as_encoded_bytes());
        for (name, value) in variables {
            shared.update(&[0]).update(name.as_encoded_bytes()).update(b"=").update(value.as_encoded_bytes());
        }
        Self { root: root.to_owned(), shared, programs: HashMap::new() }
    }

    pub fn of(&mut self, job: &Job, files: &blake3::Hash) -> CacheKey {
        let mut hasher = self.shared.clone();
        hasher.update(files.as_bytes()).update(serde_json::json!([job.command, job.wants]).to_string().as_bytes());
        let search =
            job.command.env.get("PATH").map(OsString::from).or_else(|| std::env::var_os("PATH")).unwrap_or_default();
        let cwd = self.root.join(&job.command.cwd);
        // Any word may be a program: `env go test`, `xargs gofmt`, `a && b`.
        let words = job.command.line.split(|c: char| c.is_ascii() && !is_plain_in_shell(c));
        for word in words.filter(|word| !word.is_empty() && !word.starts_with('-')).chain(["bash"]) {
            let program = self.programs.entry((search.clone(), cwd.clone(), word.to_owned()));
            let stamp = program.or_insert_with(|| resolve(word, &search, &cwd));
            hasher.update(&stamp.map_or([0; 64], |stamp| stamp.bytes()));
        }
        hasher.finalize()
    }
}

fn resolve(word: &str, search: &OsString, cwd: &Path) -> Option<Stamp> {
    let executable = |path: PathBuf| {
        let metadata = fs::metadata(cwd.join(path)).ok().filter(fs::Metadata::is_file)?;
        Some(Stamp::of(&metadata)).filter(|stamp| stamp.mode & 0o111 != 0)
    };
    if word.contains('/') {
        return executable(word.into());
    }
    std::env::split_paths(search).find_map(|folder| executable(folder.join(word)))
}
