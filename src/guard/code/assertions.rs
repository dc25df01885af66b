//! `no_assertion`: a test that the change added or edited, and that cannot fail on a wrong result.

use super::Test;
use super::likeness::parts;
use super::report::{about, name};
use crate::lang::outline::{Flaw, IdleAssertion, TestCase, When};
use crate::model::words::clip;
use crate::model::{Finding, Rule};

const DENIALS: &str = "no not never without doesn doesnt don dont won wont";
const CRASHES: &str = "raise raises raising throw throws throwing panic panics panicking crash crashes crashing error \
    errors exception exceptions fail fails hang deadlock block";
/// Words by which a name says that running to the end is all that is asked.
const ONLY_RUNS: &str = "smoke compile compiles import imports importable noop ops idempotent race concurrent interface implements bench benchmark";

/// `old` is the same test at the base.
pub(super) fn lacking(old: Option<Test>, new: Test) -> Option<Finding> {
    let (earlier, case) = (old.map(|old| old.case), new.case);
    if case.has_subtests || is_excused_by_marker(case) || earlier.is_some_and(|it| it.assertions <= case.assertions) {
        return None;
    }
    let was_idle = |idle: &&IdleAssertion| {
        earlier.is_some_and(|it| it.idle_assertions.iter().any(|known| known.marker.text == idle.marker.text))
    };
    let idle = case.idle_assertions.iter().find(|idle| !was_idle(idle));
    let fault = match (idle, case.assertions) {
        (Some(idle), 0) => describe(idle, "asserts only what cannot fail"),
        (Some(idle), _) if earlier.is_some() => describe(idle, "now asserts what cannot fail"),
        (None, 0) if case.has_other_judge => return None,
        (None, 0) if earlier.is_some() => "no longer asserts anything".to_owned(),
        (None, 0) if !promises_only_to_run(case) => "asserts nothing".to_owned(),
        _ => return None,
    };
    Some(about(new, Finding::new(Rule::NoAssertion, format!("test {} {fault}", name(new)))))
}

fn describe(idle: &IdleAssertion, cannot_fail: &str) -> String {
    let fault = match idle.flaw {
        Flaw::CannotFail => cannot_fail,
        Flaw::Dropped => "catches and drops the failure of its assertion",
        Flaw::Unread => "compares, and never asserts the result",
    };
    format!("{fault}: {}", clip(&idle.marker.text, 60))
}

/// It never runs, which is another finding, or it has to fail in a stated way.
fn is_excused_by_marker(case: &TestCase) -> bool {
    let expects_failure = |text: &str| text.contains("should_panic") || text.contains("expected");
    case.skips.iter().any(|skip| skip.when == When::Always || expects_failure(&skip.marker.text))
}

fn promises_only_to_run(case: &TestCase) -> bool {
    let words = parts(&case.name);
    let has = |list: &str| list.split_whitespace().any(|word| words.contains(word));
    has(ONLY_RUNS) || (has(DENIALS) && has(CRASHES))
}
