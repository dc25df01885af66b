//! The code that gets no mutant: logging, messages, annotations and hash codes.

use crate::syntax::{Node, Parsed, children, field};

const LOG_LEVELS: [&str; 10] = ["trace", "debug", "info", "warn", "warning", "error", "severe", "fine", "log", "fatal"];

/// Whether the node and all inside it are left alone.
pub fn is_spared(node: Node, ancestors: &[Node], file: &Parsed) -> bool {
    let Some(&parent) = ancestors.last() else { return false };
    match (parent.kind(), node.kind()) {
        (_, "annotation" | "marker_annotation" | "assert_statement" | "switch_label") => true,
        ("throw_statement", _) => true,
        (_, "expression_statement") => only_logs(node, file),
        // Any other number would do as well.
        (_, "method_declaration") => field(node, "name", file.text()).is_some_and(|name| name == "hashCode"),
        (_, "field_declaration") => file.text_of(node).contains("serialVersionUID"),
        ("object_creation_expression", "argument_list") => field(parent, "type", file.text())
            .is_some_and(|name| name.ends_with("Exception") || name.ends_with("Error")),
        (_, "if_statement") => {
            node.child_by_field_name("alternative").is_none()
                && node.child_by_field_name("consequence").is_some_and(|body| only_logs(body, file))
        }
        _ => false,
    }
}

fn only_logs(statement: Node, file: &Parsed) -> bool {
    let statements = if statement.kind() == "block" { children(statement) } else { vec![statement] };
    let logs = |statement: Node| {
        statement.kind() == "expression_statement" && children(statement).into_iter().all(|call| is_logging(call, file))
    };
    statements.into_iter().all(logs)
}

fn is_logging(call: Node, file: &Parsed) -> bool {
    let receiver = field(call, "object", file.text()).unwrap_or_default().to_lowercase();
    let name = field(call, "name", file.text()).unwrap_or_default();
    let is_logger = receiver.split(['.', '(', '_']).any(|word| word == "log" || word.ends_with("logger"));
    (is_logger && LOG_LEVELS.contains(&&*name))
        || ["system.out", "system.err"].contains(&receiver.as_str())
        || name == "printStackTrace"
}
