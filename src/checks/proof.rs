//! `proof`: the task's tests fail without the task's change.

use super::command;
use crate::model::words::{clip, count, last_lines};
use crate::model::{
    CheckKind, CheckOutcome, CheckResult, CommandCheck, Ending, Finding, Observation, Proof, Record, Rule, Stored,
    Task, TestCounts, Trial,
};
use crate::plan::Step;
use crate::toolchains::{failed_to_build, gave_up};

const KIND: CheckKind = CheckKind::Proof;
const AGAIN: &str = "only a run at level full with --since checks this again";

/// What the tests did without the change.
enum Showing {
    Failed,
    DidNotBuild,
    Passed,
    /// Completes "without the change, …".
    Nothing(String),
}

/// `tests` is the task's `tests` check, or else the project's.
pub fn check(task: &Task, tests: Option<Step>, proof: &Proof) -> CheckResult {
    let skipped = CheckResult::skipped(KIND);
    match (proof, tests) {
        (Proof::Exempt, _) => skipped,
        (Proof::Stopped, _) => CheckResult { required: true, ..skipped },
        (Proof::NoTests, _) | (_, None) => {
            unproven(task, "it changed source, and has no `tests` check; add one, or set `proof: false`", None)
        }
        (Proof::TooLarge(file), _) => unproven(task, &format!("{file} is too large to put back"), None),
        (Proof::NoScratch(cause), Some(tests)) => {
            let required = tests.check.must_pass;
            let message = "the scratch copy could not be made; set TMPDIR to a folder with room for it";
            let finding = Finding::new(Rule::NoScratch, message).minor_unless(required);
            let findings = vec![finding.with_detail(Some(cause.clone()))];
            CheckResult { blameless: true, ..CheckResult::new(KIND, required, findings) }
        }
        (Proof::ControlFailed(control), _) => {
            let why = "the control failed: even with the change, the tests do not pass in a scratch copy";
            unproven(task, why, Some(control))
        }
        (Proof::Tried(trial), Some(tests)) => judge(task, tests.check, trial),
    }
}

/// Whether a run in the untouched copy makes a later failure there mean something.
pub fn control_holds(check: &CommandCheck, control: &Observation) -> bool {
    control.exited_zero() && counts(check, control).is_none_or(|tests| tests.passed > 0 && tests.failed == 0)
}

/// A run with no base cannot prove, and does not undo the proof of the same files.
pub fn keep_proof(stored: &Stored, record: &mut Record) {
    let proven = stored.ours().is_some_and(|before| before.checks.get(KIND.name()) == Some(&CheckOutcome::Pass));
    let same_files = record.fingerprint.is_some() && stored.fingerprint() == record.fingerprint.as_deref();
    if proven && same_files && record.result.passed() {
        record.checks.entry(KIND.name().to_owned()).or_insert(CheckOutcome::Pass);
    }
}

fn judge(task: &Task, check: &CommandCheck, trial: &Trial) -> CheckResult {
    let files = clip(&trial.files.join(", "), 120);
    let mut result = CheckResult::new(KIND, check.must_pass, Vec::new());
    match showing(check, trial) {
        Showing::Failed => {}
        Showing::DidNotBuild => {
            let message = format!("weaker evidence: without the change to {files}, the tests do not compile or load");
            result.findings.push(Finding::new(Rule::WeakProof, message).at(&task.place));
        }
        Showing::Passed => {
            let message = format!(
                "the tests pass without the change to {files}, so they prove nothing about it; \
                 add a test that needs it, or set `proof: false`"
            );
            let finding = Finding::new(Rule::ProvesNothing, message).minor_unless(check.must_pass);
            result =
                CheckResult::new(KIND, check.must_pass, vec![finding.at(&task.place).with_detail(Some(AGAIN.into()))]);
        }
        Showing::Nothing(why) => return unproven(task, &format!("without the change, {why}"), Some(&trial.reverted)),
    }
    let mut run = command::check(Step { check, job: trial.job }, &trial.reverted).run;
    if let Some(run) = run.as_mut().filter(|run| run.tests.is_some() && result.findings.is_empty()) {
        // The failing tests are named. Their panics and traces would read like a fault of this run.
        run.output = "".into();
    }
    CheckResult { run, ..result }
}

fn showing(check: &CommandCheck, trial: &Trial) -> Showing {
    let (control, tests) = (counts(check, &trial.control), counts(check, &trial.reverted));
    let (control, tests) = (control.as_ref(), tests.as_ref());
    let nothing = |why: &str| Showing::Nothing(why.to_owned());
    let output = &trial.reverted.output;
    let any_failed = tests.is_some_and(|tests| tests.failed > 0);
    match trial.reverted.ending {
        Ending::TimedOut => nothing("the tests timed out"),
        Ending::NotStarted(_) | Ending::Exited(126 | 127) => nothing("the tests could not start"),
        // A shell reports SIGKILL and SIGTERM as 137 and 143.
        Ending::Signalled(_) | Ending::Cancelled | Ending::Exited(137 | 143) => nothing("the tests were killed"),
        Ending::Exited(0) if !any_failed => without_failure(control, tests),
        _ if failed_to_build(output, &trial.control.output) && !names_a_failing_test(tests) => Showing::DidNotBuild,
        _ if gave_up(output, &trial.control.output) => nothing("the tests timed out or could not start"),
        // An unknown runner is judged by its exit code.
        _ if any_failed || control.is_none() => Showing::Failed,
        _ => nothing("the command failed, but no test did"),
    }
}

/// A test that lives in the source, such as a doctest, is put back with it, and may have needed the change.
fn without_failure(control: Option<&TestCounts>, tests: Option<&TestCounts>) -> Showing {
    let passed = |tests: Option<&TestCounts>| tests.map_or(0, |tests| tests.passed);
    match passed(control).saturating_sub(passed(tests)) {
        0 => Showing::Passed,
        _ if passed(tests) == 0 => Showing::Nothing("no test ran".to_owned()),
        lost => Showing::Nothing(format!("{} did not run, and the others passed", count(lost as usize, "test"))),
    }
}

/// Runners count a file that they could not load as a failure, under the file's name.
fn names_a_failing_test(tests: Option<&TestCounts>) -> bool {
    let is_load_error = |name: &String| {
        crate::lang::is_source(name) || name.contains("_FailedTest") || name == "Test suite failed to run"
    };
    tests.is_some_and(|tests| !tests.failing.iter().all(is_load_error))
}

fn counts(check: &CommandCheck, observation: &Observation) -> Option<TestCounts> {
    observation.tests_of(check).map(crate::model::TestRun::counts)
}

/// Neither green nor the task's fault.
fn unproven(task: &Task, why: &str, run: Option<&Observation>) -> CheckResult {
    let output = run.map(|run| last_lines(&run.output, 10, 1500).to_owned()).filter(|output| !output.is_empty());
    let finding = Finding::new(Rule::Unproven, format!("not proven: {why}"));
    let findings = vec![finding.at(&task.place).with_detail(output)];
    CheckResult { result: CheckOutcome::Skipped, ..CheckResult::new(KIND, false, findings) }
}
