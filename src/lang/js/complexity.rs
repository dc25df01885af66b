//! JavaScript and TypeScript, counted as ESLint's `complexity` rule counts them: every function
//! stands alone.

use crate::lang::complexity::{Scopes, function};
use crate::lang::functions::ANONYMOUS;
use crate::model::Function;
use crate::syntax::{self, Node, Step};

const FIELD: &str = "class field initializer";

pub fn functions(root: Node, text: &[u8]) -> Vec<Function> {
    let mut scopes = Scopes::default();
    syntax::walk(root, |node, ancestors| {
        scopes.move_to(ancestors.len());
        match opened(node, ancestors.last().copied(), text) {
            Some(function) => scopes.enter(ancestors.len(), Some(function)),
            None if runs_outside(node, ancestors) => scopes.step_out(ancestors.len()),
            None => scopes.add(usize::from(is_branch(node) && !node.is_missing())),
        }
        Step::Into
    });
    let mut functions = scopes.into_functions();
    functions.retain(|function| function.name != FIELD || function.cyclomatic > 1);
    functions
}

fn opened(node: Node, parent: Option<Node>, text: &[u8]) -> Option<Function> {
    let name = match node.kind() {
        "function_declaration"
        | "function_expression"
        | "arrow_function"
        | "method_definition"
        | "generator_function_declaration"
        | "generator_function" => name(node, parent?, text),
        "class_static_block" => "class static block".into(),
        // Its branches count, but a long value is no long function.
        "field_definition" | "public_field_definition" => {
            let line = syntax::line(node.child_by_field_name("value")?);
            return Some(function(FIELD, line, line));
        }
        _ => return None,
    };
    let first = node.children(&mut node.walk()).find(|it| it.kind() != "decorator" && !it.is_extra());
    let last_line = node.end_position().row as u32 + 1;
    Some(function(name, syntax::line(first.unwrap_or(node)), last_line))
}

/// A member's decorators and computed key run where it is defined, not when it is called.
fn runs_outside(node: Node, ancestors: &[Node]) -> bool {
    matches!(node.kind(), "decorator" | "computed_property_name")
        && ancestors.last().is_some_and(|it| it.kind() == "method_definition")
}

/// Its own name, or that of what it is assigned to.
fn name(function: Node, parent: Node, text: &[u8]) -> String {
    let target = || match parent.kind() {
        "variable_declarator" | "public_field_definition" => parent.child_by_field_name("name"),
        "assignment_expression" => parent.child_by_field_name("left"),
        "field_definition" => parent.child_by_field_name("property"),
        "pair" => parent.child_by_field_name("key"),
        _ => None,
    };
    let name = function.child_by_field_name("name").or_else(target);
    let name = name.filter(|it| it.start_position().row == it.end_position().row);
    name.map_or(ANONYMOUS.into(), |it| syntax::text_of(it, text).trim_matches(['"', '\'']).into())
}

/// Keywords are counted, not statements, as they outlive a statement that the grammar gave up on.
fn is_branch(node: Node) -> bool {
    match node.kind() {
        "if" | "for" | "while" | "case" | "catch" | "ternary_expression" => true,
        "&&" | "||" | "??" | "&&=" | "||=" | "??=" | "?." => true,
        // In TypeScript's grammar it holds the `?.` token.
        "optional_chain" => node.child_count() == 0,
        "assignment_pattern" | "object_assignment_pattern" => true,
        "required_parameter" | "optional_parameter" => node.child_by_field_name("value").is_some(),
        _ => false,
    }
}
