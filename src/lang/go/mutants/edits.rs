//! The ways in which each kind of node is broken. They keep its type, and leave no variable unread.

use super::is_function;
use super::reads::Reads;
use super::spared::callee;
use crate::model::{LineSet, Replacement};
use crate::syntax::{Node, Parsed, children, field, find, line};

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
    pub replacement: Replacement,
}

const ARITHMETIC: [(&str, &str); 11] = [
    ("+", "-"),
    ("-", "+"),
    ("*", "/"),
    ("/", "*"),
    ("%", "/"),
    ("|", "&"),
    ("&", "|"),
    ("^", "&"),
    ("&^", "&"),
    ("<<", ">>"),
    (">>", "<<"),
];
const BOUNDARIES: [(&str, &str); 4] = [("<", "<="), ("<=", "<"), (">", ">="), (">=", ">")];
const OPPOSITES: [(&str, &str); 2] = [("==", "!="), ("!=", "==")];
const CONNECTIVES: [(&str, &str); 2] = [("&&", "||"), ("||", "&&")];
const BUILTINS: [(&str, &str); 2] = [("min", "max"), ("max", "min")];
const NUMBERS: [&str; 5] = ["int", "uint", "float", "byte", "rune"];

pub struct Editor<'a> {
    pub file: &'a Parsed,
    /// The lines that changed and ran.
    pub lines: &'a LineSet,
    pub reads: Reads,
}

fn edit(node: Node<'_>, rank: Rank, text: impl Into<String>) -> Edit<'_> {
    Edit { node, rank, replacement: Replacement { range: node.byte_range(), text: text.into() } }
}

impl Editor<'_> {
    pub fn edits_of<'tree>(&self, node: Node<'tree>, ancestors: &[Node<'tree>]) -> Vec<Edit<'tree>> {
        let Some(&parent) = ancestors.last().filter(|_| node.is_named()) else { return Vec::new() };
        let decides_alone = is_condition(node, ancestors);
        let mut edits = if decides_alone { self.forced(node, parent) } else { Vec::new() };
        if node.kind() == "return_statement" {
            edits.extend(self.lost_results(node, ancestors));
        } else if parent.kind() == "statement_list" {
            edits.extend(self.of_statement(node));
        }
        edits.extend(self.of_expression(node, ancestors, decides_alone));
        edits
    }

    fn forced<'tree>(&self, condition: Node<'tree>, parent: Node) -> Vec<Edit<'tree>> {
        let text = self.file.text_of(condition);
        if text == "true" || text == "false" {
            return Vec::new();
        }
        let (never, always) = if self.reads.can_lose(condition) {
            ("false".to_owned(), "true".to_owned())
        } else if field(condition, "operator", self.file.text()).is_some_and(|operator| operator == "||") {
            (format!("false && ({text})"), format!("true || {text}"))
        } else {
            (format!("false && {text}"), format!("true || {text}"))
        };
        let never = (!self.guards_unmet_error(&text, parent)).then(|| edit(condition, Rank::Effect, never));
        let always = (!parent.kind().starts_with("for_")).then(|| edit(condition, Rank::Branch, always));
        never.into_iter().chain(always).collect()
    }

    /// That no test met the error is told by coverage already, and Go code has such a branch after most calls.
    fn guards_unmet_error(&self, condition: &str, branch: Node) -> bool {
        let body = branch.child_by_field_name("consequence").and_then(|block| children(block).pop());
        condition.to_lowercase().ends_with("err != nil") && body.is_some_and(|body| !self.lines.contains(&line(body)))
    }

    fn of_statement<'tree>(&self, statement: Node<'tree>) -> Option<Edit<'tree>> {
        let text = self.file.text_of(statement);
        match statement.kind() {
            "expression_statement" if text.starts_with("panic(") => None,
            "assignment_statement" if text.starts_with("_ =") => None,
            "expression_statement"
            | "assignment_statement"
            | "inc_statement"
            | "dec_statement"
            | "send_statement"
            | "defer_statement" => {
                let dropped =
                    if self.reads.can_lose(statement) { String::new() } else { format!("if false {{ {text} }}") };
                Some(edit(statement, Rank::Effect, dropped))
            }
            "continue_statement" => Some(edit(statement, Rank::Effect, text.replacen("continue", "break", 1))),
            "break_statement" if text == "break" => Some(edit(statement, Rank::Effect, "")),
            "for_statement" if statement.named_child(0)?.kind() == "range_clause" => {
                Some(edit(statement.child_by_field_name("body")?.child(0)?, Rank::Effect, "{ break;"))
            }
            _ => None,
        }
    }

    /// Each result in turn becomes the zero of its type.
    fn lost_results<'tree>(&self, statement: Node<'tree>, ancestors: &[Node]) -> Vec<Edit<'tree>> {
        let types = ancestors.iter().copied().rfind(is_function).map(result_types).unwrap_or_default();
        let Some(list) = children(statement).pop() else { return Vec::new() };
        let values = children(list);
        if values.len() != types.len() {
            let zeros: Vec<String> = types.iter().map(|kind| self.zero(*kind)).collect();
            let blanks = vec!["_"; types.len()].join(", ");
            return vec![self.lost(statement, list, &zeros.join(", "), &blanks)];
        }
        let lost = |(value, kind): (Node<'tree>, Node)| {
            let (text, zero) = (self.file.text_of(value), self.zero(kind));
            let has_own_mutant = ["true", "false", "int_literal", "float_literal", "nil"].contains(&value.kind());
            if has_own_mutant || text == zero || (value.kind() == "composite_literal" && text.ends_with("{}")) {
                None
            } else if zero == "false" {
                Some(edit(value, Rank::Effect, self.negated(value)))
            } else {
                Some(self.lost(statement, value, &zero, "_"))
            }
        };
        values.into_iter().zip(types).filter_map(lost).collect()
    }

    fn lost<'tree>(&self, statement: Node<'tree>, value: Node<'tree>, zero: &str, blanks: &str) -> Edit<'tree> {
        if self.reads.can_lose(value) {
            return edit(value, Rank::Effect, zero);
        }
        let text = |start: usize, end: usize| String::from_utf8_lossy(&self.file.text()[start..end]);
        let (before, after) =
            (text(statement.start_byte(), value.start_byte()), text(value.end_byte(), statement.end_byte()));
        edit(statement, Rank::Effect, format!("{blanks} = {}; {before}{zero}{after}", self.file.text_of(value)))
    }

    fn zero(&self, kind: Node) -> String {
        let name = self.file.text_of(kind);
        match (kind.kind(), &*name) {
            (_, "bool") => "false".to_owned(),
            (_, "string") => "\"\"".to_owned(),
            (_, "error" | "any") => "nil".to_owned(),
            (_, name) if NUMBERS.contains(&name.trim_end_matches(char::is_numeric)) => "0".to_owned(),
            ("pointer_type" | "slice_type" | "map_type" | "channel_type" | "function_type" | "interface_type", _) => {
                "nil".to_owned()
            }
            _ => format!("*new({name})"),
        }
    }

    fn negated(&self, value: Node) -> String {
        let text = self.file.text_of(value);
        match text.strip_prefix('!') {
            _ if value.kind() == "binary_expression" => format!("!({text})"),
            Some(plain) => plain.to_owned(),
            None => format!("!{text}"),
        }
    }

    fn of_expression<'tree>(&self, node: Node<'tree>, ancestors: &[Node], decides_alone: bool) -> Option<Edit<'tree>> {
        match node.kind() {
            "binary_expression" => self.of_operation(node, ancestors, decides_alone),
            "call_expression" => self.swap(node.child_by_field_name("function")?, &BUILTINS),
            "keyed_element" => self.lost_field(node),
            _ if decides_alone => None,
            "unary_expression" => {
                let text = self.file.text_of(node);
                let plain = text.strip_prefix(['!', '-']).filter(|_| !text.ends_with("-1"))?;
                Some(edit(node, Rank::Operator, plain))
            }
            _ if self.is_fixed(node, ancestors) => None,
            _ => self.constant(node).map(|text| edit(node, Rank::Constant, text)),
        }
    }

    fn of_operation<'tree>(&self, node: Node<'tree>, ancestors: &[Node], decides_alone: bool) -> Option<Edit<'tree>> {
        let operator = node.child_by_field_name("operator")?;
        let whole = ancestors.iter().rev().take(16).take_while(|it| it.kind() == "binary_expression").last();
        let whole = whole.copied().unwrap_or(node);
        match operator.kind() {
            "==" | "!=" if decides_alone || is_result(ancestors) => None,
            "==" | "!=" => self.swap(operator, &OPPOSITES),
            // `go test` runs a vet check that refuses `x == 1 && x == 2`.
            "&&" | "||" if self.compares_one_value_twice(whole) => None,
            "&&" | "||" => self.swap(operator, &CONNECTIVES),
            "+" if joins_text(whole) => None,
            _ => self.swap(operator, &BOUNDARIES).or_else(|| self.swap(operator, &ARITHMETIC)),
        }
    }

    fn compares_one_value_twice(&self, operation: Node) -> bool {
        let text = self.file.text_of(operation);
        let operands = text.split(['&', '|']).filter_map(|part| part.split_once("==").or(part.split_once("!=")));
        let mut seen = std::collections::HashSet::new();
        operands.map(|(left, _)| left.trim().trim_start_matches('(')).any(|left| !seen.insert(left))
    }

    fn swap<'tree>(&self, token: Node<'tree>, table: &[(&str, &str)]) -> Option<Edit<'tree>> {
        let text = self.file.text_of(token);
        table.iter().find(|(old, _)| *old == text).map(|(_, new)| edit(token, Rank::Operator, *new))
    }

    /// A value that is passed on is no longer. Constants have mutants of their own.
    fn lost_field<'tree>(&self, element: Node<'tree>) -> Option<Edit<'tree>> {
        let value = element.child_by_field_name("value")?.named_child(0)?;
        let is_passed_on = ["identifier", "selector_expression", "call_expression"].contains(&value.kind());
        let comma = element.next_sibling().filter(|next| next.kind() == ",");
        let mut lost = edit(element, Rank::Effect, "");
        lost.replacement.range.end = comma.unwrap_or(element).end_byte();
        (is_passed_on && self.reads.can_lose(element)).then_some(lost)
    }

    /// A constant that names a case or a key, that stands beside an error, or that tells `strconv` a size.
    fn is_fixed(&self, constant: Node, ancestors: &[Node]) -> bool {
        let [.., holder, parent] = ancestors else { return false };
        match holder.kind() {
            "expression_case" => constant.kind() == "int_literal",
            "keyed_element" => holder.child_by_field_name("key") == Some(*parent),
            "call_expression" => callee(*holder, self.file).starts_with("strconv."),
            "return_statement" => children(*parent).pop().is_some_and(|last| {
                last != constant && (last.kind() == "false" || self.file.text_of(last).to_lowercase().contains("err"))
            }),
            _ => false,
        }
    }

    fn constant(&self, node: Node) -> Option<String> {
        let number = || self.file.text_of(node).replace('_', "");
        match node.kind() {
            "true" => Some("false".to_owned()),
            "false" => Some("true".to_owned()),
            // Others are masks and modes.
            "int_literal" if number() == "0" || !number().starts_with('0') => {
                Some(number().parse::<u32>().ok()?.checked_add(1)?.to_string())
            }
            "float_literal" => number().parse::<f64>().ok().filter(|it| *it < 1e15).map(|it| format!("{:?}", it + 1.0)),
            // A text with spaces between its words is taken for a message.
            "interpreted_string_literal" => {
                let text = self.file.text_of(node);
                (!text.trim_matches(['"', ' ']).contains(' ')).then(|| text.replacen('"', "\"XX", 1))
            }
            _ => None,
        }
    }
}

fn is_condition(node: Node, ancestors: &[Node]) -> bool {
    match ancestors {
        [.., switch, case, list] if case.kind() == "expression_case" && list.kind() == "expression_list" => {
            switch.child_by_field_name("value").is_none()
        }
        [.., parent] if parent.kind() == "for_statement" => {
            !["block", "for_clause", "range_clause", "comment"].contains(&node.kind())
        }
        [.., parent] => parent.child_by_field_name("condition") == Some(node),
        [] => false,
    }
}

fn is_result(ancestors: &[Node]) -> bool {
    matches!(ancestors, [.., statement, _] if statement.kind() == "return_statement")
}

/// One for each result.
fn result_types(function: Node<'_>) -> Vec<Node<'_>> {
    let Some(result) = function.child_by_field_name("result") else { return Vec::new() };
    if result.kind() != "parameter_list" {
        return vec![result];
    }
    let mut types = Vec::new();
    for declaration in children(result) {
        let names = declaration.children_by_field_name("name", &mut declaration.walk()).count();
        types.extend(std::iter::repeat_n(declaration.child_by_field_name("type"), names.max(1)).flatten());
    }
    types
}

fn joins_text(operation: Node) -> bool {
    find(operation, |node| node.kind().ends_with("string_literal")).is_some()
}
