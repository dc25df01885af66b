//! `stubs`: no body only says that it is not written yet.

use crate::model::{CheckKind, CheckResult, Evidence, Finding, Rule};

pub fn check(sources: &[String], evidence: &Evidence, full: bool) -> Option<CheckResult> {
    let mut code = sources
        .iter()
        .filter_map(|file| evidence.sources.get_key_value(file))
        .filter(|(_, facts)| !facts.is_test)
        .peekable();
    code.peek()?;
    let findings = code.flat_map(|(file, facts)| {
        let doubt = facts.stub_doubt.as_ref().map(|(line, reason)| {
            Finding::new(Rule::Unread, format!("may hold a stub, and was not searched: {reason}"))
                .in_file(file, Some(*line))
        });
        let stubs = facts.stubs.iter().map(|stub| {
            let message = format!("{} is not implemented: {}", stub.function.as_deref().unwrap_or("this"), stub.marker);
            let finding = Finding::new(Rule::Stub, message).minor_unless(full).in_file(file, Some(stub.line));
            Finding { function: stub.function.clone(), ..finding }
        });
        stubs.chain(doubt)
    });
    Some(CheckResult::new(CheckKind::Stubs, full, findings.collect()))
}
