//! The edits that break one node. No types are known here, so each is one that usually keeps the type.

use super::results;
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
    /// It may well not compile.
    Guess,
}

pub struct RankedEdit {
    pub rank: EditRank,
    pub replacement: Replacement,
}

const OPERATORS: [(&str, &str); 26] = [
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
    ("*", "+"),
    ("/", "*"),
    ("%", "/"),
    ("&", "|"),
    ("|", "&"),
    ("^", "&"),
    ("<<", ">>"),
    (">>", "<<"),
    ("+=", "-="),
    ("-=", "+="),
    ("*=", "+="),
    ("/=", "*="),
    ("|=", "&="),
    ("&=", "|="),
    ("<<=", ">>="),
    (">>=", "<<="),
];
const BOUNDARIES: [(&str, &str); 4] = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];
const OPPOSITE_METHODS: [(&str, &str); 14] = [
    ("min", "max"),
    ("any", "all"),
    ("is_some", "is_none"),
    ("is_ok", "is_err"),
    ("starts_with", "ends_with"),
    ("strip_prefix", "strip_suffix"),
    ("trim_start", "trim_end"),
    ("to_lowercase", "to_uppercase"),
    ("to_ascii_lowercase", "to_ascii_uppercase"),
    ("floor", "ceil"),
    ("checked_add", "checked_sub"),
    ("saturating_add", "saturating_sub"),
    ("wrapping_add", "wrapping_sub"),
    ("min_by_key", "max_by_key"),
];

pub fn edit(rank: EditRank, node: Node, text: impl Into<String>) -> RankedEdit {
    RankedEdit { rank, replacement: Replacement { range: node.byte_range(), text: text.into() } }
}

pub fn of(file: &Parsed, node: Node, ancestors: &[Node]) -> Vec<RankedEdit> {
    let Some(parent) = ancestors.last().copied() else { return Vec::new() };
    let found = match node.kind() {
        "if_expression" | "match_pattern" => forced(node, &["false", "true"]),
        "while_expression" => forced(node, &["false"]),
        "binary_expression" | "compound_assignment_expr" => operators(file, node),
        "unary_expression" => without_sign(file, node, parent).map(|it| vec![it]),
        "range_expression" => other_end(node, parent).map(|it| vec![it]),
        "call_expression" => opposite_method(file, node).map(|it| vec![it]),
        "expression_statement" => dropped(file, node, ancestors).map(|it| vec![it]),
        "function_item" | "return_expression" | "closure_expression" => results::of(file, node, ancestors),
        "continue_expression" => node.child(0).map(|word| vec![edit(EditRank::Effect, word, "break")]),
        _ => constant(file, node, parent).map(|text| vec![edit(EditRank::Constant, node, text)]),
    };
    found.unwrap_or_default()
}

/// A condition with `let` binds the names that its block uses.
fn forced(node: Node, values: &[&str]) -> Option<Vec<RankedEdit>> {
    let condition = node.child_by_field_name("condition").filter(|it| !it.kind().starts_with("let_"))?;
    Some(values.iter().map(|value| edit(EditRank::Condition, condition, *value)).collect())
}

fn operators(file: &Parsed, node: Node) -> Option<Vec<RankedEdit>> {
    let operator = node.child_by_field_name("operator")?;
    let (left, right) = (node.child_by_field_name("left")?, node.child_by_field_name("right")?);
    let is_same_both_ways = matches!((operator.kind(), &*file.text_of(right)), ("/", "1") | ("+" | "-", "0"));
    let joins_text =
        operator.kind().starts_with('+') && matches!(right.kind(), "string_literal" | "reference_expression");
    if is_same_both_ways || joins_text {
        return None;
    }
    let swap = |table: &[(&str, &'static str)], rank| {
        let (_, new) = table.iter().find(|(old, _)| *old == operator.kind())?;
        // After a type, these would open its arguments.
        let is_misread = matches!(*new, "<" | "<<") && ends_in_cast(left);
        (!is_misread).then(|| edit(rank, operator, *new))
    };
    Some(swap(&OPERATORS, EditRank::Operator).into_iter().chain(swap(&BOUNDARIES, EditRank::Boundary)).collect())
}

fn ends_in_cast(expression: Node) -> bool {
    let mut ends = std::iter::successors(Some(expression), |node| node.child_by_field_name("right"));
    ends.any(|node| node.kind() == "type_cast_expression")
}

fn without_sign(file: &Parsed, node: Node, parent: Node) -> Option<RankedEdit> {
    let (sign, operand) = (node.child(0)?, node.named_child(0)?);
    // A whole condition is forced both ways already.
    let is_condition = parent.child_by_field_name("condition") == Some(node);
    (matches!(sign.kind(), "!" | "-") && !is_condition).then(|| edit(EditRank::Operator, node, file.text_of(operand)))
}

/// The two kinds of range differ in type, which matters to neither a loop nor an index.
fn other_end(range: Node, parent: Node) -> Option<RankedEdit> {
    let is_used_at_once = matches!(parent.kind(), "for_expression" | "index_expression" | "parenthesized_expression");
    let dots = range.child(1).filter(|_| is_used_at_once && range.child_count() == 3)?;
    Some(edit(EditRank::Boundary, dots, if dots.kind() == ".." { "..=" } else { ".." }))
}

fn opposite_method(file: &Parsed, call: Node) -> Option<RankedEdit> {
    let method = call.child_by_field_name("function")?.child_by_field_name("field")?;
    let name = file.text_of(method);
    let mut both_ways = OPPOSITE_METHODS.iter().flat_map(|(one, other)| [(one, other), (other, one)]);
    let (_, opposite) = both_ways.find(|(old, _)| **old == name)?;
    Some(edit(EditRank::Operator, method, *opposite))
}

fn dropped(file: &Parsed, statement: Node, ancestors: &[Node]) -> Option<RankedEdit> {
    let effect = *syntax::children(statement).first()?;
    let has_effect = match effect.kind() {
        "call_expression" => !super::spared::only_frees_or_reserves(file, effect),
        "assignment_expression" => !may_initialise(file, effect, ancestors),
        "compound_assignment_expr" | "try_expression" | "await_expression" => true,
        "macro_invocation" => syntax::field(effect, "macro", file.text()).is_some_and(|it| it.starts_with("write")),
        _ => false,
    };
    has_effect.then(|| edit(EditRank::Effect, effect, "()"))
}

/// Whether the variable is declared without a value, so that the compiler insists on the assignment.
fn may_initialise(file: &Parsed, assignment: Node, ancestors: &[Node]) -> bool {
    let Some(variable) = assignment.child_by_field_name("left").filter(|it| it.kind() == "identifier") else {
        return false;
    };
    let mut statements = ancestors.iter().filter(|it| it.kind() == "block").flat_map(|block| syntax::children(*block));
    statements.any(|statement| {
        let is_bare = statement.kind() == "let_declaration" && statement.child_by_field_name("value").is_none();
        is_bare && syntax::field(statement, "pattern", file.text()) == Some(file.text_of(variable))
    })
}

fn constant(file: &Parsed, node: Node, parent: Node) -> Option<String> {
    let is_position = parent.kind() == "field_expression" || parent.child_by_field_name("length") == Some(node);
    if !node.kind().ends_with("_literal") || is_position {
        return None;
    }
    let text = file.text_of(node);
    match node.kind() {
        "boolean_literal" => Some((text == "false").to_string()),
        "integer_literal" => neighbour(&text),
        "float_literal" => text.replace('_', "").parse::<f64>().ok().map(|number| format!("{:?}", number + 1.0)),
        "char_literal" => text.split_once('\'').map(|(prefix, _)| format!("{prefix}'?'")),
        // Words with spaces between them are a message.
        "string_literal" if text.starts_with('"') && !text.trim_matches(['"', ' ']).contains(' ') => {
            Some("\"\"".to_owned())
        }
        _ => None,
    }
}

/// One more, or one less for a number that may be the greatest of its type. It keeps its base and its suffix.
fn neighbour(literal: &str) -> Option<String> {
    let digits = literal.split(['u', 'i']).next()?.trim_end_matches('_');
    let (digits, suffix) = (digits.replace('_', ""), &literal[digits.len()..]);
    let step = |number: u128| {
        let may_be_greatest = number >= 127 && number.checked_add(1).is_none_or(u128::is_power_of_two);
        if may_be_greatest { number - 1 } else { number + 1 }
    };
    let stepped = |digits: &str, base| u128::from_str_radix(digits, base).ok().map(step);
    Some(match digits.split_at_checked(2) {
        Some(("0x", digits)) => format!("{:#x}{suffix}", stepped(digits, 16)?),
        Some(("0o", digits)) => format!("{:#o}{suffix}", stepped(digits, 8)?),
        Some(("0b", digits)) => format!("{:#b}{suffix}", stepped(digits, 2)?),
        _ => format!("{}{suffix}", stepped(&digits, 10)?),
    })
}
