//! The template that this folder comes from. Since its version 5 the dashboard is HTML, and a result is only
//! `pass` or `fail`.

use crate::model::{Outcome, Severity, State, Stored};
use crate::workspace::Tree;

const HTML_DASHBOARD: &str = ".claude/dashboard.html";
const VERSION_FILE: &str = ".claude/version.json";
const FIRST_LATER_VERSION: u32 = 5;

/// The template has git ignore its dashboard, so a fresh clone tells only by the version.
pub fn is_later(tree: &Tree) -> bool {
    let major = || -> Option<u32> {
        let document = tree.document(VERSION_FILE).ok()??;
        document.root.text_at("template_version")?.trim_start_matches('v').split('.').next()?.parse().ok()
    };
    tree.is_file(HTML_DASHBOARD) || major().is_some_and(|major| major >= FIRST_LATER_VERSION)
}

/// The state as the later template can hold it: only its issues tell a pass with issues.
pub fn for_later(state: &State) -> State {
    let mut state = state.clone();
    if let Stored::Ours(record) = &mut state.record
        && record.result == Outcome::PassWithIssues
    {
        record.result = Outcome::Pass;
    }
    state
}

/// Undoes `for_later`, so that the same outcome compares as the same and is not written again.
pub fn restore(state: &mut State) {
    if let Stored::Ours(record) = &mut state.record
        && record.result == Outcome::Pass
        && record.issues.iter().any(|issue| issue.severity == Severity::Minor)
    {
        record.result = Outcome::PassWithIssues;
    }
}
