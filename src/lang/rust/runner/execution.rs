//! One run of one test program, as its helper leaves it in a folder of its own.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::{Duration, Instant, SystemTime};
use std::{env, fs, io, thread};

use serde::{Deserialize, Serialize};

use super::libtest::Logged;
use super::session::{self, Mode, Session};

pub const PROFILE_VARIABLE: &str = "LLVM_PROFILE_FILE";
const FILE: &str = "execution.json";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Harness {
    Libtest,
    /// With `harness = false`, the whole program is one test.
    Own,
    /// All the doc tests of a crate.
    Rustdoc,
    /// A program that rustdoc built of one doc test.
    DocTest,
    /// Since edition 2024 it builds one program of many, with libtest and its arguments compiled in.
    MergedDocTests,
}

impl Harness {
    pub fn is_built_by_rustdoc(self) -> bool {
        matches!(self, Self::DocTest | Self::MergedDocTests)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Program {
    /// The user's target runner.
    pub runner: Vec<String>,
    pub path: PathBuf,
    pub arguments: Vec<String>,
    pub cwd: PathBuf,
    /// All of them, but only where the program will be run again.
    pub variables: BTreeMap<String, String>,
}

#[derive(Serialize, Deserialize)]
pub struct Execution {
    pub folder: PathBuf,
    pub harness: Harness,
    pub program: Program,
    /// The folder of its manifest.
    pub package: PathBuf,
    pub started: SystemTime,
    pub duration: Duration,
    /// `None` until it has ended.
    pub succeeded: Option<bool>,
    pub is_cut_short: bool,
    pub tests: Vec<Logged>,
    /// For the program of one doc test, the end of its main function's name.
    pub doc_test_main: Option<String>,
    /// Why its tests are not known.
    pub unmeasured: Option<String>,
}

impl Program {
    /// From `COUNT RUNNER… PROGRAM ARGUMENTS…`, where the user's runner has that many words.
    pub fn from_words(words: &[String]) -> io::Result<Self> {
        let split = || {
            let (count, rest) = words.split_first()?;
            let (runner, rest) = rest.split_at_checked(count.parse().ok()?)?;
            Some((runner, rest.split_first()?))
        };
        let (runner, (path, arguments)) = split().ok_or_else(|| io::Error::other("no program was named"))?;
        Ok(Self { runner: runner.to_vec(), ..Self::new(path.into(), arguments.to_vec())? })
    }

    pub fn new(path: PathBuf, arguments: Vec<String>) -> io::Result<Self> {
        Ok(Self { runner: Vec::new(), path, arguments, cwd: env::current_dir()?, variables: BTreeMap::new() })
    }

    pub fn command(&self, arguments: &[String]) -> Command {
        let mut command = Command::new(self.runner.first().map_or(&*self.path, Path::new));
        if let Some((_, rest)) = self.runner.split_first() {
            command.args(rest).arg(&self.path);
        }
        command.args(arguments);
        command
    }

    /// Runs it as it was run before. What it prints goes to a file. `None` when the time is up.
    pub fn run_again(
        &self,
        arguments: &[String],
        more: &[(&str, &str)],
        output: &Path,
        timeout: Duration,
    ) -> io::Result<Option<ExitStatus>> {
        let output = fs::File::create(output)?;
        let mut command = self.command(arguments);
        command.current_dir(&self.cwd).env_clear().envs(&self.variables).envs(more.iter().copied());
        let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(output).spawn()?;
        let started = Instant::now();
        while started.elapsed() < timeout {
            if let Some(status) = child.try_wait()? {
                return Ok(Some(status));
            }
            thread::sleep((started.elapsed() / 8).clamp(Duration::from_millis(1), Duration::from_millis(50)));
        }
        child.kill()?;
        child.wait()?;
        Ok(None)
    }
}

impl Execution {
    /// It is saved at once, so that a helper that is killed leaves a trace.
    pub fn begin(session: &Session, harness: Harness, mut program: Program) -> io::Result<Self> {
        if session.mode != Mode::Results {
            let all = env::vars_os().filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()));
            let not_ours = all.filter(|(name, _)| !session.users_variables.contains_key(name));
            let users = session.users_variables.iter().filter_map(|(name, value)| Some((name.clone(), value.clone()?)));
            program.variables = not_ours.chain(users).collect();
        }
        let execution = Self {
            folder: session::new_folder(&session.folder)?,
            harness,
            package: env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| program.cwd.clone(), PathBuf::from),
            program,
            started: SystemTime::now(),
            duration: Duration::ZERO,
            succeeded: None,
            is_cut_short: false,
            tests: Vec::new(),
            doc_test_main: None,
            unmeasured: None,
        };
        execution.save()?;
        Ok(execution)
    }

    pub fn command(&self, session: &Session, arguments: &[String]) -> Command {
        let mut command = self.program.command(arguments);
        session.restore_variables(&mut command);
        if session.mode == Mode::Lines {
            command.env(PROFILE_VARIABLE, profile_pattern(&self.folder));
        }
        command
    }

    /// Where libtest writes each test's outcome.
    pub fn log_file(&self) -> PathBuf {
        self.folder.join("log")
    }

    /// Returns our own exit code. A full disk does not change it: the run then reads as cut short.
    pub fn end(mut self, status: ExitStatus) -> u8 {
        self.succeeded = Some(status.success());
        self.duration = self.started.elapsed().unwrap_or_default();
        let _ = self.save();
        crate::sys::wrapper::end_like(status)
    }

    /// Those of a session, in the order in which they began.
    pub fn all_in(folder: &Path) -> Vec<Self> {
        let read = |folder: PathBuf| serde_json::from_slice::<Self>(&fs::read(folder.join(FILE)).ok()?).ok();
        let mut all: Vec<Self> = session::folders_in(folder).filter_map(read).collect();
        all.sort_by_key(|execution| execution.started);
        all
    }

    fn save(&self) -> io::Result<()> {
        let draft = self.folder.join("draft");
        fs::write(&draft, serde_json::to_vec(self)?)?;
        fs::rename(draft, self.folder.join(FILE))
    }
}

/// With `%m`, all the processes of one program add to one file.
pub fn profile_pattern(folder: &Path) -> PathBuf {
    folder.join("%m.profraw")
}
