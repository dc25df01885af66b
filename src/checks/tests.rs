//! What the tests behind a command say, whatever its exit code.

use crate::model::words::{clip, count};
use crate::model::{Failure, Finding, Rule, TestOutcome, TestResult, TestRun};

/// An assertion with its values fits. A whole diff is in the output.
const MESSAGE_LINES: usize = 12;

/// Each test that failed and each suite that did not load, at its place.
pub fn failures(run: &TestRun) -> Vec<Finding> {
    let mut findings: Vec<Finding> = run.load_errors.iter().map(not_loaded).collect();
    findings.dedup();
    findings.extend(run.having(TestOutcome::Failed).map(failed));
    findings
}

/// For a command that ended by itself.
pub fn cut_short(run: &TestRun) -> impl Iterator<Item = Finding> {
    run.cut_short.iter().map(|runner| Finding::new(Rule::RunCutShort, format!("{runner} ended before its tests did")))
}

/// Why a run that exited 0 is no pass, if its counts tell.
pub fn empty_green(name: &str, run: &TestRun) -> Option<Finding> {
    let counts = run.counts();
    let (rule, fault) = match (counts.failed, counts.passed, counts.skipped) {
        (1.., ..) => {
            (Rule::FailedTests, format!("exited with status 0, but {} failed", count(counts.failed as usize, "test")))
        }
        (0, 0, 0) => (Rule::NoTests, "ran no test".to_owned()),
        (0, 0, _) => (Rule::NoTests, "ran no test: all were skipped".to_owned()),
        _ => return None,
    };
    Some(Finding::new(rule, format!("{name} {fault}")))
}

pub fn flaky(run: &TestRun) -> impl Iterator<Item = Finding> {
    run.having(TestOutcome::Passed).filter(|test| test.flaky).map(|test| {
        let message = format!("test {} is flaky: it failed, then passed on a retry", clip(&test.id.name, 120));
        about(test, None, Finding::new(Rule::Flaky, message))
    })
}

/// The first lines of what the runner said.
pub fn message_of(failure: &Failure) -> Option<String> {
    let lines = failure.message.trim().lines().take(MESSAGE_LINES);
    let lines: Vec<String> = lines.map(|line| line.chars().take(300).collect()).collect();
    (!lines.is_empty()).then(|| crate::model::words::printable(&lines.join("\n")).into_owned())
}

fn failed(test: &TestResult) -> Finding {
    let finding = Finding::new(Rule::FailedTest, format!("test {} failed", clip(&test.id.name, 120)));
    about(test, test.failure.as_ref(), finding).with_detail(test.failure.as_ref().and_then(message_of))
}

fn not_loaded(failure: &Failure) -> Finding {
    let finding = match &failure.file {
        Some(file) => {
            Finding::new(Rule::SuiteNotLoaded, "did not load, or failed outside every test").in_file(file, failure.line)
        }
        None => Finding::new(Rule::SuiteNotLoaded, "a suite did not load, or failed outside every test"),
    };
    finding.with_detail(message_of(failure))
}

/// At the line that failed, or else at the test.
fn about(test: &TestResult, failure: Option<&Failure>, finding: Finding) -> Finding {
    let failed_at = failure.and_then(|failure| Some((failure.file.as_deref()?, failure.line)));
    let defined_at = Some((test.id.file.as_str(), test.line)).filter(|(file, _)| !file.is_empty());
    let finding = Finding { function: Some(test.id.name.clone()), ..finding };
    match failed_at.filter(|(file, _)| !file.starts_with('/')).or(defined_at) {
        Some((file, line)) => finding.in_file(file, line),
        None => finding,
    }
}
