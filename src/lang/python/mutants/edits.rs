//! The ways in which each kind of node is broken.

use crate::model::Replacement;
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
    Argument,
    /// A value becomes `None`, which mostly crashes the code that uses it.
    Value,
}

pub struct Edit<'tree> {
    /// What it replaces.
    pub node: Node<'tree>,
    pub rank: Rank,
    pub replacement: Replacement,
}

const ARITHMETIC: [(&str, &str); 12] = [
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
    ("//", "*"),
    ("%", "//"),
    ("**", "*"),
    ("|", "&"),
    ("&", "|"),
    ("^", "&"),
    ("<<", ">>"),
    (">>", "<<"),
];
const BOUNDARIES: [(&str, &str); 4] = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];
const OPPOSITES: [(&str, &str); 6] =
    [("==", "!="), ("!=", "=="), ("in", "not in"), ("not in", "in"), ("is", "is not"), ("is not", "is")];
const CONNECTIVES: [(&str, &str); 2] = [("and", "or"), ("or", "and")];
const BUILTINS: [(&str, &str); 4] = [("min", "max"), ("max", "min"), ("any", "all"), ("all", "any")];

fn edit<'tree>(node: Node<'tree>, rank: Rank, text: impl Into<String>) -> Edit<'tree> {
    Edit { node, rank, replacement: Replacement { range: node.byte_range(), text: text.into() } }
}

fn swap<'tree>(token: Option<Node<'tree>>, table: &[(&str, &str)], file: &Parsed) -> Option<Edit<'tree>> {
    let (token, text) = token.map(|token| (token, file.text_of(token)))?;
    table.iter().find(|(old, _)| *old == text).map(|(_, new)| edit(token, Rank::Operator, *new))
}

pub fn of<'tree>(node: Node<'tree>, ancestors: &[Node<'tree>], file: &Parsed) -> Vec<Edit<'tree>> {
    let Some(&parent) = ancestors.last().filter(|_| node.is_named()) else { return Vec::new() };
    let mut edits = if is_condition(node, parent) { forced(node, parent, file) } else { Vec::new() };
    edits.extend(of_statement(node, ancestors, file));
    if parent.kind() == "for_statement" && parent.child_by_field_name("right") == Some(node) && !is_async(parent) {
        edits.push(edit(node, Rank::Effect, "[]"));
    }
    edits.extend(of_expression(node, parent, file));
    // A token may follow a keyword with no space between, as in `return(1)`.
    for edit in &mut edits {
        let before = edit.replacement.range.start.checked_sub(1).map(|at| file.text()[at]);
        if before.is_some_and(|byte| byte.is_ascii_alphabetic())
            && edit.replacement.text.starts_with(char::is_alphanumeric)
        {
            edit.replacement.text.insert(0, ' ');
        }
    }
    edits
}

fn is_async(statement: Node) -> bool {
    statement.child(0).is_some_and(|first| first.kind() == "async")
}

fn is_condition(node: Node, parent: Node) -> bool {
    match parent.kind() {
        "if_statement" | "elif_clause" | "while_statement" => parent.child_by_field_name("condition") == Some(node),
        "conditional_expression" => children(parent).get(1) == Some(&node),
        "if_clause" => true,
        _ => false,
    }
}

fn forced<'tree>(condition: Node<'tree>, parent: Node, file: &Parsed) -> Vec<Edit<'tree>> {
    if matches!(condition.kind(), "true" | "false" | "integer") {
        return Vec::new();
    }
    // The name that it assigns has to stay.
    if find(condition, |node| node.kind() == "named_expression").is_some() {
        return vec![turned(condition, file)];
    }
    let always = (parent.kind() != "while_statement").then(|| edit(condition, Rank::Branch, "True"));
    [edit(condition, Rank::Effect, "False")].into_iter().chain(always).collect()
}

fn turned<'tree>(value: Node<'tree>, file: &Parsed) -> Edit<'tree> {
    edit(value, Rank::Effect, format!("not ({})", file.text_of(value)))
}

fn of_statement<'tree>(node: Node<'tree>, ancestors: &[Node], file: &Parsed) -> Option<Edit<'tree>> {
    let dropped = || Some(edit(node, Rank::Effect, "pass"));
    match node.kind() {
        "return_statement" => result(*children(node).first()?, file),
        "yield" if node.child(1).is_some_and(|word| word.kind() == "from") => {
            Some(edit(*children(node).first()?, Rank::Effect, "[]"))
        }
        "yield" => result(*children(node).first()?, file),
        "lambda" => result(node.child_by_field_name("body")?, file),
        "raise_statement" if file.text_of(node).contains("NotImplementedError") => None,
        "raise_statement" | "delete_statement" | "break_statement" => dropped(),
        "continue_statement" => Some(edit(node, Rank::Effect, "break")),
        "expression_statement" => match *children(node).first()? {
            inner if inner.kind() == "assignment" => assignment(inner, ancestors, file),
            inner if matches!(inner.kind(), "call" | "await" | "augmented_assignment") => dropped(),
            _ => None,
        },
        _ => None,
    }
}

/// Literals and comparisons have mutants of their own, which keep their type.
fn result<'tree>(value: Node<'tree>, file: &Parsed) -> Option<Edit<'tree>> {
    match value.kind() {
        "none" | "true" | "false" | "integer" | "float" | "not_operator" => None,
        "comparison_operator" if comparison(value, &OPPOSITES, file).is_some() => None,
        "comparison_operator" => Some(turned(value, file)),
        _ => Some(edit(value, Rank::Effect, "None")),
    }
}

fn assignment<'tree>(node: Node<'tree>, ancestors: &[Node], file: &Parsed) -> Option<Edit<'tree>> {
    let (target, value) = (node.child_by_field_name("left")?, node.child_by_field_name("right")?);
    let function = ancestors.iter().rev().find(|ancestor| ancestor.kind() == "function_definition")?;
    let name = file.text_of(target);
    let is_earlier_use = |other: Node| other.end_byte() <= node.start_byte() && is_named(other, &name, file);
    let has_old_value = match target.kind() {
        "identifier" => find(*function, |other| is_earlier_use(other) && always_runs_before(other, node)).is_some(),
        "attribute" => field(*function, "name", file.text()).is_some_and(|name| name != "__init__"),
        "subscript" => true,
        _ => return None,
    };
    let has_own_mutant = matches!(value.kind(), "none" | "true" | "false" | "integer" | "float" | "assignment");
    let rank = if target.kind() == "attribute" { Rank::Effect } else { Rank::Value };
    if has_old_value {
        Some(edit(node, Rank::Effect, "pass"))
    } else {
        (!has_own_mutant).then(|| edit(value, rank, "None"))
    }
}

fn is_named(node: Node, name: &str, file: &Parsed) -> bool {
    node.kind() == "identifier" && file.text_of(node) == name
}

/// Whether the earlier node is a parameter, or lies in a block that also holds the later one.
fn always_runs_before(earlier: Node, later: Node) -> bool {
    let mut ancestors = std::iter::successors(earlier.parent(), Node::parent);
    let scope = ancestors.find(|node| matches!(node.kind(), "block" | "function_definition"));
    scope.is_some_and(|scope| scope.end_byte() >= later.end_byte())
}

fn of_expression<'tree>(node: Node<'tree>, parent: Node, file: &Parsed) -> Option<Edit<'tree>> {
    let operator = node.child_by_field_name("operator");
    let decides_alone = is_condition(node, parent);
    match node.kind() {
        "binary_operator" if !joins_sequences(node) => swap(operator, &ARITHMETIC, file),
        "boolean_operator" => swap(operator, &CONNECTIVES, file),
        "comparison_operator" if decides_alone => comparison(node, &BOUNDARIES, file),
        "comparison_operator" => comparison(node, &BOUNDARIES, file).or_else(|| comparison(node, &OPPOSITES, file)),
        "not_operator" if !decides_alone => Some(edit(node, Rank::Operator, field(node, "argument", file.text())?)),
        "call" => swap(node.child_by_field_name("function"), &BUILTINS, file),
        "keyword_argument" => dropped_argument(node),
        _ if decides_alone => None,
        _ => constant(node, parent, file).map(|text| edit(node, Rank::Constant, text)),
    }
}

fn comparison<'tree>(node: Node<'tree>, table: &[(&str, &str)], file: &Parsed) -> Option<Edit<'tree>> {
    swap(node.child_by_field_name("operators"), table, file)
}

/// Another operator between texts or lists would only crash.
fn joins_sequences(operation: Node) -> bool {
    let is_sequence = |operand: Node| {
        matches!(operand.kind(), "string" | "concatenated_string" | "list" | "tuple" | "list_comprehension")
    };
    let first_operands = std::iter::successors(Some(operation), |node| node.child_by_field_name("left"));
    first_operands.take(8).any(|node| is_sequence(node) || node.child_by_field_name("right").is_some_and(is_sequence))
}

/// An option that is passed on is no longer. Constants have mutants of their own.
fn dropped_argument(argument: Node) -> Option<Edit> {
    let value = argument.child_by_field_name("value")?;
    let comma = argument.next_sibling().filter(|next| next.kind() == ",");
    let mut dropped = edit(argument, Rank::Argument, "");
    dropped.replacement.range.end = comma.unwrap_or(argument).end_byte();
    matches!(value.kind(), "identifier" | "attribute").then_some(dropped)
}

fn constant(node: Node, parent: Node, file: &Parsed) -> Option<String> {
    let text = || file.text_of(node).replace('_', "");
    match node.kind() {
        "true" => Some("False".to_owned()),
        "false" => Some("True".to_owned()),
        "integer" => Some(text().parse::<u64>().ok()?.checked_add(1)?.to_string()),
        "float" => text().parse::<f64>().ok().filter(|value| *value < 1e15).map(|value| format!("{:?}", value + 1.0)),
        "string" if !matches!(parent.kind(), "return_statement" | "subscript") => longer_word(node, file),
        _ => None,
    }
}

/// A text with spaces between its words is taken for a message.
fn longer_word(string: Node, file: &Parsed) -> Option<String> {
    let (text, opening) = (file.text_of(string), string.child(0)?);
    let (quote, rest) = text.split_at_checked(opening.byte_range().len())?;
    let is_message = rest.trim_end_matches(['"', '\'']).trim().contains([' ', '\n']);
    (!is_message).then(|| format!("{quote}XX{rest}"))
}
