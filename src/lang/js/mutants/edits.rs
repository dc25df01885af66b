//! The edits that break one node. Each leaves an expression where one stood.

use crate::model::Replacement;
use crate::syntax::{self, Node, Parsed};

/// On a line, the most telling come first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum EditRank {
    Condition,
    Operator,
    Result,
    Effect,
    Constant,
    Boundary,
}

pub struct RankedEdit {
    pub rank: EditRank,
    pub replacement: Replacement,
}

const OPERATORS: [(&str, &str); 22] = [
    ("===", "!=="),
    ("!==", "==="),
    ("==", "!="),
    ("!=", "=="),
    ("<", ">="),
    ("<=", ">"),
    (">", "<="),
    (">=", "<"),
    ("&&", "||"),
    ("||", "&&"),
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
    ("%", "*"),
    ("&", "|"),
    ("|", "&"),
    ("<<", ">>"),
    (">>", "<<"),
    ("+=", "-="),
    ("-=", "+="),
    ("*=", "/="),
];
const BOUNDARIES: [(&str, &str); 4] = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];
const OPPOSITE_METHODS: [(&str, &str); 5] =
    [("startsWith", "endsWith"), ("some", "every"), ("min", "max"), ("floor", "ceil"), ("toUpperCase", "toLowerCase")];

fn edit(rank: EditRank, node: Node, text: impl Into<String>) -> RankedEdit {
    RankedEdit { rank, replacement: Replacement { range: node.byte_range(), text: text.into() } }
}

pub fn of(file: &Parsed, node: Node, ancestors: &[Node]) -> Vec<RankedEdit> {
    let Some(parent) = ancestors.last().copied() else { return Vec::new() };
    let found = match node.kind() {
        "if_statement" | "ternary_expression" => forced(node, &["false", "true"]),
        "while_statement" | "do_statement" => forced(node, &["false"]),
        "binary_expression" | "augmented_assignment_expression" => operators(file, node),
        "unary_expression" => without_sign(file, node, ancestors).map(|it| vec![it]),
        "call_expression" => opposite_method(file, node).map(|it| vec![it]),
        "expression_statement" => dropped(file, node, ancestors).map(|it| vec![it]),
        "return_statement" => syntax::children(node).first().map(|value| results(file, *value, ancestors)),
        "arrow_function" => (node.child_by_field_name("body").filter(|body| body.kind() != "statement_block"))
            .map(|body| results(file, body, &[node])),
        _ => constant(file, node, parent).map(|text| vec![edit(EditRank::Constant, node, text)]),
    };
    found.unwrap_or_default()
}

fn unwrapped(mut node: Node) -> Node {
    while let Some(inner) = syntax::children(node).first().filter(|_| node.kind() == "parenthesized_expression") {
        node = *inner;
    }
    node
}

fn forced(node: Node, values: &[&str]) -> Option<Vec<RankedEdit>> {
    let condition = unwrapped(node.child_by_field_name("condition")?);
    Some(values.iter().map(|value| edit(EditRank::Condition, condition, *value)).collect())
}

/// Whether a sum is known to join text, where a minus makes no sense.
fn is_text(mut node: Node) -> bool {
    let is_literal = |node: Node| matches!(node.kind(), "string" | "template_string");
    while let (Some(left), Some(right)) = (node.child_by_field_name("left"), node.child_by_field_name("right")) {
        if is_literal(right) {
            return true;
        }
        node = left;
    }
    is_literal(node)
}

fn operators(file: &Parsed, node: Node) -> Option<Vec<RankedEdit>> {
    let operator = node.child_by_field_name("operator")?;
    let (left, right) = (node.child_by_field_name("left")?, node.child_by_field_name("right")?);
    if operator.kind() == "??" {
        return Some(vec![edit(EditRank::Operator, node, file.text_of(left))]);
    }
    let is_same_both_ways = matches!((operator.kind(), &*file.text_of(right)), ("*" | "/", "1") | ("+" | "-", "0"));
    if is_same_both_ways || (operator.kind().starts_with('+') && is_text(node)) {
        return None;
    }
    let swap = |table: &[(&str, &'static str)], rank| {
        table.iter().find(|(old, _)| *old == operator.kind()).map(|(_, new)| edit(rank, operator, *new))
    };
    Some(swap(&OPERATORS, EditRank::Operator).into_iter().chain(swap(&BOUNDARIES, EditRank::Boundary)).collect())
}

fn without_sign(file: &Parsed, node: Node, ancestors: &[Node]) -> Option<RankedEdit> {
    let (operator, argument) = (node.child_by_field_name("operator")?, node.child_by_field_name("argument")?);
    // A whole condition is forced both ways already.
    let holder = ancestors.iter().rev().find(|it| it.kind() != "parenthesized_expression")?;
    let is_condition = holder.child_by_field_name("condition").is_some_and(|it| unwrapped(it) == node);
    let has_sign = matches!(operator.kind(), "!" | "-") && !is_condition;
    has_sign.then(|| edit(EditRank::Operator, node, file.text_of(argument)))
}

fn opposite_method(file: &Parsed, call: Node) -> Option<RankedEdit> {
    let callee = call.child_by_field_name("function")?;
    let method = callee.child_by_field_name("property")?;
    let name = file.text_of(method);
    let both_ways = OPPOSITE_METHODS.iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    let (_, opposite) = both_ways.into_iter().find(|(old, _)| **old == name)?;
    Some(edit(EditRank::Operator, method, *opposite))
}

/// A call or an assignment in a function. Without one at the top of a file, the file would only fail to load.
fn dropped(file: &Parsed, statement: Node, ancestors: &[Node]) -> Option<RankedEdit> {
    let effect = *syntax::children(statement).first()?;
    let has_effect = match effect.kind() {
        "call_expression" => syntax::field(effect, "function", file.text()).is_some_and(|it| it != "super"),
        "assignment_expression" | "augmented_assignment_expression" | "update_expression" => true,
        "await_expression" | "yield_expression" | "unary_expression" => true,
        _ => false,
    };
    (has_effect && ancestors.len() > 1).then(|| edit(EditRank::Effect, effect, "void 0"))
}

/// Other values for what a function returns, of the same type where that is known.
fn results(file: &Parsed, value: Node, ancestors: &[Node]) -> Vec<RankedEdit> {
    let is_function = |node: &&Node| node.kind().contains("function") || node.kind() == "method_definition";
    let function = ancestors.iter().rev().find(is_function);
    let declared = function.and_then(|it| syntax::field(*it, "return_type", file.text())).unwrap_or_default();
    let declared = declared.trim_start_matches([':', ' ']);
    let declared = declared.strip_prefix("Promise<").and_then(|it| it.strip_suffix('>')).unwrap_or(declared);
    let inner = unwrapped(value);
    let is_comparison = inner.child_by_field_name("operator").is_some_and(|it| {
        matches!(it.kind(), "===" | "!==" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "!" | "instanceof" | "in")
    });
    let same_type: &[&str] = match (inner.kind(), declared) {
        ("true" | "false" | "number", _) | (_, "void") => return Vec::new(),
        ("arrow_function" | "function_expression", _) => return Vec::new(),
        ("string", _) if inner.byte_range().len() == 2 => &["\"?\""],
        ("string" | "template_string", _) | (_, "string") => &["\"\""],
        (_, "number") => &["0"],
        ("jsx_element" | "jsx_self_closing_element", _) => &["null"],
        _ if is_comparison || declared == "boolean" => &["false", "true"],
        (kind, _) if (kind == "array" || declared.ends_with("[]")) && file.text_of(inner) != "[]" => &["[]"],
        _ => return untyped_results(file, value),
    };
    same_type.iter().map(|text| edit(EditRank::Result, value, *text)).collect()
}

fn untyped_results(file: &Parsed, value: Node) -> Vec<RankedEdit> {
    let is_typed = file.path().rsplit('.').next().is_some_and(|extension| extension.contains("ts"));
    let cast = if is_typed { " as never" } else { "" };
    let nothing = |rank| edit(rank, value, format!("undefined{cast}"));
    // A test that reads a field of this fails by its assertion, where it would crash on `undefined`.
    let empty = |rank| edit(rank, value, format!("({{}}{cast})"));
    let inner = unwrapped(value);
    match inner.kind() {
        "null" | "undefined" => vec![empty(EditRank::Result)],
        "object" if inner.named_child_count() > 0 => vec![empty(EditRank::Result)],
        "object" | "array" | "binary_expression" | "this" => vec![nothing(EditRank::Result)],
        _ => vec![nothing(EditRank::Result), empty(EditRank::Boundary)],
    }
}

fn constant(file: &Parsed, node: Node, parent: Node) -> Option<String> {
    if !node.is_named() || !matches!(node.kind(), "true" | "false" | "number" | "string") || !is_value(node, parent) {
        return None;
    }
    let text = file.text_of(node);
    match node.kind() {
        "true" => Some("false".to_owned()),
        "false" => Some("true".to_owned()),
        "number" => text.replace('_', "").parse::<f64>().ok().map(|number| (number + 1.0).to_string()),
        // Words with spaces between them are a message.
        _ => (text.len() > 2 && !text[1..text.len() - 1].trim().contains(' ')).then(|| "\"\"".to_owned()),
    }
}

/// Whether a literal is a value, and not a key, a directive, a module's name or a loop's `true`.
fn is_value(node: Node, parent: Node) -> bool {
    let is = |field: &str| parent.child_by_field_name(field) == Some(node);
    match parent.kind() {
        "pair" | "variable_declarator" | "required_parameter" | "switch_case" => is("value"),
        "field_definition" | "public_field_definition" => is("value"),
        "assignment_pattern" | "object_assignment_pattern" => is("right"),
        "binary_expression" => parent.child(0).and_then(|left| left.child(0)).is_none_or(|it| it.kind() != "typeof"),
        "arguments" | "array" | "return_statement" | "arrow_function" | "ternary_expression" => true,
        "assignment_expression" | "augmented_assignment_expression" | "unary_expression" | "jsx_expression" => true,
        "subscript_expression" => node.kind() == "number",
        _ => false,
    }
}
