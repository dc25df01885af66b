//! `types`, `tests`, `lint` and every other command.

use crate::model::words::{count, duration};
use crate::model::{
    CheckKind, CheckOutcome, CheckResult, CommandCheck, CommandRun, Ending, Finding, Observation, Rule, TestCounts,
};
use crate::plan::Step;

pub fn check(step: Step, observation: &Observation) -> CheckResult {
    let check = step.check;
    let reported = check.test_report.as_ref().and_then(|path| observation.test_reports.get(path));
    let tests = reported
        .map_or(observation.tests.as_ref(), |report| report.as_ref().ok())
        .filter(|_| check.kind == CheckKind::Tests);
    let fault = fault(check, observation).or_else(|| match reported {
        Some(Err(why)) => Some((Rule::TestReport, format!("has no usable test report: {why}"))),
        _ => empty_green(tests?),
    });
    let failing =
        tests.filter(|tests| !tests.failing.is_empty()).map(|tests| format!("failing: {}", tests.failing.join(", ")));
    let finding = |(rule, message)| {
        Finding::new(rule, format!("{} {message}", check.name)).minor_unless(check.must_pass).with_detail(failing)
    };
    let mut result = CheckResult::new(check.kind, check.must_pass, Vec::from_iter(fault.map(finding)));
    result.name.clone_from(&check.name);
    if observation.ending == Ending::Cancelled {
        result.result = CheckOutcome::Skipped;
    } else if !result.failed() && observation.attempts > 1 {
        let message = format!("{} is flaky: it failed, then passed on a retry", check.name);
        result.findings.push(Finding::new(Rule::Flaky, message));
    }
    result.blameless = observation.could_not_start();
    result.run = Some(CommandRun {
        command: check.command.line.clone(),
        rerun: check.command.to_shell(),
        exit_code: if let Ending::Exited(code) = observation.ending { Some(code) } else { None },
        duration_ms: observation.duration_ms,
        cached: observation.cached,
        attempts: observation.attempts,
        tests: tests.cloned(),
        output: observation.output.clone(),
        job: step.job,
    });
    result
}

/// A shared command may have had more time, or more retries, than this check allows.
fn fault(check: &CommandCheck, observation: &Observation) -> Option<(Rule, String)> {
    let timeout = check.timeout.as_millis() as u64;
    let timed_out = || (Rule::Timeout, format!("timed out after {}", duration(timeout)));
    Some(match &observation.ending {
        Ending::Cancelled => return None,
        Ending::TimedOut => timed_out(),
        Ending::NotStarted(why) => (Rule::NotStarted, format!("could not start: {why}")),
        Ending::Exited(127) => {
            (Rule::NotStarted, "could not start: a program was not found (exit 127); install it".to_owned())
        }
        Ending::Exited(126) => (Rule::NotStarted, "could not start: a program is not executable (exit 126)".to_owned()),
        Ending::Signalled(signal) => (Rule::Signal, format!("was killed by {}", signal_name(*signal))),
        Ending::Exited(0) if observation.duration_ms > timeout => timed_out(),
        Ending::Exited(0) if observation.attempts > check.retries + 1 => {
            (Rule::ExitCode, "failed, and passed only on a retry that this check does not allow".to_owned())
        }
        Ending::Exited(0) => return None,
        Ending::Exited(code) => (Rule::ExitCode, format!("exited with status {code}")),
    })
}

fn empty_green(tests: &TestCounts) -> Option<(Rule, String)> {
    match (tests.failed, tests.passed, tests.skipped) {
        (1.., ..) => Some((
            Rule::FailedTests,
            format!("exited with status 0, but {} failed", count(tests.failed as usize, "test")),
        )),
        (0, 0, 0) => Some((Rule::NoTests, "ran no test".to_owned())),
        (0, 0, _) => Some((Rule::NoTests, "ran no test: all were skipped".to_owned())),
        _ => None,
    }
}

fn signal_name(signal: i32) -> String {
    let name = signal_hook::low_level::signal_name(signal);
    name.map_or_else(|| format!("signal {signal}"), |name| format!("{name} (signal {signal})"))
}
