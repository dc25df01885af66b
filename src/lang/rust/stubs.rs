//! How Rust code says that it is not written.

use crate::lang::stubs::{StubKind, StubRules, THROWING, said};
use crate::syntax::{self, Node};

pub const RULES: StubRules = StubRules {
    markers: &["todo!", "unimplemented!"],
    verbs: &["panic!", "unreachable!"],
    marker_at,
    marker_end: |marker| macro_arguments(marker).unwrap_or(marker).end_byte(),
    ..THROWING
};

/// Their tokens are text, or code for somewhere else.
const QUOTING_MACROS: [&str; 2] = ["quote", "stringify"];

fn marker_at(node: Node, ancestors: &[Node], text: &[u8]) -> Option<StubKind> {
    match node.kind() {
        "identifier" => in_macro(node, ancestors, text),
        "macro_invocation" => invoked(node, text),
        _ => None,
    }
}

fn invoked(call: Node, text: &[u8]) -> Option<StubKind> {
    let path = syntax::field(call, "macro", text)?;
    match path.trim_start_matches("::").trim_start_matches("std::").trim_start_matches("core::") {
        "todo" => Some(StubKind::ToDo),
        "unimplemented" => said(call, text, Some(StubKind::NotImplemented)),
        "panic" | "unreachable" => said(call, text, None),
        _ => None,
    }
}

/// `vec![todo!()]`, where the parser sees only tokens.
fn in_macro(name: Node, ancestors: &[Node], text: &[u8]) -> Option<StubKind> {
    let word = &text[name.byte_range()];
    if ancestors.last()?.kind() != "token_tree" || !matches!(word, b"todo" | b"unimplemented") {
        return None;
    }
    let (arguments, outer) = (macro_arguments(name)?, ancestors.iter().rfind(|it| it.kind() != "token_tree")?);
    let outer = syntax::field(*outer, "macro", text)?;
    if QUOTING_MACROS.iter().any(|it| outer.contains(it)) || !ancestors.iter().any(|it| it.kind() == "block") {
        return None;
    }
    if word == b"todo" { Some(StubKind::ToDo) } else { said(arguments, text, Some(StubKind::NotImplemented)) }
}

/// What follows a macro's name, among another macro's tokens.
fn macro_arguments(name: Node<'_>) -> Option<Node<'_>> {
    name.next_sibling().filter(|it| it.kind() == "!")?.next_sibling().filter(|it| it.kind() == "token_tree")
}
