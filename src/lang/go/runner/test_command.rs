//! Runs the user's `go test` with `-json`, and reports what it tells.

use std::cell::LazyCell;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};

use super::arguments::{TestArguments, exactly};
use super::invocation::{Invocation, exit_code, unobserved};
use super::lines::LineProbes;
use super::output::{OutputStyle, Printer};
use super::packages::{self, GoModule};
use super::results::{PackageResult, ResultReader};
use super::stream::{GoEvent, read_lines, top_level};
use super::{RUNNER, settings};
use crate::lang::go::mutants;
use crate::lang::runner::{Event, EventLog};
use crate::model::{Failure, FailureKind, TestId, TestOutcome, TestResult};

/// The names of a run's cover profile, and of the note of where it ran.
pub const PROFILE: &str = "profile";
pub const PROFILE_FOLDER: &str = "cwd";

struct TestCommand<'a> {
    invocation: &'a Invocation,
    arguments: TestArguments,
    /// `None` when the user asked for JSON.
    style: Option<OutputStyle>,
    /// gotestsum runs each failed test again, and names it with `-test.run`.
    is_rerun: bool,
    log: EventLog,
}

/// How one start of `go test` went.
struct TestAttempt {
    status: ExitStatus,
    packages: Vec<PackageResult>,
    is_unfinished: bool,
}

/// `words` are those after `go`.
pub fn run(words: &[OsString]) -> io::Result<u8> {
    let as_it_is = || Ok(exit_code(unobserved("go").args(words).status()?));
    let texts: Option<Vec<String>> = words.iter().map(|word| word.to_str().map(String::from)).collect();
    let Some(mut texts) = texts else { return as_it_is() };
    texts.remove(texts.iter().position(|word| word == "test").unwrap_or(0));
    let mut arguments = TestArguments::parse(&texts, &settings::default_flags());
    let Ok(invocation) = Invocation::load(arguments.value("C")) else { return as_it_is() };
    let Ok(mut log) = EventLog::create(&invocation.launch) else { return as_it_is() };
    arguments.flags.retain(|flag| flag.name != "C");

    log.write(&Event::Start { runner: RUNNER.to_owned() });
    if arguments.runs_no_test() {
        log.write(&Event::End { stopped_early: false });
        return as_it_is();
    }
    let is_rerun = arguments.is_on("json") && texts.iter().any(|word| word.starts_with("-test.run=^"));
    let style = (!arguments.is_on("json")).then(|| style(&arguments));
    TestCommand { invocation: &invocation, arguments, style, is_rerun, log }.run()
}

fn style(arguments: &TestArguments) -> OutputStyle {
    let verbose = arguments.is_on("v");
    let streams = arguments.packages.is_empty() || ["bench", "fuzz"].iter().any(|name| arguments.value(name).is_some());
    OutputStyle { verbose, hides_passes: !verbose && !streams, hides_coverage: false }
}

pub fn report(result: &PackageResult, log: &mut EventLog) {
    result.tests.iter().for_each(|test| log.write(&Event::Test(test.clone())));
    result.error.iter().for_each(|error| log.write(&Event::LoadError(error.clone())));
}

impl TestCommand<'_> {
    fn run(mut self) -> io::Result<u8> {
        let request = &self.invocation.request;
        if let Some(only) = &request.only {
            self.select(only);
        }
        if let Some(plan) = std::env::var_os(mutants::PLAN_VARIABLE) {
            return mutants::try_planned(Path::new(&plan), self.invocation, &self.arguments).map(|()| 0);
        }
        if request.stop_at_first_failure {
            self.arguments.set("failfast", "true");
        }
        let profile = self.ask_for_coverage().unwrap_or_else(|error| self.unmeasured("coverage", &error));
        let probes = LineProbes::prepare(self.invocation, &self.arguments);
        let attempt = match probes.unwrap_or_else(|error| self.unmeasured("lines", &error)) {
            Some(probes) => self.attempt_with(&probes)?,
            None => self.plain_attempt()?,
        };
        if let Some((users, ours)) = profile {
            let _ = fs::copy(users, ours);
        }
        self.conclude(&attempt);
        Ok(exit_code(attempt.status))
    }

    fn unmeasured<T>(&mut self, what: &str, error: &dyn std::fmt::Display) -> Option<T> {
        self.log
            .write(&Event::Unmeasured { reason: format!("the {what} of Go's tests could not be measured: {error}") });
        None
    }

    /// Narrows the packages and the tests. The user's own `-run` stays, since two patterns cannot be joined.
    fn select(&mut self, only: &[TestId]) {
        let Ok(mut listed) = packages::list(self.invocation, &self.arguments, &["-find"]) else { return };
        let folder = |test: &TestId| self.invocation.root.join(&test.file).parent().map(Path::to_owned);
        let ours = only.iter().filter(|test| test.file.ends_with("_test.go"));
        let folders: BTreeSet<PathBuf> = ours.clone().filter_map(folder).collect();
        let names: BTreeSet<&str> = ours.map(|test| top_level(&test.name)).collect();
        if only.iter().any(|test| test.file.is_empty()) || listed.is_empty() {
            return;
        }
        // With none left, one package runs no test, so that the files which the command expects are written.
        let first = listed[0].import_path.clone();
        listed.retain(|package| folders.contains(&package.real_folder()));
        if listed.is_empty() || self.arguments.value("run").is_none() {
            self.arguments.set("run", exactly(names.into_iter().filter(|_| !listed.is_empty())));
        }
        if self.arguments.packages.iter().any(|word| !word.ends_with(".go")) {
            let chosen: Vec<String> = listed.into_iter().map(|package| package.import_path).collect();
            self.arguments.packages = if chosen.is_empty() { vec![first] } else { chosen };
        }
    }

    /// Where the user asks for a profile too, returns their file and the place for our copy of it.
    fn ask_for_coverage(&mut self) -> io::Result<Option<(PathBuf, PathBuf)>> {
        let is_for_go = |files: &BTreeSet<String>| files.is_empty() || files.iter().any(|file| file.ends_with(".go"));
        if !self.invocation.request.coverage.as_ref().is_some_and(is_for_go) || self.arguments.value("fuzz").is_some() {
            return Ok(None);
        }
        let folder = self.invocation.new_folder()?;
        fs::write(folder.join(PROFILE_FOLDER), self.invocation.cwd.to_string_lossy().as_bytes())?;
        if let Some(users) = self.arguments.value("coverprofile") {
            let output_folder = self.invocation.cwd.join(self.arguments.value("outputdir").unwrap_or("."));
            return Ok(Some((output_folder.join(users), folder.join(PROFILE))));
        }
        if let Some(style) = &mut self.style {
            style.hides_coverage = !self.arguments.measures_coverage();
        }
        self.arguments.set("coverprofile", folder.join(PROFILE).to_string_lossy());
        Ok(None)
    }

    fn plain_attempt(&mut self) -> io::Result<TestAttempt> {
        let go = self.go(self.arguments.clone());
        self.attempt(go, &mut io::stdout(), &mut io::stderr(), true)
    }

    /// Its output is held back, since the tests run again without the probes if those may have failed them.
    fn attempt_with(&mut self, probes: &LineProbes) -> io::Result<TestAttempt> {
        let mut go = self.go(probes.arguments(&self.arguments));
        probes.attach(&mut go);
        let (mut out, mut errors) = (Vec::new(), Vec::new());
        let probed = self.attempt(go, &mut out, &mut errors, false)?;
        let in_doubt = !probed.status.success() && probes.may_have_failed(&probed.packages);
        let plain = in_doubt.then(|| self.plain_attempt()).transpose()?;
        if plain.is_none() {
            let _ = (io::stderr().write_all(&errors), io::stdout().write_all(&out));
            probed.packages.iter().for_each(|package| report(package, &mut self.log));
        }
        if plain.as_ref().is_some_and(|plain| plain.packages_built() > probed.packages_built()) {
            self.unmeasured::<()>("lines", &"the code did not build with our probes in it");
        } else {
            probes.report(&probed.packages, &mut self.log);
        }
        Ok(plain.unwrap_or(probed))
    }

    fn go(&self, mut arguments: TestArguments) -> Command {
        // `-json` is verbose by itself, and a later `-v` would take the marks off the testing package's lines.
        arguments.flags.retain(|flag| flag.name != "v");
        arguments.set("json", "true");
        let mut go = self.invocation.go("test");
        go.args(arguments.words());
        go
    }

    fn attempt(
        &mut self,
        mut go: Command,
        out: &mut dyn Write,
        errors: &mut dyn Write,
        reports_at_once: bool,
    ) -> io::Result<TestAttempt> {
        let mut child = go.stdout(Stdio::piped()).spawn()?;
        let module = self.invocation.cwd.ancestors().find_map(GoModule::at);
        let listed = LazyCell::new(|| packages::list(self.invocation, &self.arguments, &["-find"]).unwrap_or_default());
        let folder_of = |name: &str| {
            let in_module = module.as_ref().and_then(|module| module.place(name)).filter(|folder| folder.is_dir());
            let from_go = || listed.iter().find(|package| package.import_path == name).map(|it| it.folder.clone());
            in_module.or_else(from_go)
        };
        let mut results = ResultReader::new(&self.invocation.cwd, &folder_of);
        let mut printer = Printer::new(self.style, out, errors);
        let mut packages = Vec::new();
        read_lines(child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?, |line| {
            let events = GoEvent::from_json(line);
            printer.take(line, &events);
            for mut package in events.iter().filter_map(|event| results.take(event)) {
                let mark = |test: &mut TestResult| test.flaky = self.is_rerun && test.outcome == TestOutcome::Passed;
                package.tests.iter_mut().for_each(mark);
                if reports_at_once {
                    report(&package, &mut self.log);
                }
                packages.push(package);
            }
        });
        let status = child.wait()?;
        let has_summary = !self.arguments.packages.is_empty() && self.arguments.value("fuzz").is_none();
        printer.finish(if has_summary && !status.success() && !packages.is_empty() { "FAIL\n" } else { "" });
        Ok(TestAttempt { status, packages, is_unfinished: results.is_unfinished() })
    }

    fn conclude(&mut self, attempt: &TestAttempt) {
        let failed = !attempt.status.success();
        if failed && attempt.packages.is_empty() {
            let message = "go test failed before it ran any package".to_owned();
            self.log.write(&Event::LoadError(Failure { kind: FailureKind::NotLoaded, message, ..Failure::default() }));
        }
        let was_killed = attempt.status.code().is_none();
        if !was_killed && !attempt.is_unfinished && !attempt.packages.iter().any(|package| package.cut_short) {
            let crashed = attempt.packages.iter().any(|package| package.crashed);
            self.log.write(&Event::End { stopped_early: crashed || (failed && self.arguments.is_on("failfast")) });
        }
    }
}

impl TestAttempt {
    fn packages_built(&self) -> usize {
        self.packages.iter().filter(|package| !package.is_unbuilt()).count()
    }
}
