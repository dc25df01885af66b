//! Java's tests: the methods that JUnit and TestNG run.

use crate::lang::outline::conditions::skipped_if;
use crate::lang::outline::{GENERIC, MockTarget, NodeRole, OutlineRules, ScopeKind, Site, When, assertions, calls};
use crate::syntax::{self, Node};

pub const RULES: OutlineRules = OutlineRules {
    opens,
    marks,
    is_dropped,
    may_judge,
    mocks,
    values: &[
        "string_literal",
        "character_literal",
        "decimal_integer_literal",
        "hex_integer_literal",
        "decimal_floating_point_literal",
        "true",
        "false",
        "null_literal",
    ],
    rows: &[("string_literal", "element_value_array_initializer")],
    ..GENERIC
};

fn opens<'a>(site: &Site<'a, '_>) -> Option<(ScopeKind, Node<'a>)> {
    let kind = match site.node.kind() {
        _ if site.scope.kind != ScopeKind::Suite => return None,
        "class_declaration" => ScopeKind::Suite,
        "method_declaration" => method_kind(site),
        _ => return None,
    };
    Some((kind, site.node.child_by_field_name("name")?))
}

fn method_kind(site: &Site) -> ScopeKind {
    let modifiers = site.node.child(0).filter(|node| node.kind() == "modifiers");
    let annotations: Vec<String> =
        modifiers.map(syntax::children).unwrap_or_default().iter().filter_map(|node| annotation(site, *node)).collect();
    let is_test =
        |name: &String| name.ends_with("Test") || ["TestFactory", "TestTemplate", "Property"].contains(&&**name);
    if annotations.iter().any(|name| name.starts_with("Before")) {
        ScopeKind::Setup
    } else if annotations.iter().any(is_test) || is_junit3_test(site) {
        ScopeKind::Test
    } else {
        ScopeKind::Helper
    }
}

fn is_junit3_test(site: &Site) -> bool {
    let base = site.within.first().and_then(|class| syntax::field(*class, "superclass", site.text));
    base.is_some_and(|base| base.ends_with("TestCase"))
        && syntax::field(site.node, "name", site.text).is_some_and(|name| name.starts_with("test"))
}

fn annotation(site: &Site, node: Node) -> Option<String> {
    Some(syntax::field(node, "name", site.text)?.rsplit('.').next()?.to_owned())
}

fn marks(site: &Site) -> Option<NodeRole> {
    match site.node.kind() {
        "marker_annotation" | "annotation" => disables(site).map(NodeRole::Skip),
        // JUnit passes over a private test without a word.
        "private" if site.scope.kind == ScopeKind::Test && site.within.len() == 2 => Some(NodeRole::Skip(When::Always)),
        "static" if site.scope.kind == ScopeKind::Test && site.within.len() == 2 && !site.file_has("org.testng") => {
            Some(NodeRole::Skip(When::Always))
        }
        "class_declaration" => is_unnested(site).then_some(NodeRole::Skip(When::Always)),
        "method_invocation" if aborts(site) => Some(NodeRole::Skip(site.reached())),
        "assert_statement" => Some(NodeRole::Assertion),
        _ => {
            let call = calls::call(site.node, site.text)?;
            let assumes = ["assumeTrue", "assumeFalse", "assumeThat", "assumeNotNull"].contains(&&*call.name);
            if assumes { Some(NodeRole::Skip(When::Sometimes)) } else { call.asserts().then_some(NodeRole::Assertion) }
        }
    }
}

/// An inner class that lacks `@Nested`, and that no subclass or other runner could run.
fn is_unnested(site: &Site) -> bool {
    let modifiers = site.node.child(0).filter(|node| node.kind() == "modifiers").map(|node| site.text_of(node));
    site.scope.kind == ScopeKind::Suite
        && site.ancestors.last().is_some_and(|parent| parent.kind() == "class_body")
        && site.within.is_empty()
        && !modifiers.is_some_and(|written| ["@", "static", "abstract"].iter().any(|word| written.contains(word)))
        && !["RunWith", "org.testng", &format!("extends {}", site.scope.name)].iter().any(|sign| site.file_has(sign))
}

fn aborts(site: &Site) -> bool {
    let is_imported = || site.file_has("Assumptions.abort;") || site.file_has("Assumptions.*;");
    syntax::field(site.node, "name", site.text).is_some_and(|name| name == "abort")
        && syntax::field(site.node, "object", site.text)
            .map_or_else(is_imported, |owner| owner.ends_with("Assumptions"))
}

fn disables(site: &Site) -> Option<When> {
    let arguments = syntax::field(site.node, "arguments", site.text).unwrap_or_default().replace(' ', "");
    match &*annotation(site, site.node)? {
        "Disabled" | "Ignore" => Some(When::Always),
        "Test" if arguments.contains("enabled=false") => Some(When::Always),
        "Test" if arguments.contains("expected") => Some(When::Marginally),
        name if name.starts_with("Disabled") => Some(skipped_if(&arguments)),
        name => name.starts_with("Enabled").then_some(When::Sometimes),
    }
}

fn is_dropped(site: &Site) -> bool {
    let drops = |handler: &Node| {
        let is_wide = |name: Node| ["Throwable", "Error", "AssertionError"].contains(&&*site.text_of(name));
        let caught = handler.named_child(0).filter(|_| handler.kind() == "catch_clause");
        caught.and_then(|types| syntax::find(types, is_wide)).is_some() && assertions::swallows(*handler, site.text)
    };
    assertions::tries_around(site).any(|statement| syntax::children(statement).iter().any(drops))
}

/// A method that is inherited or imported, or a step of a fluent check.
fn may_judge(site: &Site) -> bool {
    let Some(call) = calls::call(site.node, site.text) else { return false };
    site.node.child_by_field_name("object").is_none() && !["when", "mock", "spy", "doReturn"].contains(&&*call.name)
}

/// Mockito's `when(cart.total())` and `doReturn(5).when(cart).total()`.
fn mocks(site: &Site) -> Option<MockTarget> {
    calls::call(site.node, site.text).filter(|call| call.name == "when" || call.name == "given")?;
    let stubbed = *calls::arguments(site.node).first()?;
    let (owner, name) = match calls::call(stubbed, site.text) {
        Some(call) => (call.owner, call.name),
        None => (site.text_of(stubbed), calls::call(*site.ancestors.last()?, site.text)?.name),
    };
    Some(MockTarget { owner: owner.into(), name: Some(name.into()) })
}
