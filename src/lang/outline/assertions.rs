//! Tells an assertion that can fail its test from one that cannot.

use super::truth::{self, TokenText};
use super::{Marker, Site, calls};
use crate::model::words::fold;
use crate::syntax::{self, Node};

/// What looks like an assertion, and never fails its test.
#[derive(Clone, Debug)]
pub struct IdleAssertion {
    pub marker: Marker,
    pub flaw: Flaw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Flaw {
    CannotFail,
    /// Its failure is caught, and nothing comes of it.
    Dropped,
    /// A comparison whose result nothing reads.
    Unread,
}

/// Parts of the names by which helpers say that they judge something.
const JUDGING: &str = "check verify validate ensure assert expect should must compare match snapshot golden test \
    confirm require roundtrip round_trip";
/// Parts of the paths from which tests import their own helpers.
const HELPER_HOMES: [&str; 7] = ["test", "helper", "support", "util", "common", "fixture", "harness"];
const FRAMEWORKS: [&str; 7] = ["pytest", "unittest", "vitest", "node:test", "bun:test", "@jest", "@playwright"];

/// For a node that is an assertion.
pub fn flaw(site: &Site, is_dropped: fn(&Site) -> bool) -> Option<Flaw> {
    if is_unreachable(site) || always_holds(site) == Some(true) {
        return Some(Flaw::CannotFail);
    }
    is_dropped(site).then_some(Flaw::Dropped)
}

/// `total(cart) == 5` as a statement of its own.
pub fn is_unread_comparison(site: &Site) -> bool {
    let is_statement = || site.ancestors.last().is_some_and(|parent| parent.kind() == "expression_statement");
    let is_equality = || syntax::field(site.node, "operator", site.text).is_some_and(|sign| sign.ends_with("=="));
    let is_expected_to_raise =
        || site.within.iter().any(|node| matches!(node.kind(), "with_statement" | "try_statement"));
    match site.node.kind() {
        "comparison_operator" => is_statement() && !is_expected_to_raise(),
        "binary_expression" => is_statement() && is_equality() && !is_expected_to_raise(),
        _ => false,
    }
}

/// A `raise`, or a call of a helper that may assert where we cannot see.
pub fn may_judge(site: &Site, imported_helpers: &[String]) -> bool {
    if matches!(site.node.kind(), "raise_statement" | "throw_statement") {
        return true;
    }
    let Some(call) = calls::call(site.node, site.text) else { return false };
    let name = call.name.to_lowercase();
    // A call whose result is used computes something, whatever its name.
    let holders = [
        "expression_statement",
        "await",
        "await_expression",
        "return_statement",
        "arrow_function",
        "block",
        "with_item",
    ];
    let is_step =
        !site.within.is_empty() && site.ancestors.last().is_some_and(|parent| holders.contains(&parent.kind()));
    let is_imported = imported_helpers.iter().any(|helper| *helper == call.name || *helper == call.owner);
    is_step && (is_imported || (call.owner != "pytest" && JUDGING.split(' ').any(|word| name.contains(word))))
}

/// The names that an import takes from the tests' own modules.
pub fn imported_helpers(import: Node, text: &[u8]) -> Vec<String> {
    let source = ["module_name", "source", "argument"].iter().find_map(|field| import.child_by_field_name(field));
    let path = syntax::text_of(source.unwrap_or(import), text).to_lowercase();
    let is_helper_home = path.starts_with('.') || HELPER_HOMES.iter().any(|word| path.contains(word));
    if !is_helper_home || path.contains("/src/") || FRAMEWORKS.iter().any(|name| path.contains(name)) {
        return Vec::new();
    }
    let is_name = |token: &TokenText| token.chars().all(|letter| letter.is_alphanumeric() || letter == '_');
    truth::tokens(import, text).into_iter().filter(is_name).map(String::from).collect()
}

/// Whether a handler lets a failure go no further. It passes it on if it throws, asserts, or hands it to a callback.
pub fn swallows(handler: Node, text: &[u8]) -> bool {
    let passes_on = |node: Node| {
        matches!(node.kind(), "raise_statement" | "throw_statement" | "assert_statement")
            || node.kind().contains("assignment")
            || calls::call(node, text).is_some_and(|call| {
                call.asserts() || ["done", "reject", "append", "push", "add", "exit"].contains(&&*call.name)
            })
    };
    syntax::find(handler, passes_on).is_none()
}

/// The `try` statements in whose body the site lies.
pub fn tries_around<'a>(site: &Site<'a, '_>) -> impl Iterator<Item = Node<'a>> {
    let holds = |body: Node| body.byte_range().contains(&site.node.start_byte());
    site.within
        .iter()
        .copied()
        .filter(move |node| node.kind().starts_with("try_") && node.child_by_field_name("body").is_some_and(holds))
}

fn is_unreachable(site: &Site) -> bool {
    site.within.iter().filter(|node| matches!(node.kind(), "if_statement" | "if_expression")).any(|branch| {
        let is_taken = |part: Node| part.byte_range().contains(&site.node.start_byte());
        let condition = branch.child_by_field_name("condition");
        branch.child_by_field_name("consequence").is_some_and(is_taken)
            && condition.is_some_and(|condition| truth::of(&truth::tokens(condition, site.text)) == Some(false))
    })
}

fn always_holds(site: &Site) -> Option<bool> {
    if site.node.kind() == "assert_statement" {
        let condition = site.node.named_child(0)?;
        let is_tuple = condition.kind() == "tuple" && condition.named_child_count() > 0;
        return if is_tuple { Some(true) } else { truth::of(&truth::tokens(condition, site.text)) };
    }
    let call = calls::call(site.node, site.text)?;
    let list = argument_tokens(site.node, site.text);
    let mut arguments = truth::arguments(&list);
    if arguments.len() > 1 && matches!(arguments[0], [first] if first == "t") {
        arguments.remove(0);
    }
    let name = fold(&call.name);
    if site.node.child_by_field_name("function").is_some_and(|callee| site.text_of(callee) == "expect") {
        return by_matcher(site, arguments.first()?);
    }
    let demand = name.rsplit("assert").next()?;
    // JUnit 4 puts the message first.
    if site.node.kind() == "method_invocation" && arguments.len() == 2 && matches!(demand, "true" | "false") {
        arguments.retain(|argument| !argument[0].starts_with('"'));
    }
    holds(demand, &arguments)
}

fn argument_tokens<'a>(call: Node, text: &'a [u8]) -> Vec<TokenText<'a>> {
    let list = call.child_by_field_name("arguments").or_else(|| syntax::children(call).pop());
    list.map(|list| truth::tokens(list, text)).unwrap_or_default()
}

/// `demand` is an assertion's name in lower case, less `assert` or `to`.
fn holds(demand: &str, arguments: &[&[TokenText]]) -> Option<bool> {
    match (demand, arguments) {
        ("" | "true" | "ok" | "istrue" | "betruthy", [value, ..]) => truth::of(value),
        ("false" | "isfalse" | "befalsy", [value, ..]) => truth::of(value).map(|holds| !holds),
        ("bedefined" | "isnotnone" | "notnull", [[value]]) => truth::of(std::slice::from_ref(value)).filter(|it| *it),
        ("begreaterthanorequal" | "greaterequal" | "greaterorequal", [left, right, ..]) => {
            truth::compare(left, ">=", right)
        }
        (
            "eq" | "equal" | "equals" | "strictequal" | "deepequal" | "deepstrictequal" | "is" | "be" | "same",
            [left, right, ..],
        ) => match right {
            [expected] if expected.eq_ignore_ascii_case("true") => truth::of(left),
            _ => truth::compare(left, "==", right),
        },
        _ => None,
    }
}

/// For `expect(subject)`, by what follows it.
fn by_matcher(site: &Site, subject: &[TokenText]) -> Option<bool> {
    let mut above = site.ancestors.iter().rev().copied();
    let access = above.next()?;
    if access.kind() == "expression_statement" {
        return Some(true);
    }
    let matcher = syntax::field(access, "property", site.text)?;
    let demand = matcher.strip_prefix("to").filter(|rest| rest.starts_with(char::is_uppercase))?.to_lowercase();
    let user = above.next()?;
    if user.kind() == "expression_statement" {
        return Some(true);
    }
    let list = argument_tokens(user, site.text);
    holds(&demand, &[vec![subject], truth::arguments(&list)].concat())
}
