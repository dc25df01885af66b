//! The code that gets no mutant, since no test should have to notice a change in it.

use crate::lang::js::runner::places::is_type;
use crate::syntax::{self, Node, Parsed};

const LOGGERS: [&str; 6] = ["console", "log", "logger", "debug", "consola", "winston"];
const LOG_FUNCTIONS: [&str; 9] =
    ["log", "debug", "warn", "info", "trace", "logError", "logWarning", "deprecate", "emitWarning"];

/// Whether the node and all below it are left alone.
pub fn is_spared(file: &Parsed, node: Node, ancestors: &[Node]) -> bool {
    match node.kind() {
        "import_statement" | "decorator" | "enum_declaration" | "ERROR" => true,
        "throw_statement" => true,
        "call_expression" => is_logging(file, node) || is_declaring(file, node),
        "expression_statement" | "if_statement" => only_logs(file, node),
        "arguments" => ancestors.last().is_some_and(|call| makes_error(file, *call)),
        _ => syntax::is_comment(node) || is_type(node),
    }
}

fn callee(file: &Parsed, call: Node) -> String {
    let callee = call.child_by_field_name("function").or_else(|| call.child_by_field_name("constructor"));
    // A long chain of calls is no logger, and reading it at each link would take quadratic time.
    callee.filter(|it| it.byte_range().len() < 100).map(|it| file.text_of(it).into_owned()).unwrap_or_default()
}

fn is_logging(file: &Parsed, call: Node) -> bool {
    let callee = callee(file, call);
    let mut names = callee.rsplit('.').map(|name| name.trim().trim_matches(['?', '!', '_', '#']));
    match (names.next(), names.next()) {
        (Some(name), None) => LOG_FUNCTIONS.contains(&name),
        (Some(name), Some(object)) => LOGGERS.contains(&object) || object.ends_with("Logger") || name == "emitWarning",
        _ => false,
    }
}

fn is_declaring(file: &Parsed, call: Node) -> bool {
    // Vue's compiler reads the arguments of its macros as they are written.
    let macros = ["defineProps", "defineEmits", "defineModel", "defineOptions", "withDefaults"];
    let callee = callee(file, call);
    ["require", "import", "Symbol"].iter().chain(&macros).any(|name| *name == callee)
}

fn makes_error(file: &Parsed, call: Node) -> bool {
    let callee = callee(file, call);
    callee.ends_with("Error") || callee.ends_with("Exception")
}

/// Whether the statement logs, and does nothing else.
fn only_logs(file: &Parsed, statement: Node) -> bool {
    let mut pending = vec![statement];
    let mut logs = false;
    while let Some(node) = pending.pop() {
        match node.kind() {
            "call_expression" if is_logging(file, node) => logs = true,
            "if_statement" => pending.extend(syntax::children(node).into_iter().skip(1)),
            "statement_block" | "else_clause" | "expression_statement" => pending.extend(syntax::children(node)),
            _ => return false,
        }
    }
    logs
}
