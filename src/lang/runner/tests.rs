//! What the unit tests of each language's runner share.

use std::path::Path;

use super::{Instruments, Request};
use crate::model::{Command, TestRun};

/// Runs a shell line in a canonical folder. Returns what it reported, and how it ended.
pub fn run(root: &Path, line: &str, request: Request) -> (TestRun, std::process::Output) {
    let command = Command { line: line.to_owned(), cwd: ".".to_owned(), env: Default::default() };
    let instruments = Instruments::attach(root, &command, request).unwrap().unwrap();
    let mut shell = std::process::Command::new("bash");
    let output = shell
        .args(["-c", &instruments.command().line])
        .current_dir(root)
        .envs(&instruments.command().env)
        .output()
        .unwrap();
    (instruments.results().unwrap_or_default(), output)
}
