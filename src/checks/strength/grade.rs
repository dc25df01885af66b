//! A task's grade, which never says more than was measured, and the tests and lines behind it.

use std::collections::{BTreeMap, HashSet};

use super::Terms;
use crate::model::{
    CheckKind, CheckOutcome, Evidence, Execution, Grade, LineReport, OwnedCode, Raising, Record, Reverted, Stored,
    Strength, TaskTest, TestId, stretches,
};

/// A report lists this many of a task's tests, those that noticed first.
const TESTS_LISTED: usize = 50;

/// `is_backed` tells that commands ran for it, and that the required ones passed.
pub fn grade(strength: Option<&Strength>, terms: &Terms, is_backed: bool) -> Grade {
    let Some(strength) = strength.filter(|it| it.exercise.as_ref().is_some_and(|exercise| exercise.is_exercised()))
    else {
        return if is_backed { Grade::Suite } else { Grade::None };
    };
    let owes_no_proof = terms.waiver.is_some() || terms.keeps_behaviour;
    let notices_a_fault = strength.mutation.as_ref().is_some_and(|mutation| !mutation.noticed_by.is_empty());
    let is_proven = match strength.proof.as_ref().map(|proof| &proof.outcome) {
        Some(Reverted::Failed(_)) => true,
        Some(Reverted::NotLoaded) => notices_a_fault,
        // The lines were not put back. Had they been, the tests of new functions would not have loaded.
        None if is_all_new(&strength.code) => notices_a_fault,
        _ => owes_no_proof && notices_a_fault,
    };
    if is_proven { Grade::Proven } else { Grade::Exercised }
}

fn is_all_new(code: &OwnedCode) -> bool {
    code.functions().next().is_some() && code.functions().all(|(_, function)| function.earlier.is_none())
}

/// A run in which the task is not newly done cannot prove, and does not undo what was shown of the same files.
pub fn keep_grade(stored: &Stored, record: &mut Record) {
    let Some(before) = stored.ours().filter(|before| before.result.passed() && record.result.passed()) else { return };
    if record.fingerprint.is_none() || before.fingerprint != record.fingerprint {
        return;
    }
    record.evidence = record.evidence.max(before.evidence);
    for test in &mut record.linked_tests {
        test.noticed |= before.linked_tests.iter().any(|earlier| earlier.noticed && earlier.is_same_test(test));
    }
    for name in [CheckKind::Proof, CheckKind::Mutation, CheckKind::ChangedCoverage].map(CheckKind::name) {
        if before.checks.get(name) == Some(&CheckOutcome::Pass) {
            record.checks.entry(name.to_owned()).or_insert(CheckOutcome::Pass);
        }
    }
}

/// The first of the tests that executed the code, and how many there are.
pub fn task_tests(strength: &Strength, evidence: &Evidence) -> Option<(Vec<TaskTest>, usize)> {
    let exercise = strength.exercise.as_ref()?;
    let positions = match &exercise.raising {
        Some(Raising::Red(tests)) => tests,
        _ => &exercise.tests,
    };
    let noticing: HashSet<&TestId> = strength.noticing_tests().collect();
    let mut tests: Vec<_> = positions.iter().filter_map(|position| evidence.test_at(*position)).collect();
    tests.sort_by_key(|test| !noticing.contains(&test.id));
    let listed = tests.iter().take(TESTS_LISTED).map(|test| TaskTest {
        name: test.id.name.clone(),
        file: test.id.file.clone(),
        line: test.line,
        result: test.outcome,
        noticed: noticing.contains(&test.id),
    });
    Some((listed.collect(), tests.len()))
}

/// A line ran if the tests of any of its owners ran it.
pub fn line_reports<'a>(strengths: impl Iterator<Item = &'a Strength>) -> BTreeMap<String, LineReport> {
    let mut files: BTreeMap<&String, Execution> = BTreeMap::new();
    for (path, execution) in strengths.filter_map(|strength| strength.exercise.as_ref()).flat_map(|it| &it.files) {
        let known = files.entry(path).or_default();
        known.ran.extend(&execution.ran);
        known.missed.extend(&execution.missed);
    }
    let report =
        |file: Execution| LineReport { missed: stretches(&(&file.missed - &file.ran)), ran: stretches(&file.ran) };
    files.into_iter().map(|(path, file)| (path.clone(), report(file))).collect()
}
