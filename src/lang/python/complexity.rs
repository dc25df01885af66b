//! Python, counted as radon counts it: a nested `def` stands alone, and a lambda's branches
//! belong to the function around it.

use crate::lang::complexity::{Scopes, function};
use crate::lang::functions::ANONYMOUS;
use crate::model::Function;
use crate::syntax::{self, Node, Step, children};

pub fn functions(root: Node, text: &[u8]) -> Vec<Function> {
    let mut scopes = Scopes::default();
    syntax::walk(root, |node, ancestors| {
        let depth = ancestors.len();
        scopes.move_to(depth);
        let parent = ancestors.last().map_or("", Node::kind);
        match node.kind() {
            "function_definition" => {
                let name = name(node, ancestors, text);
                scopes.enter(depth, Some(function(name, syntax::line(node), last_line(node))));
            }
            "class_definition" => scopes.enter(depth, None),
            // Only the body counts: not decorators, defaults or annotations.
            "decorator" => return Step::Over,
            kind if parent == "function_definition" && kind != "block" => return Step::Over,
            "assert_statement" => {
                scopes.add(1);
                return Step::Over;
            }
            "match_statement" => scopes.add(cases(node)),
            kind => scopes.add(usize::from(is_branch(kind, parent))),
        }
        Step::Into
    });
    scopes.into_functions()
}

fn is_branch(kind: &str, parent: &str) -> bool {
    match kind {
        "if_statement" | "elif_clause" | "conditional_expression" | "and" | "or" => true,
        "for_statement" | "while_statement" | "for_in_clause" | "except_clause" => true,
        "if_clause" => parent != "case_clause",
        "else_clause" => parent != "if_statement",
        _ => false,
    }
}

/// Each `case`, less one if some case takes any value.
fn cases(statement: Node) -> usize {
    let cases = statement.child_by_field_name("body").map(children).unwrap_or_default();
    cases.len() - usize::from(cases.iter().any(|case| takes_any_value(*case)))
}

/// `case _:` or `case name:`.
fn takes_any_value(case: Node) -> bool {
    let is_alone = case.child(2).is_some_and(|next| next.kind() != ",");
    let pattern = case.child(1).and_then(|pattern| pattern.child(0));
    let is_name = |it: Node| it.kind() == "dotted_name" && it.child_count() == 1;
    is_alone && pattern.is_some_and(|it| it.kind() == "_" || is_name(it))
}

/// `Class.method` or `outer.inner`.
pub fn name(definition: Node, ancestors: &[Node], text: &[u8]) -> String {
    let own = syntax::field(definition, "name", text).unwrap_or(ANONYMOUS.into());
    let owner = ancestors.iter().rfind(|it| matches!(it.kind(), "function_definition" | "class_definition"));
    match owner.and_then(|owner| syntax::field(*owner, "name", text)) {
        Some(owner) => format!("{owner}.{own}"),
        None => own.into(),
    }
}

/// The grammar puts the comments that follow a block inside it.
fn last_line(definition: Node) -> u32 {
    let mut last = definition;
    while let Some(child) = last.children(&mut last.walk()).filter(|it| !it.is_extra()).last() {
        last = child;
    }
    last.end_position().row as u32 + 1
}
