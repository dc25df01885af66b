//! Runs one job, with its retries, and gathers all that its checks ask for.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::names::Names;
use super::output::{HeadAndTail, Lines};
use super::transcript::Transcript;
use crate::lang::runner::{Instruments, Request};
use crate::measure;
use crate::model::{Ending, Job, NoCoverage, Observation};
use crate::sys::{process, spawn};
use crate::toolchains::{Probe, ProbeRequest, TestTally};

pub fn observe(job: &Job, root: &Path, stop: &dyn Fn() -> bool) -> Observation {
    let mut attempts = 1;
    loop {
        let not_started = |error: std::io::Error| Observation {
            ending: Ending::NotStarted(error.to_string()),
            ..Observation::default()
        };
        let observation = attempt(job, root, stop).unwrap_or_else(not_started);
        if observation.exited_zero() || observation.could_not_start() || attempts > job.retries || stop() {
            return Observation { attempts, ..observation };
        }
        attempts += 1;
    }
}

fn attempt(job: &Job, root: &Path, stop: &dyn Fn() -> bool) -> std::io::Result<Observation> {
    let (command, wants) = (&job.command, &job.wants);
    let cwd = if command.cwd == "." { root.to_owned() } else { root.join(&command.cwd) };
    let cover: Option<Vec<String>> = wants.coverage.as_ref().map(|files| files.iter().cloned().collect());
    let request = ProbeRequest {
        root,
        cwd: &cwd,
        command: &command.line,
        env: &command.env,
        count_tests: wants.test_counts,
        cover: cover.as_deref(),
    };
    let asked = Request {
        coverage: wants.coverage.clone(),
        lines: wants.lines.clone(),
        only: wants.only.clone(),
        stop_at_first_failure: wants.stop_at_first_failure,
    };
    let runs_tests = wants.test_counts || wants.coverage.is_some();
    let instruments = runs_tests.then(|| Instruments::attach(root, command, asked)).transpose()?.flatten();
    let command = instruments.as_ref().map_or(command, Instruments::command);
    let request = ProbeRequest { env: &command.env, ..request };
    let probe = Probe::new(&request, crate::lang::runner::is_ready)?;
    let reports = Reports::before(root, wants.reports());

    let (mut output, mut lines) = (HeadAndTail::default(), Lines::default());
    let (mut tally, mut names) = (wants.test_counts.then(TestTally::default), wants.names.then(Names::default));
    let mut terse = HeadAndTail::default();
    let mut each_line = |line: &str| {
        if !TestTally::is_chatter(line) {
            terse.push(line.as_bytes());
            terse.push(b"\n");
        }
        tally.iter_mut().for_each(|tally| tally.line(line));
        names.iter_mut().for_each(|names| names.line(line));
    };
    let mut transcript = wants.diagnostics.then(Transcript::default);
    let (child, pipe) = spawn::spawn(command, &cwd, probe.env())?;
    let (ending, duration) = process::supervise(child, pipe, job.timeout, stop, &mut |chunk| {
        output.push(chunk);
        transcript.iter_mut().for_each(|transcript| transcript.push(chunk));
        if wants.test_counts || wants.names {
            lines.push(chunk, &mut each_line);
        }
    });
    let duration_ms = duration.as_millis() as u64;
    lines.flush(&mut each_line);

    let passed = ending == Ending::Exited(0);
    let output = if !passed && tally.as_ref().is_some_and(TestTally::added_chatter) { terse } else { output };
    let read_coverage = |path: &String| {
        reports.fresh(path).map_err(NoCoverage::BadReport)?;
        measure::coverage::read(&root.join(path), root, &cwd)
    };
    let read_tests = |path: &String| {
        reports
            .fresh(path)
            .and_then(|()| measure::test_report::read(&root.join(path)))
            .map(|counts| from_counts(counts).into())
    };
    let test_run = instruments
        .as_ref()
        .and_then(Instruments::results)
        .or_else(|| tally.and_then(TestTally::finish).map(from_counts));
    let measure = || probe.coverage(instruments.as_ref().map_or(Ok(Default::default()), Instruments::coverage)?);
    // Tests that fail still measure, and with `blocking: new` they may be excused.
    let ran_to_the_end =
        passed || test_run.as_ref().is_some_and(|run| run.is_whole() && run.failures().next().is_some());
    Ok(Observation {
        lint: transcript.and_then(|transcript| transcript.lint_report(&ending, root, &job.command)).map(Into::into),
        ending,
        duration_ms,
        output: output.finish().into(),
        test_run: test_run.map(Into::into),
        names: names.filter(|_| !passed).map(|names| names.finish(root, &command.cwd)).unwrap_or_default(),
        coverage: (ran_to_the_end && cover.is_some()).then(measure),
        coverage_reports: wants.coverage_reports.iter().map(|path| (path.clone(), read_coverage(path))).collect(),
        test_reports: wants.test_reports.iter().map(|path| (path.clone(), read_tests(path))).collect(),
        ..Observation::default()
    })
}

/// Tells the reports that a command wrote from those that were there before it.
struct Reports<'a> {
    root: &'a Path,
    before: Vec<(&'a String, Option<SystemTime>)>,
    start: SystemTime,
}

impl<'a> Reports<'a> {
    /// File times lag the clock by up to a tick, and on some file systems they count in seconds.
    const TICK: Duration = Duration::from_millis(20);
    const SLACK: Duration = Duration::from_secs(2);

    fn before(root: &'a Path, paths: impl Iterator<Item = &'a String>) -> Self {
        let before: Vec<_> = paths.map(|path| (path, modified(&root.join(path)))).collect();
        if before.iter().filter_map(|(_, time)| time.as_ref()?.elapsed().ok()).any(|age| age < Self::TICK) {
            std::thread::sleep(Self::TICK);
        }
        Self { root, before, start: SystemTime::now() }
    }

    fn fresh(&self, path: &String) -> Result<(), String> {
        let now = modified(&self.root.join(path)).ok_or(format!("the command wrote no report at {path}"))?;
        if self.before.contains(&(path, Some(now))) || now + Self::SLACK < self.start {
            return Err(format!("{path} is stale: it is older than the command that should write it"));
        }
        Ok(())
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).ok()?.modified().ok()
}

fn from_counts(counts: crate::model::TestCounts) -> crate::model::TestRun {
    use crate::model::{TestId, TestOutcome::*, TestResult, TestRun};
    let of = |outcome, number: u64| (0..number.min(100_000) as usize).map(move |at| (outcome, at));
    let tests = of(Failed, counts.failed).chain(of(Passed, counts.passed)).chain(of(Skipped, counts.skipped));
    let tests = tests.map(|(outcome, at)| {
        let name = counts.failing.get(at).filter(|_| outcome == Failed).cloned().unwrap_or_default();
        TestResult { id: TestId { file: String::new(), name }, outcome, ..TestResult::default() }
    });
    TestRun { runners: ["a runner".to_owned()].into(), tests: tests.collect(), ..TestRun::default() }
}
