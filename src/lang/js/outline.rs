//! JavaScript's and TypeScript's tests: the `it` and `test` calls of jest, vitest, mocha, `node:test` and their like.

use std::borrow::Cow;

use crate::lang::functions::is_function;
use crate::lang::outline::calls::{self, Call};
use crate::lang::outline::conditions::skipped_if;
use crate::lang::outline::{GENERIC, MockTarget, NodeRole, OutlineRules, ScopeKind, Site, When, assertions};
use crate::syntax::{self, Node};

pub const RULES: OutlineRules = OutlineRules {
    opens,
    marks,
    is_dropped,
    may_judge,
    mocks,
    values: &["string", "template_string", "regex", "number", "true", "false", "null", "undefined"],
    rows: &[("array", "array"), ("object", "array")],
    is_table,
    holds_tests: |path| path.split('/').any(|part| part == "spec"),
    ..GENERIC
};

const TESTS: [&str; 6] = ["it", "test", "specify", "xit", "xtest", "fit"];
const SUITES: [&str; 6] = ["describe", "suite", "context", "xdescribe", "xcontext", "fdescribe"];
const SETUP: [&str; 3] = ["before", "beforeEach", "beforeAll"];
const MODIFIERS: &str =
    "skip only todo each for concurrent sequential serial failing fails fixme skipIf runIf describe";
const LONGEST_CHAIN: usize = 8;

/// The names in `test.skip.each(rows)(…)`, first to last. Empty when the callee is anything else.
fn chain<'a>(site: &Site<'a, '_>, call: Node) -> Vec<Cow<'a, str>> {
    let (mut names, mut part) = (Vec::new(), call.child_by_field_name("function"));
    for _ in 0..LONGEST_CHAIN {
        let Some(node) = part else { break };
        if matches!(node.kind(), "identifier" | "this") {
            names.push(site.text_of(node));
            names.reverse();
            return names;
        }
        names.extend(syntax::field(node, "property", site.text));
        let index = node.child_by_field_name("index").filter(|index| index.kind() == "string");
        names.extend(index.and_then(|index| Some(site.text_of(index.named_child(0)?))));
        part = node.child_by_field_name("object").or_else(|| node.child_by_field_name("function"));
    }
    Vec::new()
}

/// For a call that declares a test or a suite: which, and its title.
fn declared<'a>(site: &Site<'a, '_>) -> Option<(ScopeKind, Node<'a>)> {
    let is_callee = site.ancestors.last()?.child_by_field_name("function") == Some(site.node);
    if site.node.kind() != "call_expression" || !site.scope.is_test_code || is_callee {
        return None;
    }
    let names = chain(site, site.node);
    let names = if names.len() > 1 && ["t", "Deno"].contains(&&*names[0]) { &names[1..] } else { &names[..] };
    let (first, modifiers) = names.split_first()?;
    let is_suite = SUITES.contains(&&**first) || modifiers.iter().any(|name| name == "describe");
    let is_known = modifiers.iter().all(|name| MODIFIERS.split(' ').any(|known| known == name));
    if SETUP.contains(&&**first) {
        return Some((ScopeKind::Setup, site.node.child_by_field_name("function")?));
    }
    let title = *calls::arguments(site.node).first()?;
    (is_known && (is_suite || TESTS.contains(&&**first)))
        .then_some((if is_suite { ScopeKind::Suite } else { ScopeKind::Test }, title))
}

fn opens<'a>(site: &Site<'a, '_>) -> Option<(ScopeKind, Node<'a>)> {
    let node = site.node;
    let name = match node.kind() {
        "call_expression" => return declared(site),
        _ if site.scope.kind != ScopeKind::Suite => return None,
        "function_declaration" | "method_definition" => node.child_by_field_name("name")?,
        "variable_declarator" => node.child_by_field_name("name").filter(|name| name.kind() == "identifier")?,
        "assignment_expression" if !site.scope.is_test_code => {
            node.child_by_field_name("left")?.child_by_field_name("property")?
        }
        _ => return None,
    };
    Some((ScopeKind::Helper, name))
}

fn marks(site: &Site) -> Option<NodeRole> {
    match site.node.kind() {
        "pair" => option(site),
        "return_statement" => {
            let [call, _, _, _] = site.within else { return None };
            (site.scope.kind == ScopeKind::Suite && call.kind() == "call_expression").then_some(NodeRole::Exit)
        }
        "template_substitution" => starts_row(site).then_some(NodeRole::Row),
        "call_expression" if declared(site).is_some() => of_declaration(site),
        _ => of_call(site, &calls::call(site.node, site.text)?),
    }
}

fn of_call(site: &Site, call: &Call) -> Option<NodeRole> {
    if !matches!(&*call.name, "skip" | "todo") || !is_on_context(site, call) {
        return (call.asserts() || call.owner == "t").then_some(NodeRole::Assertion);
    }
    let condition = calls::arguments(site.node).first().copied().filter(|it| !it.kind().contains("string"));
    Some(NodeRole::Skip(condition.map_or(When::Always, |it| skipped_if(&site.text_of(it))).min(site.reached())))
}

/// The context goes by a usual name, or is the callback's parameter, whole or destructured.
fn is_on_context(site: &Site, call: &Call) -> bool {
    let is_parameter = || {
        let [declaration, _, callback, ..] = site.within else { return None };
        let parameters = callback.child_by_field_name("parameters").or(callback.child_by_field_name("parameter"))?;
        let callee = site.node.child_by_field_name("function")?;
        let wanted = site.text_of(callee.child_by_field_name("object").unwrap_or(callee));
        syntax::find(parameters, |it| it.child_count() == 0 && site.text_of(it) == wanted)?;
        // With `each`, the parameters are data.
        Some(!chain(site, *declaration).iter().any(|name| name == "each" || name == "for"))
    };
    ["t", "this", "ctx", "context"].contains(&&*call.owner)
        || (matches!(site.scope.kind, ScopeKind::Test | ScopeKind::Setup) && is_parameter() == Some(true))
}

/// The template after `each`, which holds rows and is no one value.
fn is_table(node: Node, ancestors: &[Node], text: &[u8]) -> bool {
    let tag = || syntax::field(*ancestors.last()?, "function", text);
    node.kind() == "template_string" && tag().is_some_and(|tag| tag.ends_with(".each"))
}

fn starts_row(site: &Site) -> bool {
    let before = site.text[..site.node.start_byte()].iter().rfind(|byte| !matches!(byte, b' ' | b'\t'));
    before == Some(&b'\n') && site.ancestors.split_last().is_some_and(|(it, above)| is_table(*it, above, site.text))
}

fn has_no_rows(site: &Site) -> bool {
    let rows = site.node.child_by_field_name("function").map(calls::arguments).unwrap_or_default();
    rows.first().is_some_and(|rows| rows.kind() == "array" && syntax::children(*rows).is_empty())
}

fn of_declaration(site: &Site) -> Option<NodeRole> {
    let has_body = site.scope.kind != ScopeKind::Test || calls::arguments(site.node).len() > 1;
    let marked = chain(site, site.node).iter().find_map(|name| match &**name {
        "only" | "fit" | "fdescribe" => Some(NodeRole::Focus),
        "skip" | "todo" | "failing" | "fails" | "fixme" => Some(NodeRole::Skip(When::Always)),
        "skipIf" => Some(NodeRole::Skip(skipped_if(&syntax::field(site.node, "function", site.text)?))),
        "each" | "for" if has_no_rows(site) => Some(NodeRole::Skip(When::Always)),
        "runIf" => Some(NodeRole::Skip(When::Sometimes)),
        name => name.starts_with('x').then_some(NodeRole::Skip(When::Always)),
    });
    marked.or((!has_body).then_some(NodeRole::Skip(When::Always)))
}

/// `{ skip: true }` among the arguments of the call that started the scope.
fn option(site: &Site) -> Option<NodeRole> {
    let [call, _, _] = site.within else { return None };
    let value = site.node.child_by_field_name("value").filter(|value| value.kind() != "false")?;
    let when = if matches!(value.kind(), "true" | "string") { When::Always } else { skipped_if(&site.text_of(value)) };
    match syntax::field(site.node, "key", site.text)?.trim_matches(['"', '\'']) {
        _ if call.kind() != "call_expression" => None,
        "skip" | "todo" | "fails" => Some(NodeRole::Skip(when)),
        "only" => Some(NodeRole::Focus),
        _ => None,
    }
}

fn is_dropped(site: &Site) -> bool {
    let swallows = |handler: Node| assertions::swallows(handler, site.text);
    let is_caught_promise = |node: &Node| {
        let is_before = node.child_by_field_name("function").is_some_and(|it| it.end_byte() > site.node.end_byte());
        is_before
            && calls::call(*node, site.text).is_some_and(|call| call.name == "catch")
            && calls::arguments(*node).first().is_some_and(|it| is_function(*it) && swallows(*it))
    };
    assertions::tries_around(site).filter_map(|statement| statement.child_by_field_name("handler")).any(swallows)
        || site.within.iter().any(is_caught_promise)
}

/// A body that is written elsewhere, a query that throws when it finds nothing, or a failure handed to a callback.
fn may_judge(site: &Site) -> bool {
    match site.node.kind() {
        "call_expression" if site.within.is_empty() => !calls::arguments(site.node).into_iter().any(is_function),
        "property_identifier" | "identifier" => {
            let name = site.text_of(site.node);
            ["should", "done", "reject", "cy"].contains(&&*name)
                || ["getBy", "getAllBy", "findBy", "findAllBy", "waitFor"].iter().any(|start| name.starts_with(start))
        }
        _ => false,
    }
}

fn mocks(site: &Site) -> Option<MockTarget> {
    if site.node.kind() == "assignment_expression" {
        let is_stand_in = |value: &str| {
            ["jest.fn", "vi.fn", "sinon.", "mock(", "mock.fn", "(", "async ("].iter().any(|it| value.starts_with(it))
        };
        return MockTarget::assigned(site, is_stand_in).filter(|target| !target.owner.is_empty());
    }
    let (call, arguments) = (calls::call(site.node, site.text)?, calls::arguments(site.node));
    let next_step = || syntax::field(*site.ancestors.last()?, "property", site.text);
    match (&*call.name, &arguments[..]) {
        ("spyOn", _) if next_step()?.starts_with("mock") => MockTarget::in_arguments(site, &arguments),
        ("stub", _) | ("method" | "replace", [_, _, _, ..]) => MockTarget::in_arguments(site, &arguments),
        ("mock" | "doMock" | "module", [path, ..]) if ["jest", "vi", "mock"].contains(&&*call.owner) => {
            let written = site.text_of(site.node);
            let keeps_code = ["Actual", "importOriginal", "spy: true"].iter().any(|sign| written.contains(sign));
            let path = site.text_of(*path);
            let name = path.trim_matches(['"', '\'']).rsplit_once('/').filter(|_| !keeps_code)?.1;
            Some(MockTarget { owner: name.split('.').next()?.to_owned(), name: None })
        }
        _ => None,
    }
}
