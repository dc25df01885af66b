//! Turns what the helpers of one call of cargo left into events.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::time::Duration;
use std::{env, fs};

use super::doc_tests::{self, DocTestPlace};
use super::execution::{Execution, Harness};
use super::libtest::{self, Cause, Logged};
use super::session::{Mode, Session};
use super::target::{self, Target};
use super::{lines, source, test_program};
use crate::lang::runner::{Event, EventLog};
use crate::model::{Failure, FailureKind, LineSet, TestId, TestOutcome, TestResult};

/// What cargo printed, kept in a recording's session.
pub const OUTPUT_FILE: &str = "output";
const MAX_LOAD_ERRORS: usize = 10;
/// Their panics are the test's own verdict.
const ASSERTION_CRATES: [&str; 9] =
    ["assert", "insta-", "expect-test", "proptest", "quickcheck", "snapbox", "trybuild", "mockall", "googletest"];

pub struct Finished {
    pub status: ExitStatus,
    pub output: String,
    /// Whether cargo was told to run the other programs after one has failed.
    pub goes_on: bool,
    pub elapsed: Duration,
}

pub struct CompileError<'a> {
    /// Such as `error[E0308]: mismatched types`.
    pub heading: &'a str,
    /// From the workspace's root.
    pub file: &'a str,
    pub line: u32,
}

pub fn write(session: &Session, finished: &Finished, log: &mut EventLog) {
    let executions = Execution::all_in(&session.folder);
    let mut namer = Namer::new(&session.root);
    let results: Vec<Vec<TestResult>> = executions.iter().map(|execution| namer.results(execution)).collect();
    let tests = last_attempts(&executions, &results);
    let has_failed_test = tests.iter().any(|test| test.outcome == TestOutcome::Failed);
    tests.into_iter().for_each(|test| log.write(&Event::Test(test)));
    for reason in executions.iter().filter_map(|execution| execution.unmeasured.clone()) {
        log.write(&Event::Unmeasured { reason });
    }

    let is_cut_short = executions.iter().any(|execution| is_unfinished(session, execution));
    let is_explained = has_failed_test || is_cut_short || executions.iter().any(|it| it.unmeasured.is_some());
    let ran_nothing = finished.output.contains("error: no tests to run");
    if !finished.status.success() && !is_explained && !ran_nothing {
        load_errors(&finished.output).into_iter().for_each(|failure| log.write(&Event::LoadError(failure)));
    }
    match session.mode {
        Mode::Lines if !executions.is_empty() => lines::report(session, &executions, &results, finished.elapsed, log),
        Mode::Recording => drop(fs::write(session.folder.join(OUTPUT_FILE), &finished.output)),
        _ => {}
    }
    if !is_cut_short {
        let left_some_out =
            if session.is_nextest { finished.output.contains(" not run due to ") } else { !finished.goes_on };
        log.write(&Event::End { stopped_early: !finished.status.success() && left_some_out });
    }
}

/// nextest fails a test that it had to end, and goes on.
fn is_unfinished(session: &Session, execution: &Execution) -> bool {
    match execution.succeeded {
        Some(succeeded) => execution.is_cut_short && (succeeded || !session.is_nextest),
        None => !session.is_nextest,
    }
}

/// nextest runs a failed test again in a new process, if it is told to.
fn last_attempts(executions: &[Execution], results: &[Vec<TestResult>]) -> Vec<TestResult> {
    let mut tests: HashMap<(&Path, &TestId), TestResult> = HashMap::new();
    for (execution, results) in executions.iter().zip(results) {
        for result in results {
            let key = (execution.program.path.as_path(), &result.id);
            let failed_before = tests.get(&key).is_some_and(|before| before.outcome == TestOutcome::Failed);
            let flaky = failed_before && result.outcome == TestOutcome::Passed;
            tests.insert(key, TestResult { flaky, ..result.clone() });
        }
    }
    tests.into_values().collect()
}

pub fn compile_errors(output: &str) -> Vec<CompileError<'_>> {
    let pairs = output.lines().zip(output.lines().skip(1)).filter(|(heading, _)| heading.starts_with("error"));
    let errors = pairs.filter_map(|(heading, next)| {
        let (file, line) = libtest::place_of(next.trim_start().strip_prefix("--> ")?)?;
        Some(CompileError { heading, file, line })
    });
    errors.collect()
}

/// The compiler's errors or, with none, cargo's own.
fn load_errors(output: &str) -> Vec<Failure> {
    let cwd = env::current_dir().unwrap_or_default();
    let mut failures: Vec<Failure> = Vec::new();
    for error in compile_errors(output) {
        let file = cwd.ancestors().map(|folder| folder.join(error.file)).find(|file| file.is_file());
        let failure = Failure {
            kind: FailureKind::NotLoaded,
            line: file.as_ref().map(|_| error.line),
            file: file.map(|file| target::tidy(&file).to_string_lossy().into_owned()),
            message: error.heading.to_owned(),
        };
        // A library is compiled twice, with and without its tests.
        if failures.len() < MAX_LOAD_ERRORS && !failures.contains(&failure) {
            failures.push(failure);
        }
    }
    if failures.is_empty() {
        let message = output.lines().find(|line| line.starts_with("error")).unwrap_or("cargo failed outside its tests");
        failures.push(Failure { kind: FailureKind::NotLoaded, message: message.to_owned(), ..Failure::default() });
    }
    failures
}

/// Gives each test its file and line, and each failure its kind.
pub struct Namer {
    root: PathBuf,
    targets: HashMap<PathBuf, Target>,
    /// By file, where it is source.
    code_lines: HashMap<String, Option<LineSet>>,
}

impl Namer {
    pub fn new(root: &Path) -> Self {
        Self { root: root.to_owned(), targets: HashMap::new(), code_lines: HashMap::new() }
    }

    /// In the order of the execution's tests.
    pub fn results(&mut self, execution: &Execution) -> Vec<TestResult> {
        let ended_by_nextest = test_program::nextest_name(&execution.program).filter(|_| execution.succeeded.is_none());
        let ended = ended_by_nextest.map(|name| Logged {
            name: name.to_owned(),
            outcome: TestOutcome::Failed,
            cause: Some(Cause::Other("it was ended before it had finished".to_owned())),
        });
        let places = execution.tests.iter().filter_map(|test| DocTestPlace::of(&test.name));
        let doc_names = doc_tests::lasting_names(places.collect());
        let duration_ms = execution.duration.as_millis() as u64 / execution.tests.len().max(1) as u64;
        let result = |test: &Logged| {
            let (id, line) = match DocTestPlace::of(&test.name) {
                Some(DocTestPlace { file, line, .. }) => {
                    let name = doc_names[&(file.clone(), line)].clone();
                    (TestId { file: self.project_path(&execution.program.cwd.join(file)), name }, Some(line))
                }
                None => self.locate(execution, &test.name),
            };
            let failure = test.cause.as_ref().map(|cause| self.failure(execution, &id, line, cause));
            TestResult { id, line, outcome: test.outcome, failure, flaky: false, duration_ms }
        };
        execution.tests.iter().chain(&ended).map(result).collect()
    }

    pub fn failure(&mut self, execution: &Execution, test: &TestId, test_line: Option<u32>, cause: &Cause) -> Failure {
        let at_test = |kind, message: &str| {
            let file = Some(test.file.clone()).filter(|file| !file.is_empty());
            Failure { kind, file, line: test_line, message: message.to_owned() }
        };
        match cause {
            Cause::Unmet(message) => at_test(FailureKind::Assertion, message),
            Cause::DoesNotCompile(message) => at_test(FailureKind::NotLoaded, message),
            Cause::Other(message) => at_test(FailureKind::Crash, message),
            Cause::Panic { file, line, message } => {
                let base = match execution.harness {
                    Harness::Rustdoc => execution.program.cwd.clone(),
                    _ => self.target(execution).base.clone(),
                };
                let place = self.project_path(&base.join(file));
                let is_doc_test = execution.harness == Harness::Rustdoc;
                let is_in_doc_test = || {
                    let file = source::read(&self.root, &place).filter(|_| is_doc_test && place == test.file);
                    file.zip(test_line).is_some_and(|(file, at)| doc_tests::is_own_panic(&file, at, *line, message))
                };
                if is_in_doc_test() {
                    at_test(FailureKind::Assertion, message)
                } else if !self.is_test_code(&place, *line) {
                    let shown = place
                        .split_once("/library/")
                        .filter(|_| place.starts_with('/'))
                        .map_or(&*place, |(_, rest)| rest);
                    at_test(FailureKind::Crash, &format!("panicked at {shown}:{line}: {message}"))
                } else if place == test.file && !is_doc_test {
                    Failure { line: Some(*line), ..at_test(FailureKind::Assertion, message) }
                } else {
                    at_test(FailureKind::Assertion, message)
                }
            }
        }
    }

    fn is_test_code(&mut self, file: &str, line: u32) -> bool {
        if file.starts_with('/') {
            let is_asserting = |folder: &str| ASSERTION_CRATES.iter().any(|name| folder.contains(name));
            return file.contains("doctest_bundle")
                || file.split('/').skip_while(|part| *part != "registry").any(is_asserting);
        }
        let is_source = super::session::is_rust(file) && !crate::lang::is_test_file(file);
        let read = || source::code_lines(&source::read(&self.root, file).filter(|_| is_source)?);
        // A doc test's line is a comment.
        let code = self.code_lines.entry(file.to_owned()).or_insert_with(read);
        code.as_ref().map_or(!is_source, |code| !code.contains(&line))
    }

    fn locate(&mut self, execution: &Execution, name: &str) -> (TestId, Option<u32>) {
        let target = self.target(execution);
        let place = match execution.harness {
            Harness::Own => target.sources.first().cloned().map(|file| (file, None)),
            _ => target.locate(name),
        };
        let (file, line) = place.map(|(file, line)| (self.project_path(&file), line)).unwrap_or_default();
        (TestId { file, name: name.to_owned() }, line)
    }

    fn target(&mut self, execution: &Execution) -> &mut Target {
        let program = &execution.program.path;
        self.targets.entry(program.clone()).or_insert_with(|| Target::of(program, &execution.package))
    }

    /// From the root, where it lies inside.
    fn project_path(&self, file: &Path) -> String {
        let file = target::tidy(file);
        file.strip_prefix(&self.root).unwrap_or(&file).to_string_lossy().into_owned()
    }
}
