//! The ways in which each kind of node is broken. One that does not compile costs a whole build, so they keep its type.

use crate::syntax::{Node, Parsed, children, field, find};

/// The most telling first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// A branch is never taken, a statement is dropped, or a result is lost.
    Effect,
    /// A branch is always taken.
    Branch,
    Operator,
    Constant,
}

pub struct Edit<'tree> {
    /// What it replaces.
    pub node: Node<'tree>,
    pub rank: Rank,
    pub text: String,
}

const OPERATORS: [(&str, &str); 18] = [
    ("<", "<="),
    ("<=", "<"),
    (">", ">="),
    (">=", ">"),
    ("==", "!="),
    ("!=", "=="),
    ("&&", "||"),
    ("||", "&&"),
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
    ("%", "/"),
    ("|", "&"),
    ("&", "|"),
    ("^", "&"),
    ("<<", ">>"),
    (">>", "<<"),
];
const METHODS: [(&str, &str); 4] = [("min", "max"), ("max", "min"), ("anyMatch", "allMatch"), ("allMatch", "anyMatch")];
/// An empty result lets a test fail by its assertion, where `null` would crash it.
const EMPTY_RESULTS: [(&str, &str); 6] = [
    ("String", "\"\""),
    ("Optional", "java.util.Optional.empty()"),
    ("List", "java.util.Collections.emptyList()"),
    ("Collection", "java.util.Collections.emptyList()"),
    ("Set", "java.util.Collections.emptySet()"),
    ("Map", "java.util.Collections.emptyMap()"),
];

fn edit(node: Node<'_>, rank: Rank, text: impl Into<String>) -> Edit<'_> {
    Edit { node, rank, text: text.into() }
}

pub fn of<'tree>(node: Node<'tree>, ancestors: &[Node], file: &Parsed) -> Vec<Edit<'tree>> {
    let decides_alone = is_condition(node, ancestors);
    let mut edits = if decides_alone { forced(node) } else { Vec::new() };
    edits.extend(match node.kind() {
        "return_statement" => lost_result(node, ancestors, file),
        "expression_statement" => dropped(node, ancestors),
        "continue_statement" => Some(edit(node, Rank::Effect, file.text_of(node).replacen("continue", "break", 1))),
        "binary_expression" => operation(node, decides_alone, file),
        "method_invocation" => node.child_by_field_name("name").and_then(|name| swap(name, &METHODS, file)),
        _ if decides_alone => None,
        "unary_expression" => file.text_of(node).strip_prefix('!').map(|plain| edit(node, Rank::Operator, plain)),
        _ => constant(node, ancestors, file).map(|text| edit(node, Rank::Constant, text)),
    });
    edits
}

fn is_condition(node: Node, ancestors: &[Node]) -> bool {
    match ancestors {
        [.., branch, brackets] if branch.kind() == "if_statement" && brackets.kind() == "parenthesized_expression" => {
            node.is_named() && !node.is_extra()
        }
        [.., parent] => parent.kind() == "ternary_expression" && parent.child_by_field_name("condition") == Some(node),
        [] => false,
    }
}

/// A name that the condition binds or assigns has to stay.
fn forced(condition: Node<'_>) -> Vec<Edit<'_>> {
    let binds = |node: Node| {
        node.kind() == "assignment_expression" || (node.kind() == "instanceof_expression" && children(node).len() > 2)
    };
    if ["true", "false"].contains(&condition.kind()) || find(condition, binds).is_some() {
        return Vec::new();
    }
    vec![edit(condition, Rank::Effect, "false"), edit(condition, Rank::Branch, "true")]
}

fn lost_result<'tree>(statement: Node<'tree>, ancestors: &[Node], file: &Parsed) -> Option<Edit<'tree>> {
    let value = children(statement).pop()?;
    let method = ancestors.iter().rfind(|node| ["method_declaration", "lambda_expression"].contains(&node.kind()))?;
    let kind = method.child_by_field_name("type")?;
    let (text, name) = (file.text_of(value), file.text_of(kind));
    let empty = EMPTY_RESULTS.iter().find(|(known, _)| name.split('<').next() == Some(known) && !name.ends_with(']'));
    let lost = match kind.kind() {
        _ if ["true", "false", "null_literal", "decimal_integer_literal"].contains(&value.kind()) => return None,
        "boolean_type" => format!("!({text})"),
        "integral_type" | "floating_point_type" => "0".to_owned(),
        _ => empty.map_or("null", |(_, empty)| empty).to_owned(),
    };
    let is_empty_already = lost.ends_with(&*text) || text.ends_with(".of()") || text == "0.0" || text == "0L";
    (!is_empty_already).then(|| edit(value, Rank::Effect, lost))
}

/// A final field must be assigned in its constructor, and the statement after a case's arrow may be a value.
fn dropped<'tree>(statement: Node<'tree>, ancestors: &[Node]) -> Option<Edit<'tree>> {
    let assigns = children(statement).first()?.child_by_field_name("operator").is_some_and(|it| it.kind() == "=");
    let must_stay = match ancestors.last()?.kind() {
        "constructor_body" => assigns,
        parent => parent == "switch_rule",
    };
    (!must_stay).then(|| edit(statement, Rank::Effect, "{}"))
}

fn operation<'tree>(node: Node<'tree>, decides_alone: bool, file: &Parsed) -> Option<Edit<'tree>> {
    let operator = node.child_by_field_name("operator")?;
    match operator.kind() {
        "==" | "!=" if decides_alone => None,
        "+" if find(node, |inner| inner.kind() == "string_literal").is_some() => None,
        _ => swap(operator, &OPERATORS, file),
    }
}

fn swap<'tree>(token: Node<'tree>, table: &[(&str, &str)], file: &Parsed) -> Option<Edit<'tree>> {
    let text = file.text_of(token);
    table.iter().find(|(old, _)| *old == text).map(|(_, new)| edit(token, Rank::Operator, *new))
}

fn constant(node: Node, ancestors: &[Node], file: &Parsed) -> Option<String> {
    let text = || file.text_of(node);
    let is_endless_loop = matches!(ancestors, [.., statement, _] if statement.kind() == "while_statement");
    let is_message = matches!(ancestors, [.., call, _] if field(*call, "name", file.text()).is_some_and(|it| it == "requireNonNull"));
    match node.kind() {
        "true" if !is_endless_loop => Some("false".to_owned()),
        "false" => Some("true".to_owned()),
        "decimal_integer_literal" => Some(text().replace('_', "").parse::<i32>().ok()?.checked_add(1)?.to_string()),
        // A text with spaces between its words is taken for a message.
        "string_literal" if !is_message && !text().trim_matches(['"', ' ']).contains([' ', '\n']) => {
            Some(text().replacen('"', "\"XX", 1))
        }
        _ => None,
    }
}
