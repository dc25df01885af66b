//! Runtimes that have a test runner of their own. A wrapper on PATH has it write a JUnit report too, which we read.

mod bun;
mod deno;

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::LazyLock;

use regex::Regex;

use super::{LAUNCH_VARIABLE, Runner, is_measured};
use crate::lang::runner::{Environment, Event, EventLog, INSIDE_TEST, Request, helper_line, install};
use crate::measure::test_report::{self, JunitCase, JunitFailure};
use crate::model::{Failure, FailureKind, TestId, TestResult};
use crate::sys::{Stamp, spawn, wrapper};

const RUNTIMES: [Runtime; 2] = [bun::BUN, deno::DENO];

struct Runtime {
    program: &'static str,
    /// Older versions lack it.
    report_flag: &'static str,
    /// Takes the user's words and a free path. `None` for a call that is passed on as it is.
    prepare: fn(Vec<String>, &Path) -> Option<ReportingCall>,
    events: fn(Vec<JunitCase>, &Path) -> Vec<Event>,
}

struct ReportingCall {
    words: Vec<String>,
    report: PathBuf,
    /// Where the report's paths start.
    cwd: PathBuf,
}

pub fn wrap_installed(env: &mut Environment) -> io::Result<()> {
    for Runtime { program, .. } in RUNTIMES {
        if env.which(program).is_some() {
            let helper = helper_line(&Runner)?;
            let kit = install(&[(program, &include_str!("../scripts/runtime.sh").replace("@HELPER@", &helper))])?;
            env.prepend("PATH", ":", &kit.to_string_lossy());
        }
    }
    Ok(())
}

/// Runs the real program in the wrapper's place.
pub fn stand_in(program: &Path, words: &[OsString]) -> io::Result<u8> {
    let as_it_is = || Err(spawn::exec(Command::new(program).args(words)));
    let runtime = RUNTIMES.iter().find(|runtime| program.ends_with(runtime.program));
    let texts: Option<Vec<String>> = words.iter().map(|word| word.to_str().map(String::from)).collect();
    let (Some(runtime), Some(texts), Some(folder)) = (runtime, texts, std::env::var_os(LAUNCH_VARIABLE)) else {
        return as_it_is();
    };
    let folder = PathBuf::from(folder);
    let ours = folder.join(format!("{}.xml", std::process::id()));
    let Some(call) = (runtime.prepare)(texts, &ours).filter(|_| runtime.can_report(program)) else { return as_it_is() };
    let Ok(mut log) = EventLog::create(&folder) else { return as_it_is() };

    let runner = format!("{} test", runtime.program);
    if wants_lines(&folder) {
        log.write(&Event::Unmeasured { reason: format!("lines are not measured under `{runner}`") });
    }
    log.write(&Event::Start { runner });
    let stamp = || fs::metadata(&call.report).ok().map(|found| Stamp::of(&found).bytes());
    let before = stamp();
    let status = Command::new(program).args(&call.words).env(INSIDE_TEST, "1").status()?;
    let cases = (stamp() != before).then(|| read_cases(&call.report)).flatten();
    runtime.conclude(cases, &call, status).iter().for_each(|event| log.write(event));
    Ok(wrapper::end_like(status))
}

impl Runtime {
    fn can_report(&self, program: &Path) -> bool {
        let help = Command::new(program).args(["test", "--help"]).stdin(Stdio::null()).output();
        help.is_ok_and(|help| String::from_utf8_lossy(&[help.stdout, help.stderr].concat()).contains(self.report_flag))
    }

    fn conclude(&self, cases: Option<Vec<JunitCase>>, call: &ReportingCall, status: ExitStatus) -> Vec<Event> {
        let allows_none = call.words.iter().any(|it| it == "--pass-with-no-tests" || it == "--permit-no-files");
        // The report is written last, so a test that ends the process leaves none.
        if cases.is_none() && status.success() && !allows_none {
            return Vec::new();
        }
        let mut events = (self.events)(cases.unwrap_or_default(), &call.cwd);
        let has_failed = |event: &Event| !matches!(event, Event::Test(TestResult { failure: None, .. }));
        if !status.success() && !events.iter().any(has_failed) {
            let message = format!("`{} test` failed outside its tests; its output says why", self.program);
            events.push(Event::LoadError(Failure { kind: FailureKind::NotLoaded, message, ..Failure::default() }));
        }
        // A report may lack a file that did not load, and does not say whether the run bailed out.
        events.push(Event::End { stopped_early: !status.success() });
        events
    }
}

fn wants_lines(folder: &Path) -> bool {
    let request = fs::read(folder.join("request.json")).ok().and_then(|it| serde_json::from_slice::<Request>(&it).ok());
    request.is_some_and(|request| request.lines.iter().any(|file| is_measured(file)))
}

fn read_cases(report: &Path) -> Option<Vec<JunitCase>> {
    Some(test_report::read_junit(BufReader::new(File::open(report).ok()?)).ok()??.cases)
}

/// The value of `--name=value` or `--name value`.
fn flag_value<'a>(words: &'a [String], name: &str) -> Option<&'a str> {
    let value_at = |at: usize| match words[at].strip_prefix(name)? {
        "" => words.get(at + 1).map(String::as_str),
        rest => rest.strip_prefix('='),
    };
    (0..words.len()).rev().find_map(value_at)
}

fn has_flag(words: &[String], names: &[&str]) -> bool {
    words.iter().any(|word| word.split('=').next().is_some_and(|name| names.contains(&name)))
}

fn result(case: JunitCase, name: String, file: &Path) -> TestResult {
    let file = file.components().collect::<PathBuf>().to_string_lossy().into_owned();
    TestResult {
        failure: case.failure.map(|written| failure(written, &file, case.line)),
        id: TestId { file, name },
        line: case.line,
        outcome: case.outcome,
        flaky: false,
        duration_ms: (case.seconds * 1000.0) as u64,
    }
}

static NO_SUCH_NAME: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(TypeError: .* is not a (function|constructor)|ReferenceError: )").expect("the pattern is valid")
});

fn failure(written: JunitFailure, file: &str, declared_line: Option<u32>) -> Failure {
    let trace = &written.trace;
    let origin = trace.lines().find(|line| line.trim_start().starts_with("at ") && !line.contains("ext:"));
    let is_in_test = origin.zip(file.rsplit('/').next()).is_some_and(|(frame, name)| frame.contains(name));
    let is_engines = ["TypeError", "RangeError", "SyntaxError", "TimeoutError"].iter().any(|it| trace.starts_with(it));
    let kind = if is_in_test && NO_SUCH_NAME.is_match(trace) {
        FailureKind::NotLoaded
    } else if trace.starts_with("AssertionError") || (is_in_test && !is_engines) {
        FailureKind::Assertion
    } else {
        FailureKind::Crash
    };
    Failure { kind, ..test_report::failure(written, Some(file.to_owned()), declared_line) }
}
