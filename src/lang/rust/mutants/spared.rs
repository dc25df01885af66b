//! The code that gets no mutant, since no test should have to notice a change in it.

use crate::syntax::{self, Node, Parsed};

/// These log, print, or stop at what must never happen.
const REPORTING_MACROS: [&str; 16] = [
    "trace",
    "debug",
    "info",
    "warn",
    "error",
    "log",
    "event",
    "dbg",
    "print",
    "println",
    "eprint",
    "eprintln",
    "panic",
    "unreachable",
    "todo",
    "unimplemented",
];
/// The arguments of these word an error.
const MESSAGE_TAKERS: [&str; 10] = [
    "Err",
    "expect",
    "expect_err",
    "context",
    "with_context",
    "wrap_err",
    "wrap_err_with",
    "map_err",
    "ok_or",
    "ok_or_else",
];
/// These change how much memory is held, and no result.
const MEMORY_CALLS: [&str; 5] = ["with_capacity", "reserve", "reserve_exact", "shrink_to_fit", "drop"];

/// Whether the node and all below it are left alone.
pub fn is_spared(file: &Parsed, node: Node, ancestors: &[Node]) -> bool {
    let parent = ancestors.last();
    match node.kind() {
        "attribute_item" | "inner_attribute_item" | "enum_item" | "token_tree" | "macro_definition" | "ERROR" => true,
        "type_arguments" | "type_parameters" | "parameters" => true,
        "impl_item" => only_words_messages(file, node),
        "function_item" => syntax::field(node, "name", file.text()).is_some_and(|name| name == "size_hint"),
        "if_expression" => only_logs(file, node),
        "arguments" => parent.is_some_and(|call| {
            MESSAGE_TAKERS.contains(&callee(file, *call).as_str()) || only_frees_or_reserves(file, *call)
        }),
        kind => syntax::is_comment(node) || kind.ends_with("_type") || parent.is_some_and(|it| is_pattern(node, *it)),
    }
}

pub fn only_frees_or_reserves(file: &Parsed, call: Node) -> bool {
    MEMORY_CALLS.contains(&callee(file, call).as_str())
}

pub fn only_reports(file: &Parsed, expression: Node) -> bool {
    macro_name(file, expression).is_some_and(|name| REPORTING_MACROS.contains(&name.as_str()))
}

fn macro_name(file: &Parsed, expression: Node) -> Option<String> {
    Some(last_name(file, expression.child_by_field_name("macro")?))
}

fn callee(file: &Parsed, call: Node) -> String {
    call.child_by_field_name("function").map(|function| last_name(file, function)).unwrap_or_default()
}

/// The end of a path, or the name of a method.
fn last_name(file: &Parsed, path: Node) -> String {
    let last = path.child_by_field_name("name").or_else(|| path.child_by_field_name("field")).unwrap_or(path);
    if last.child_count() == 0 { file.text_of(last).into_owned() } else { String::new() }
}

/// An arm's pattern also holds its guard, which is code.
fn is_pattern(node: Node, parent: Node) -> bool {
    match parent.kind() {
        "match_pattern" => parent.child_by_field_name("condition") != Some(node),
        "match_arm" => false,
        _ => parent.child_by_field_name("pattern") == Some(node),
    }
}

/// `Debug` for any type, and `Display` for an error.
fn only_words_messages(file: &Parsed, implementation: Node) -> bool {
    let name = implementation.child_by_field_name("trait").map(|path| last_name(file, path)).unwrap_or_default();
    let is_error = syntax::field(implementation, "type", file.text()).is_some_and(|name| name.contains("Error"));
    name == "Debug" || (name == "Display" && is_error)
}

/// Whether all its branches log or check for debug builds, and do nothing else.
fn only_logs(file: &Parsed, conditional: Node) -> bool {
    let logs = |name: String| {
        let stops = ["panic", "unreachable", "todo", "unimplemented"].contains(&name.as_str());
        (REPORTING_MACROS.contains(&name.as_str()) && !stops) || name.starts_with("debug_assert")
    };
    let mut pending = vec![conditional];
    while let Some(node) = pending.pop() {
        match node.kind() {
            "if_expression" => pending.extend(syntax::children(node).into_iter().skip(1)),
            "block" | "else_clause" | "expression_statement" => pending.extend(syntax::children(node)),
            _ if macro_name(file, node).is_some_and(logs) => {}
            _ => return false,
        }
    }
    true
}
