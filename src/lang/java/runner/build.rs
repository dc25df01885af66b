//! One call of Maven or Gradle, run for the user and reported to the launch.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus};
use std::time::SystemTime;
use std::{env, fs, io};

use super::gradle::Gradle;
use super::jacoco::LineRequest;
use super::maven::Maven;
use super::output::{self, OutputLine};
use super::results::{self, TestSelection};
use super::{COPY_VARIABLE, LAUNCH_VARIABLE};
use crate::lang::runner::{Event, EventLog, INSIDE_TEST, Request};
use crate::model::TestRun;
use crate::sys::wrapper::end_like;

/// Of the lines that tell of tasks and of compile errors.
const MAX_NOTED_LINES: usize = 10_000;

/// What Maven and Gradle do differently.
pub trait BuildTool {
    fn runner(&self) -> &'static str;

    /// The folder that holds all that the build writes.
    fn top(&self) -> &Path;

    fn has_own_jacoco(&self) -> bool;

    /// They go before the user's. `folder` is for any files that they name.
    fn arguments(&self, additions: &Additions, folder: &Path) -> io::Result<Vec<String>>;

    /// The folders of reports that the build found to be up to date, by its output.
    fn kept_reports(&self, _noted: &[String]) -> Vec<PathBuf> {
        Vec::new()
    }

    /// Whether a build that wrote no report is known to have run no test, though it was asked to.
    fn ran_no_test(&self, noted: &[String]) -> bool;

    fn has_modules(&self) -> bool;
}

/// What we ask of a build besides its own work.
#[derive(Clone, Default)]
pub struct Additions {
    pub only: Option<TestSelection>,
    /// The option that attaches JaCoCo to the tests' JVM.
    pub agent: Option<String>,
    /// The tests must run, even if the tool has their results.
    pub measures_lines: bool,
    pub is_in_copy: bool,
}

#[derive(serde::Deserialize)]
struct SavedRequest {
    root: PathBuf,
    #[serde(flatten)]
    request: Request,
}

struct Build<'a> {
    program: &'a OsStr,
    words: &'a [OsString],
    tool: Box<dyn BuildTool>,
    folder: &'a Path,
}

struct BuildAttempt {
    status: ExitStatus,
    began: SystemTime,
    /// `None` when only its exit code is known.
    run: Option<TestRun>,
    /// Its output, where that was held back.
    held: Vec<OutputLine>,
}

pub fn run(program: &OsStr, words: &[OsString]) -> io::Result<u8> {
    let texts: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let cwd = env::current_dir()?.canonicalize()?;
    let is_maven = Path::new(program).file_name().is_some_and(|name| name == "mvn" || name == "mvnw");
    let tool: Box<dyn BuildTool> =
        if is_maven { Box::new(Maven::new(&cwd, texts)) } else { Box::new(Gradle::new(&cwd, &texts)) };
    let mut additions = Additions { is_in_copy: env::var_os(COPY_VARIABLE).is_some(), ..Additions::default() };
    let Some((launch, SavedRequest { root, request }, mut log)) = launch() else {
        let folder = tempfile::tempdir()?;
        let status = Command::new(program).args(tool.arguments(&additions, folder.path())?).args(words).status()?;
        return Ok(end_like(status));
    };
    let folder = tempfile::tempdir_in(launch)?;
    let build = Build { program, words, tool, folder: folder.path() };
    let lines = LineRequest::new(&root, &request.lines, build.tool.top(), build.folder);
    additions.only = request.only.as_deref().and_then(|tests| TestSelection::of(tests, &root));
    additions.measures_lines = lines.is_some();

    let agent = lines.as_ref().filter(|_| !build.tool.has_own_jacoco()).and_then(LineRequest::agent);
    let (attempt, has_our_data) = match agent {
        Some(agent) => build.attempt_with(agent, &additions)?,
        None => (build.attempt(&additions, false)?, false),
    };
    if let Some(run) = &attempt.run {
        log.write(&Event::Start { runner: build.tool.runner().to_owned() });
        run.tests.iter().for_each(|test| log.write(&Event::Test(test.clone())));
        run.load_errors.iter().for_each(|error| log.write(&Event::LoadError(error.clone())));
        if let Some(lines) = lines.filter(|_| !run.tests.is_empty()) {
            lines.report(run, attempt.began, has_our_data, &mut log);
        }
        if attempt.status.code().is_some() {
            log.write(&Event::End { stopped_early: run.stopped_early });
        }
    }
    Ok(end_like(attempt.status))
}

/// `None` for a build that a test has started, or that no check follows.
fn launch() -> Option<(PathBuf, SavedRequest, EventLog)> {
    let is_outermost = env::var_os(INSIDE_TEST).is_none_or(|value| value.is_empty());
    let folder = PathBuf::from(env::var_os(LAUNCH_VARIABLE).filter(|_| is_outermost)?);
    let saved = serde_json::from_slice(&fs::read(folder.join("request.json")).ok()?).ok()?;
    let log = EventLog::create(&folder).ok()?;
    Some((folder, saved, log))
}

impl Build<'_> {
    /// JaCoCo adds members to classes, which a test may notice, so a build that fails runs again without it.
    /// Also tells whether what the agent wrote can be trusted.
    fn attempt_with(&self, agent: String, additions: &Additions) -> io::Result<(BuildAttempt, bool)> {
        let measured = self.attempt(&Additions { agent: Some(agent), ..additions.clone() }, true)?;
        if measured.status.success() || measured.run.as_ref().is_some_and(|run| !run.load_errors.is_empty()) {
            measured.held.iter().for_each(OutputLine::print);
            return Ok((measured, true));
        }
        let plain = self.attempt(additions, false)?;
        let counts =
            |attempt: &BuildAttempt| attempt.run.as_ref().map(|run| run.counts()).map(|it| (it.passed, it.failed));
        let is_same = counts(&plain) == counts(&measured);
        Ok((plain, is_same))
    }

    fn attempt(&self, additions: &Additions, holds_output: bool) -> io::Result<BuildAttempt> {
        // File times lag the clock, so the start is a file's time too.
        let began = tempfile::tempfile_in(self.folder)?.metadata()?.modified()?;
        let mut command = Command::new(self.program);
        command.args(self.tool.arguments(additions, self.folder)?).args(self.words);
        command.env(INSIDE_TEST, "1").env_remove(LAUNCH_VARIABLE);

        let (mut held, mut noted) = (Vec::new(), Vec::new());
        let status = output::follow(command, |line| {
            let text = String::from_utf8_lossy(&line.bytes);
            if noted.len() < MAX_NOTED_LINES && (text.starts_with("> Task ") || results::is_compile_error(&text)) {
                noted.push(text.trim_end().to_owned());
            }
            if holds_output { held.push(line) } else { line.print() }
        })?;
        let run = results::read(&*self.tool, began, &noted, status.success());
        Ok(BuildAttempt { status, began, run, held })
    }
}

/// The value of an option such as `-f VALUE` or `--file=VALUE`.
pub fn option_value<'a>(words: &'a [String], names: [&str; 2]) -> Option<&'a str> {
    let value = |(at, word): (usize, &'a String)| match word.split_once('=') {
        Some((name, value)) if names.contains(&name) => Some(value),
        _ => words.get(at + 1).filter(|_| names.contains(&word.as_str())).map(String::as_str),
    };
    words.iter().enumerate().find_map(value)
}
