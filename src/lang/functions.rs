//! Functions in a tree, and the names that they have or are bound to, as most grammars spell them.

use crate::syntax::{self, Node};

pub const ANONYMOUS: &str = "<anonymous>";

pub fn is_function(node: Node) -> bool {
    matches!(
        node.kind(),
        "function_item"
            | "closure_expression"
            | "function_declaration"
            | "method_declaration"
            | "func_literal"
            | "function_definition"
            | "method_definition"
            | "arrow_function"
            | "function_expression"
            | "generator_function"
            | "generator_function_declaration"
            | "lambda_expression"
            | "constructor_declaration"
            | "property_declaration"
            | "local_function_statement"
    )
}

/// `None` for a callback.
pub fn bound_name(function: Node, ancestors: &[Node], text: &[u8]) -> Option<String> {
    let declarators = std::iter::successors(Some(function), |it| it.child_by_field_name("declarator"));
    let own = function.child_by_field_name("name");
    let name = own.or_else(|| binding(ancestors)).or_else(|| declarators.skip(1).last());
    let is_exported = ancestors.last().is_some_and(|it| it.kind() == "export_statement");
    name.map(|name| syntax::text_of(name, text).into()).or_else(|| is_exported.then(|| "default".to_owned()))
}

fn binding<'a>(ancestors: &[Node<'a>]) -> Option<Node<'a>> {
    let wrappers = ["expression_list", "parenthesized_expression", "as_expression", "satisfies_expression"];
    let mut holders = ancestors.iter().rev().filter(|it| !wrappers.contains(&it.kind()));
    let holder = holders.next()?;
    let field = match holder.kind() {
        "variable_declarator" | "public_field_definition" | "var_spec" | "const_item" | "static_item" => "name",
        "assignment_expression" | "assignment_statement" | "short_var_declaration" => "left",
        "field_definition" => "property",
        "let_declaration" => "pattern",
        // An object that is passed to a call holds callbacks and defaults.
        "pair"
            if ["variable_declarator", "assignment_expression", "export_statement"]
                .contains(&holders.nth(1)?.kind()) =>
        {
            "key"
        }
        _ => return None,
    };
    let target = holder.child_by_field_name(field)?;
    target.child_by_field_name("property").or(Some(target))
}

/// `Class.name` for a method, else the bound name.
pub fn qualified_name(function: Node, ancestors: &[Node], text: &[u8]) -> Option<String> {
    let name = bound_name(function, ancestors, text)?;
    let is_class = |node: &&Node| node.kind().contains("class") && node.child_by_field_name("name").is_some();
    let class = ancestors.iter().rev().take(3).find(is_class).and_then(|class| syntax::field(*class, "name", text));
    Some(match class {
        Some(class) => format!("{class}.{name}"),
        None => name,
    })
}
