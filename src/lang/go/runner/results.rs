//! From Go's events to each test's result.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::failure::{self, TestOutput};
use super::packages::TestFiles;
use super::stream::{GoEvent, parents, top_level};
use crate::model::{Failure, FailureKind, TestId, TestOutcome, TestResult};

/// Of one test or one build.
const MAX_KEPT_BYTES: usize = 256 << 10;

/// All that one package's tests did.
#[derive(Default)]
pub struct PackageResult {
    pub package: String,
    pub tests: Vec<TestResult>,
    /// It failed, and no test of it did.
    pub error: Option<Failure>,
    /// Its binary exited well in the middle of a test.
    pub cut_short: bool,
    /// A crash kept its later tests from running.
    pub crashed: bool,
}

impl PackageResult {
    pub fn is_unbuilt(&self) -> bool {
        self.error.as_ref().is_some_and(|error| error.kind == FailureKind::NotLoaded)
    }
}

pub struct ResultReader<'a> {
    folder_of: &'a dyn Fn(&str) -> Option<PathBuf>,
    cwd: &'a Path,
    packages: HashMap<String, PackageState>,
    build_output: HashMap<String, String>,
}

#[derive(Default)]
struct PackageState {
    tests: Vec<TestState>,
    /// The latest test of each name.
    positions: HashMap<String, usize>,
    /// What was printed outside every test.
    output: String,
}

#[derive(Default)]
struct TestState {
    name: String,
    /// `None` while it runs.
    outcome: Option<TestOutcome>,
    seconds: f64,
    output: TestOutput,
    has_subtests: bool,
}

impl<'a> ResultReader<'a> {
    /// `folder_of` takes an import path.
    pub fn new(cwd: &'a Path, folder_of: &'a dyn Fn(&str) -> Option<PathBuf>) -> Self {
        Self { folder_of, cwd, packages: HashMap::new(), build_output: HashMap::new() }
    }

    /// Gives a package's result at its last event.
    pub fn take(&mut self, event: &GoEvent) -> Option<PackageResult> {
        if event.action.starts_with("build-") {
            keep(self.build_output.entry(event.import_path.clone()).or_default(), &event.output);
            return None;
        }
        if event.test.is_empty() && event.is_ending() {
            let state = self.packages.remove(&event.package).unwrap_or_default();
            return Some(self.conclude(state, event));
        }
        self.packages.entry(event.package.clone()).or_default().take(event);
        None
    }

    /// Whether a package began its tests and never ended.
    pub fn is_unfinished(&self) -> bool {
        self.packages.values().any(|package| !package.tests.is_empty())
    }

    fn conclude(&self, state: PackageState, ending: &GoEvent) -> PackageResult {
        let failed = ending.action == "fail";
        let folder = (failed || !state.tests.is_empty()).then(|| (self.folder_of)(&ending.package)).flatten();
        let files = TestFiles::read(folder.as_deref());
        let crash = state.crash().filter(|_| failed);
        let was_interrupted = state.tests.iter().any(|test| test.outcome.is_none());
        // A parent passes even when `-run` matches none of its subtests.
        let ran_nothing = state.output.contains("testing: warning: no tests to run");
        let tests = if ran_nothing && !failed { Vec::new() } else { state.results(failed, crash, &files) };
        let is_explained = tests.iter().any(|test| test.outcome == TestOutcome::Failed);
        PackageResult {
            package: ending.package.clone(),
            error: (failed && !is_explained).then(|| self.error(&state, ending, crash, &files)),
            tests,
            cut_short: was_interrupted && !failed,
            crashed: failed && (crash.is_some() || was_interrupted),
        }
    }

    fn error(&self, state: &PackageState, ending: &GoEvent, crash: Option<&str>, files: &TestFiles) -> Failure {
        if let Some(build) = self.build_output.get(&ending.failed_build) {
            return failure::of_build(build, self.cwd);
        }
        let is_unbuilt = ["[build failed]", "[setup failed]"].iter().any(|words| state.output.contains(words));
        let failure = crash.map_or_else(|| failure::of_package(&state.output), |text| failure::of_crash(text, files));
        Failure {
            kind: if is_unbuilt { FailureKind::NotLoaded } else { FailureKind::Crash },
            message: format!("{}: {}", ending.package, failure.message),
            ..failure
        }
    }
}

impl PackageState {
    fn take(&mut self, event: &GoEvent) {
        if event.action == "run" && !event.test.starts_with("Benchmark") {
            if let Some(parent) = self.parent(&event.test) {
                self.tests[parent].has_subtests = true;
            }
            self.positions.insert(event.test.clone(), self.tests.len());
            self.tests.push(TestState { name: event.test.clone(), ..TestState::default() });
            return;
        }
        let Some(test) = self.positions.get(&event.test).map(|at| &mut self.tests[*at]) else {
            return keep(&mut self.output, &event.output);
        };
        match event.action.as_str() {
            "output" if event.is_result_line() => test.output.has_result = true,
            "output" if !event.is_progress_line() => test.output.add(&event.output, keep),
            "pass" => test.end(TestOutcome::Passed, event),
            "fail" => test.end(TestOutcome::Failed, event),
            "skip" => test.end(TestOutcome::Skipped, event),
            _ => {}
        }
    }

    fn parent(&self, test: &str) -> Option<usize> {
        parents(test).find_map(|parent| self.positions.get(parent).copied().filter(|at| self.tests[*at].is_running()))
    }

    /// The report of a panic or a fatal error, wherever Go's events put it.
    fn crash(&self) -> Option<&str> {
        let unwell = self.tests.iter().rev().filter(|test| test.outcome.is_none_or(|it| it == TestOutcome::Failed));
        let texts = unwell.flat_map(|test| [&test.output.after, &test.output.before]);
        texts.chain([&self.output]).find_map(|text| failure::crash_in(text))
    }

    /// A test with subtests counts as its subtests. Under `-count`, its worst run stands for it.
    fn results(&self, package_failed: bool, crash: Option<&str>, files: &TestFiles) -> Vec<TestResult> {
        let outcome = |test: &TestState| test.outcome.or(package_failed.then_some(TestOutcome::Failed));
        let failed = self.tests.iter().filter(|test| outcome(test) == Some(TestOutcome::Failed));
        let explained: HashSet<&str> = failed.flat_map(|test| parents(&test.name)).collect();
        let crashed = crash.and_then(|_| self.crashed_test());
        let mut results: Vec<TestResult> = Vec::new();
        let mut positions: HashMap<&str, usize> = HashMap::new();
        for (at, test) in self.tests.iter().enumerate() {
            let Some(outcome) = outcome(test) else { continue };
            let fails_by_itself = outcome == TestOutcome::Failed && !explained.contains(test.name.as_str());
            if test.has_subtests && !fails_by_itself {
                continue;
            }
            let own_crash = crash.filter(|_| test.is_running() || crashed == Some(at));
            let result = test.result(outcome, own_crash, files);
            match positions.get(test.name.as_str()) {
                Some(&earlier) if outcome == TestOutcome::Failed => results[earlier] = result,
                Some(_) => {}
                None => {
                    positions.insert(&test.name, results.len());
                    results.push(result);
                }
            }
        }
        results
    }

    /// A panic is printed after the results of its test and of all that hold it.
    fn crashed_test(&self) -> Option<usize> {
        let printer = self.tests.iter().rfind(|test| failure::crash_in(&test.output.after).is_some())?;
        let is_inside = |test: &TestState| top_level(&test.name) == top_level(&printer.name);
        self.tests.iter().rposition(|test| test.outcome == Some(TestOutcome::Failed) && is_inside(test))
    }
}

impl TestState {
    fn is_running(&self) -> bool {
        self.outcome.is_none()
    }

    fn end(&mut self, outcome: TestOutcome, event: &GoEvent) {
        (self.outcome, self.seconds) = (Some(outcome), event.elapsed);
        if outcome != TestOutcome::Failed {
            self.output = TestOutput::default();
        }
    }

    fn result(&self, outcome: TestOutcome, crash: Option<&str>, files: &TestFiles) -> TestResult {
        let (file, line) = files.place(top_level(&self.name)).unzip();
        let failure = (outcome == TestOutcome::Failed).then(|| {
            let found = failure::of_test(&self.output, crash, files);
            if found.file.is_some() { found } else { Failure { file: file.clone(), line, ..found } }
        });
        TestResult {
            id: TestId { file: file.unwrap_or_default(), name: self.name.clone() },
            line,
            outcome,
            failure,
            flaky: false,
            duration_ms: (self.seconds * 1000.0) as u64,
        }
    }
}

/// Past the limit the older half goes, since a failure is told last.
fn keep(kept: &mut String, more: &str) {
    if kept.len() > MAX_KEPT_BYTES {
        kept.drain(..kept.floor_char_boundary(MAX_KEPT_BYTES / 2));
    }
    kept.push_str(more);
}
