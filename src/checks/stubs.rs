//! `stubs`: no body only says that it is not written yet.

use crate::model::{CheckKind, CheckResult, Evidence, Finding, OwnedCode, Rule, Stub};

/// It covers the task's files, and the changed lines that it owns elsewhere.
pub fn check(
    sources: &[String],
    owned: Option<&OwnedCode>,
    evidence: &Evidence,
    must_pass: bool,
) -> Option<CheckResult> {
    let whole: Vec<_> = sources
        .iter()
        .filter_map(|file| evidence.sources.get_key_value(file))
        .filter(|(_, facts)| !facts.is_test)
        .collect();
    let mut findings = Vec::new();
    for (file, facts) in &whole {
        findings.extend(facts.stubs.iter().map(|stub| finding(file, stub, must_pass)));
        findings.extend(facts.stub_doubt.as_ref().map(|(line, reason)| {
            Finding::new(Rule::Unread, format!("may hold a stub, and was not searched: {reason}"))
                .in_file(file, Some(*line))
        }));
    }
    for (path, file) in owned.into_iter().flat_map(|code| &code.files) {
        if !file.stubs.is_empty() && !sources.contains(path) {
            findings.extend(file.stubs.iter().map(|stub| finding(path, stub, must_pass)));
        }
    }
    (!whole.is_empty() || !findings.is_empty()).then(|| CheckResult::new(CheckKind::Stubs, must_pass, findings))
}

fn finding(file: &str, stub: &Stub, must_pass: bool) -> Finding {
    let message = format!("{} is not implemented: {}", stub.function.as_deref().unwrap_or("this"), stub.marker);
    let finding = Finding::new(Rule::Stub, message).minor_unless(must_pass).in_file(file, Some(stub.line));
    Finding { function: stub.function.clone(), ..finding }
}
