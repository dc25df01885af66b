//! The ways in which code says that it is not written.

use memchr::memmem;

use super::StubRules;
use super::wording::{self, UNWRITTEN};
use crate::syntax::{self, Node};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum StubKind {
    /// A promise to write it, such as `todo!()`.
    ToDo,
    NotImplemented,
}

/// How far before its telling words a panic or throw may start.
const REACH: usize = 200;

pub fn may_be_in(rules: &StubRules, text: &[u8]) -> bool {
    // Every marker has one of these, whichever way its first letter is written.
    let fragments = ["mplement", "MPLEMENT", "odo", "ODO", "upported yet", "\"stub"];
    let mut hits = fragments.iter().flat_map(|fragment| memmem::find_iter(text, fragment));
    hits.any(|at| {
        let around = &text[at.saturating_sub(REACH)..text.len().min(at + 16)];
        looks_like_marker(rules, &String::from_utf8_lossy(around).to_ascii_lowercase())
    })
}

fn looks_like_marker(rules: &StubRules, around: &str) -> bool {
    let has = |words: &[&str]| words.iter().any(|word| around.contains(word));
    has(rules.markers)
        || (has(rules.verbs) && (has(&UNWRITTEN) || has(&["notimplemented", "\"todo", "'todo", "`todo", "\"stub"])))
}

pub fn thrown(throw: Node, text: &[u8]) -> Option<StubKind> {
    if !matches!(throw.kind(), "raise_statement" | "throw_statement" | "throw_expression") {
        return None;
    }
    let names_it = |it: Node| it.child_count() == 0 && text[it.byte_range()].starts_with(b"NotImplemented");
    let by_type = syntax::find(throw, names_it).map(|_| StubKind::NotImplemented);
    said(throw, text, by_type)
}

/// What `node` is, given its first string. `by_name` is what it would be with no message, and it stays that unless the
/// message gives a lasting reason.
pub fn said(node: Node, text: &[u8], by_name: Option<StubKind>) -> Option<StubKind> {
    let is_string = |it: Node| it.is_named() && it.kind().contains("string");
    let Some(string) = syntax::find(node, is_string) else {
        return by_name;
    };
    let string = syntax::text_of(string, text);
    let message = string.trim_start_matches(['f', '$']).trim_matches(['"', '\'', '`']);
    if is_to_do(message) {
        return Some(StubKind::ToDo);
    }
    let lower = message.to_ascii_lowercase();
    let is_noted = lower == "stub" || ["todo:", "stub:"].iter().any(|start| lower.starts_with(start));
    let is_unwritten = is_noted || message.starts_with("TODO ") || UNWRITTEN.iter().any(|it| lower.contains(it));
    by_name
        .or(is_unwritten.then_some(StubKind::NotImplemented))
        .filter(|_| !wording::gives_lasting_reason(lower.trim_start_matches("todo")))
}

/// Not "Todo not found", which a to-do list has every reason to throw.
fn is_to_do(message: &str) -> bool {
    let openers = ["TODO:", "TODO(", "TODO -", "TODO implement", "todo: implement"];
    message.eq_ignore_ascii_case("todo") || openers.iter().any(|it| message.starts_with(it))
}
