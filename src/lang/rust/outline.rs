//! Rust's tests: functions with a test attribute, in a macro's body too.

use super::test_items::makes_test;
use crate::lang::outline::conditions::{built_if, is_met_with, listed_after};
use crate::lang::outline::{GENERIC, NodeRole, OutlineRules, ScopeKind, Site, When, calls};
use crate::syntax::{self, Node};

pub const RULES: OutlineRules = OutlineRules {
    opens,
    marks,
    is_dropped,
    may_judge,
    switches_on,
    values: &[
        "string_literal",
        "raw_string_literal",
        "char_literal",
        "integer_literal",
        "float_literal",
        "boolean_literal",
    ],
    rows: &[("tuple_expression", "array_expression"), ("struct_expression", "array_expression")],
    has_inline_tests: true,
    ..GENERIC
};

fn opens<'a>(site: &Site<'a, '_>) -> Option<(ScopeKind, Node<'a>)> {
    let kind = match site.node.kind() {
        "mod_item" => ScopeKind::Suite,
        "function_item" if site.attributes.iter().any(|node| makes_test(&attribute(site, *node).0)) => ScopeKind::Test,
        "function_item" | "const_item" | "static_item" | "macro_definition" if site.scope.kind == ScopeKind::Suite => {
            ScopeKind::Helper
        }
        "token_tree" if site.scope.kind == ScopeKind::Suite => return Some((ScopeKind::Test, test_in_macro(site)?.0)),
        _ => return None,
    };
    Some((kind, site.node.child_by_field_name("name")?))
}

/// For a body that follows `#[test] fn name(…)` among a macro's tokens: the name, and the attributes' brackets.
fn test_in_macro<'a>(site: &Site<'a, '_>) -> Option<(Node<'a>, Vec<Node<'a>>)> {
    if site.node.kind() != "token_tree" || site.text.get(site.node.start_byte()) != Some(&b'{') {
        return None;
    }
    let mut before = std::iter::successors(site.node.prev_sibling(), Node::prev_sibling);
    let name = before.nth(1)?;
    before.next().filter(|keyword| keyword.kind() == "fn")?;
    let attributes: Vec<Node> =
        before.step_by(2).take_while(|node| site.text[node.byte_range()].starts_with(b"[")).collect();
    attributes.iter().any(|node| makes_test(&attribute(site, *node).0)).then_some((name, attributes))
}

/// The last part of its path, and its arguments without spaces.
fn attribute(site: &Site, node: Node) -> (String, String) {
    let written: String = syntax::text_of(node, site.text).split_whitespace().collect();
    let inner = written.trim_matches(['#', '!', '[', ']']);
    let (path, arguments) = inner.split_once(['(', '=']).unwrap_or((inner, ""));
    (path.rsplit("::").next().unwrap_or(path).to_owned(), arguments.strip_suffix(')').unwrap_or(arguments).to_owned())
}

fn marks(site: &Site) -> Option<NodeRole> {
    match site.node.kind() {
        "attribute_item" | "inner_attribute_item" => of_attribute(site, site.node),
        "token_tree" if site.scope.kind == ScopeKind::Test && site.within.is_empty() => {
            test_in_macro(site)?.1.into_iter().find_map(|node| of_attribute(site, node))
        }
        "identifier" => is_assertion_in_macro(site).then_some(NodeRole::Assertion),
        _ => calls::call(site.node, site.text)?.asserts().then_some(NodeRole::Assertion),
    }
}

fn of_attribute(site: &Site, node: Node) -> Option<NodeRole> {
    let (name, arguments) = attribute(site, node);
    let is_helper = site.scope.kind == ScopeKind::Helper;
    match &*name {
        "cfg" if arguments == "test" => Some(NodeRole::TestCode),
        "cfg" if !is_helper => Some(NodeRole::Skip(built_if(&arguments, false))),
        "cfg_attr" => Some(NodeRole::Skip(built_if(&arguments[..arguments.find(",ignore")?], true))),
        "ignore" => Some(NodeRole::Skip(When::Always)),
        "should_panic" => Some(NodeRole::Skip(When::Marginally)),
        "case" | "test_case" => Some(NodeRole::Row),
        _ => None,
    }
}

fn switches_on(marker: &str, command: &str) -> bool {
    let Some((_, predicate)) = marker.split_once("[cfg(").filter(|_| command.contains("test")) else { return false };
    let named = predicate.split('"').skip(1).step_by(2).collect();
    let features =
        if command.contains("--all-features") { named } else { listed_after(command, &["--features", " -F"]) };
    is_met_with(predicate.trim_end_matches(']').strip_suffix(')').unwrap_or(predicate), &features)
}

/// Among another macro's tokens, where the parser sees no call.
fn is_assertion_in_macro(site: &Site) -> bool {
    site.text.get(site.node.end_byte()) == Some(&b'!')
        && site.ancestors.last().is_some_and(|parent| parent.kind() == "token_tree")
        && site.text_of(site.node).contains("assert")
}

/// `let _ = catch_unwind(|| …)`.
fn is_dropped(site: &Site) -> bool {
    site.within.windows(2).any(|pair| {
        let is_unused =
            pair[0].kind() == "expression_statement" || site.text[pair[0].byte_range()].starts_with(b"let _ ");
        is_unused && calls::call(pair[1], site.text).is_some_and(|call| call.name == "catch_unwind")
    })
}

/// An `unwrap`, a `?`, a macro of the project's own, or a bound that only has to compile.
fn may_judge(site: &Site) -> bool {
    const PLAIN_MACROS: [&str; 9] =
        ["vec", "println", "eprintln", "print", "format", "dbg", "json", "matches", "write"];
    match site.node.kind() {
        "try_expression" | "type_parameters" | "where_clause" => true,
        "field_identifier" | "identifier" => {
            site.text_of(site.node).starts_with("unwrap") || site.text_of(site.node) == "Err"
        }
        "macro_invocation" => {
            calls::call(site.node, site.text).is_some_and(|call| !PLAIN_MACROS.contains(&&*call.name))
        }
        _ => false,
    }
}
