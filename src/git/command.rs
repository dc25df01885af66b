//! Starts git, for the repository that a folder lies in.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Output, Stdio};

use crate::error::{Error, Result};
use crate::sys::spawn::program;

/// Runs git and returns what it printed.
pub fn run(folder: &Path, args: &[&str], input: &[u8]) -> Result<Vec<u8>> {
    let output = execute(folder, args, input)?;
    if output.status.success() { Ok(output.stdout) } else { Err(failure(args, &output)) }
}

/// For a command whose exit code 1 means "no", which is `None`.
pub(super) fn query(folder: &Path, args: &[&str], input: &[u8]) -> Result<Option<Vec<u8>>> {
    let output = execute(folder, args, input)?;
    match output.status.code() {
        Some(0) => Ok(Some(output.stdout)),
        Some(1) => Ok(None),
        _ => Err(failure(args, &output)),
    }
}

pub(super) fn line(folder: &Path, args: &[&str]) -> Result<String> {
    Ok(String::from_utf8_lossy(&run(folder, args, &[])?).trim_end_matches('\n').to_owned())
}

pub(super) fn fields(output: &[u8]) -> impl Iterator<Item = String> {
    let fields = output.split(|byte| *byte == 0).filter(|field| !field.is_empty());
    fields.map(|field| String::from_utf8_lossy(field).into_owned())
}

/// Tells a folder that has no repository, which is no failure, from one whose repository git cannot read.
pub fn is_in_repository(folder: &Path) -> bool {
    folder.ancestors().any(|above| above.join(".git").exists()) || detached_repository(folder).is_some()
}

/// A repository that lies apart from its work tree, so that only the variables lead to it: its folder, and the top.
fn detached_repository(folder: &Path) -> Option<(PathBuf, PathBuf)> {
    // `-C` may have changed the folder that the values start from.
    let started_in = PathBuf::from(std::env::var_os("PWD").unwrap_or_default());
    let named = |variable: &str| started_in.join(std::env::var_os(variable)?).canonicalize().ok();
    let (repository, top) = (named("GIT_DIR")?, named("GIT_WORK_TREE")?);
    let has_own =
        folder.ancestors().take_while(|above| above.starts_with(&top)).any(|above| above.join(".git").exists());
    (folder.starts_with(&top) && !has_own).then_some((repository, top))
}

/// The variables that git sets for a hook are left out. Given `GIT_DIR`, git would take whichever folder it starts in
/// for the top of the work tree.
fn execute(folder: &Path, args: &[&str], input: &[u8]) -> Result<Output> {
    let mut command = program("git");
    command.args(args).current_dir(folder).env("GIT_OPTIONAL_LOCKS", "0");
    if let Some((repository, top)) = detached_repository(folder) {
        command.env("GIT_DIR", repository).env("GIT_WORK_TREE", top);
    }
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let failed = |error| {
        tracing::debug!(%error, "git did not start");
        Error::new(format!("cannot run git: {error}"), "install git, and put it on PATH")
    };
    let mut child = command.spawn().map_err(failed)?;
    let stdin = child.stdin.take().filter(|_| !input.is_empty());
    let output = std::thread::scope(|scope| {
        // From another thread, since git answers while it reads.
        if let Some(mut stdin) = stdin {
            scope.spawn(move || stdin.write_all(input));
        }
        child.wait_with_output()
    })
    .map_err(failed)?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    tracing::debug!(?folder, "git {}: {} {}", args.join(" "), output.status, complaint.trim());
    Ok(output)
}

fn failure(args: &[&str], output: &Output) -> Error {
    let message = format!("`git {}` failed: {}", args[0], String::from_utf8_lossy(&output.stderr).trim());
    Error::new(message, "run this inside a working git repository")
}
