//! A body that is a "to do" comment and a constant, or nothing.

use memchr::memmem;

use super::wording;
use crate::lang::definitions::is_docstring;
use crate::lang::functions::is_function;
use crate::syntax::{self, Node};

/// The names that an empty or fixed value is built from.
const CONSTANT_NAMES: &str = "Ok Some None Vec vec String HashMap HashSet BTreeMap Default default new Promise resolve \
    list dict set tuple List of Optional empty Collections emptyList Task CompletedTask";

/// Statements that only keep a compiler from warning of a parameter.
const DISCARDS: [&str; 4] = ["_ =", "let _ =", "del ", "void "];

/// These open a block that is no function's body.
const BRANCHES: [&str; 8] = ["if ", "} else", "else:", "elif ", "for ", "while ", "switch ", "case "];

/// How far from its comment the opening of a body, or its constant, may be.
const REACH: usize = 600;

/// A quick test on the bytes. Most "to do" comments stand among real statements, and need no parse.
pub fn may_be_in(text: &[u8]) -> bool {
    let fragments = ["TODO", "FIXME", "odo:", "laceholder implementation", "mplemented yet", "yet implemented"];
    let mut hits = fragments.iter().flat_map(|fragment| memmem::find_iter(text, fragment));
    hits.any(|at| {
        let before = String::from_utf8_lossy(&text[at.saturating_sub(REACH)..at]);
        let after = String::from_utf8_lossy(&text[at..text.len().min(at + REACH)]);
        is_in_short_body(&before, &after)
    })
}

fn is_in_short_body(before: &str, after: &str) -> bool {
    let is_code =
        |line: &&str| !line.is_empty() && !["#", "//", "/*", "*"].iter().any(|opener| line.starts_with(opener));
    let is_ending = |line: &str| ["return", "pass", "}", "..."].iter().any(|start| line.starts_with(start));
    let opens_body = |line: &str| line.contains('{') || line.contains("):") || line.ends_with([':', '"', '\'']);
    let is_branch = |line: &str| BRANCHES.iter().any(|start| line.starts_with(start));
    let earlier = before.lines().rev().map(str::trim).filter(is_code).take(2);
    let mut later = after.lines().skip(1).map(str::trim).filter(is_code).take(4);
    let is_trailing = before.lines().next_back().is_some_and(|own| own.contains("return") || own.contains("pass"));
    let opener = earlier.take_while(|line| *line != "}").find(|line| opens_body(line));
    opener.is_some_and(|line| !is_branch(line)) && (is_trailing || later.any(is_ending))
}

/// The comment or docstring that makes `function` a placeholder.
pub fn note_of<'tree>(function: Node<'tree>, text: &[u8]) -> Option<Node<'tree>> {
    let body = function.child_by_field_name("body")?;
    if !matches!(body.kind(), "block" | "statement_block" | "compound_statement") {
        return None;
    }
    let unlisted =
        |node: Node<'tree>| if node.kind() == "statement_list" { syntax::children(node) } else { vec![node] };
    let is_discard = |node: &Node| DISCARDS.iter().any(|start| text[node.byte_range()].starts_with(start.as_bytes()));
    let statements = syntax::children(body).into_iter().flat_map(unlisted);
    let statements: Vec<Node> = statements.filter(|node| !is_docstring(*node) && !is_discard(node)).collect();
    if statements.len() > 1 || !statements.iter().all(|statement| is_constant(*statement, text)) {
        return None;
    }
    let parameters_end = function.child_by_field_name("parameters").map_or(0, |list| list.end_byte());
    syntax::find(function, |node| {
        let is_prose = syntax::is_comment(node) || is_docstring(node);
        is_prose && node.start_byte() >= parameters_end && wording::promises_code(&syntax::text_of(node, text))
    })
}

fn is_constant(statement: Node, text: &[u8]) -> bool {
    let varies = |node: Node| match node.kind() {
        "identifier" => !CONSTANT_NAMES.split(' ').any(|name| name.as_bytes() == &text[node.byte_range()]),
        "this" | "self" | "super" | "shorthand_property_identifier" | "throw_statement" | "variable_name" => true,
        _ => is_function(node),
    };
    syntax::find(statement, varies).is_none()
}
