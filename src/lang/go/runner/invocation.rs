//! What the helper knows of the launch that it serves, and how it starts other programs.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::{env, fs, io};

use serde::Deserialize;

use super::{LAUNCH_VARIABLE, settings};
use crate::lang::runner::{INSIDE_TEST, Request};

#[derive(Deserialize)]
pub struct Invocation {
    pub root: PathBuf,
    #[serde(flatten)]
    pub request: Request,
    /// The launch's folder, from which events are read.
    #[serde(skip)]
    pub launch: PathBuf,
    /// Where `go` works, as it would spell it.
    #[serde(skip)]
    pub cwd: PathBuf,
}

impl Invocation {
    /// `folder` is the value of `-C`. It fails for a `go` that a test has started.
    pub fn load(folder: Option<&str>) -> io::Result<Self> {
        let is_outermost = env::var_os(INSIDE_TEST).is_none_or(|value| value.is_empty());
        let launch = env::var_os(LAUNCH_VARIABLE).filter(|_| is_outermost);
        let launch = PathBuf::from(launch.ok_or(io::ErrorKind::NotFound)?);
        let saved: Self = serde_json::from_slice(&fs::read(launch.join("request.json"))?)?;
        let real = env::current_dir()?.join(folder.unwrap_or(".")).canonicalize()?;
        let is_same = |shown: &PathBuf| shown.canonicalize().is_ok_and(|it| it == real);
        let cwd = env::var_os("PWD").map(PathBuf::from).filter(is_same).unwrap_or(real);
        Ok(Self { launch, cwd, ..saved })
    }

    pub fn go(&self, verb: &str) -> Command {
        let mut go = unobserved("go");
        go.arg(verb).current_dir(&self.cwd).env("PWD", &self.cwd);
        go
    }

    /// A new folder that goes when the launch does.
    pub fn new_folder(&self) -> io::Result<PathBuf> {
        Ok(tempfile::tempdir_in(&self.launch)?.keep())
    }
}

/// A program that gets the user's environment, without what leads to us.
pub fn unobserved(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.env_remove(LAUNCH_VARIABLE).env(INSIDE_TEST, "1");
    settings::restore(&mut command);
    command
}

/// A program that a signal ended has failed.
pub fn exit_code(status: ExitStatus) -> u8 {
    status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)
}
