//! Go's tests: what `go test` runs, subtests with a fixed name, and the methods of testify suites.

use crate::lang::outline::calls::{self, Call};
use crate::lang::outline::conditions::{built_if, is_met_with, listed_after};
use crate::lang::outline::{GENERIC, MockTarget, NodeRole, OutlineRules, ScopeKind, Site, When};
use crate::syntax::{self, Node, Step};

pub const RULES: OutlineRules = OutlineRules {
    opens,
    marks,
    may_judge,
    mocks,
    switches_on,
    values: &[
        "interpreted_string_literal",
        "raw_string_literal",
        "rune_literal",
        "int_literal",
        "float_literal",
        "true",
        "false",
        "nil",
    ],
    rows: &[("literal_value", "literal_element")],
    ..GENERIC
};

const FILE_SUFFIXES: &str = "windows darwin js wasm wasip1 plan9 aix solaris android ios freebsd openbsd netbsd arm64";

fn opens<'a>(site: &Site<'a, '_>) -> Option<(ScopeKind, Node<'a>)> {
    let node = site.node;
    match node.kind() {
        "function_declaration" | "method_declaration" => {
            let name = node.child_by_field_name("name")?;
            Some((function_kind(site, &site.text_of(name)), name))
        }
        "var_spec" if site.scope.parent.is_none() => Some((ScopeKind::Helper, node.child_by_field_name("name")?)),
        "call_expression" if site.scope.kind == ScopeKind::Test && calls::call(node, site.text)?.name == "Run" => {
            let [name, body] = calls::arguments(node)[..] else { return None };
            (name.kind().ends_with("string_literal") && body.kind() == "func_literal")
                .then_some((ScopeKind::Test, name))
        }
        _ => None,
    }
}

fn function_kind(site: &Site, name: &str) -> ScopeKind {
    let starts = |prefix| name.strip_prefix(prefix).is_some_and(|rest: &str| !rest.starts_with(char::is_lowercase));
    let has_output = || site.text_of(site.node).to_lowercase().contains("output:");
    match name {
        _ if !site.path.ends_with("_test.go") => ScopeKind::Helper,
        "TestMain" | "SetupTest" | "SetupSuite" => ScopeKind::Setup,
        _ if starts("Test") || starts("Fuzz") || (starts("Example") && has_output()) => ScopeKind::Test,
        _ => ScopeKind::Helper,
    }
}

fn marks(site: &Site) -> Option<NodeRole> {
    match site.node.kind() {
        "source_file" => by_file_name(site.path).map(NodeRole::Skip),
        "comment" if site.ancestors.len() == 1 => constraint(&site.text_of(site.node)).map(NodeRole::Skip),
        "function_declaration" if site.scope.name == "TestMain" => {
            first_run(site, site.node).is_none().then_some(NodeRole::Skip(When::Always))
        }
        "return_statement" | "call_expression" if site.scope.name == "TestMain" => {
            leaves_main(site).map(NodeRole::Skip)
        }
        "method_declaration" => is_stray_method(site).then_some(NodeRole::Skip(When::Marginally)),
        "interpreted_string_literal" => {
            let call = calls::call(*site.ancestors.iter().nth_back(1)?, site.text)?;
            (reports_failure(&call) && call.owner != "fmt").then_some(NodeRole::Aside)
        }
        _ => of_call(site, &calls::call(site.node, site.text)?),
    }
}

/// The methods of testify's suites take nothing. Only a runner that a project wrote itself finds this one.
fn is_stray_method(site: &Site) -> bool {
    site.scope.kind == ScopeKind::Test
        && syntax::field(site.node, "parameters", site.text).is_some_and(|it| it.contains("testing.T"))
}

fn of_call(site: &Site, call: &Call) -> Option<NodeRole> {
    if matches!(&*call.name, "Skip" | "Skipf" | "SkipNow") && is_on_test(site, call) {
        return Some(NodeRole::Skip(site.reached()));
    }
    let fails = reports_failure(call) && call.owner != "fmt" && !calls::arguments(site.node).is_empty();
    (fails || call.name == "FailNow" || call.asserts()).then_some(NodeRole::Assertion)
}

/// Readers and queries have a `Skip` too, which takes a number or gives a result.
fn is_on_test(site: &Site, call: &Call) -> bool {
    let is_statement = site.ancestors.last().is_some_and(|parent| parent.kind() == "expression_statement");
    let has_reason = calls::arguments(site.node).first().is_some_and(|it| it.kind().ends_with("string_literal"));
    ["t", "tb", "f"].contains(&&*call.owner) || (is_statement && (has_reason || call.name != "Skip"))
}

fn reports_failure(call: &Call) -> bool {
    matches!(&*call.name, "Error" | "Errorf" | "Fatal" | "Fatalf")
}

/// Where `TestMain` first uses its parameter, without which no test runs.
fn first_run<'a>(site: &Site, main: Node<'a>) -> Option<Node<'a>> {
    let runner = syntax::field(main.child_by_field_name("parameters")?.named_child(0)?, "name", site.text)?;
    let is_runner = |node: Node| node.kind() == "identifier" && site.text_of(node) == runner;
    let mut found = None;
    syntax::walk(main.child_by_field_name("body")?, |node, above| {
        let is_discarded = || above.iter().nth_back(1).is_some_and(|it| site.text_of(*it).starts_with("_ ="));
        found = found.or((is_runner(node) && !is_discarded()).then_some(node));
        Step::Into
    });
    found
}

/// A way out of `TestMain` that reports success, before the tests or whatever they showed.
fn leaves_main(site: &Site) -> Option<When> {
    let is_return = site.node.kind() == "return_statement";
    if !(is_return || site.text_of(site.node) == "os.Exit(0)")
        || site.within.iter().any(|it| it.kind() == "func_literal")
    {
        return None;
    }
    let main = *site.within.first()?;
    let run = first_run(site, main)?;
    if site.node.end_byte() <= run.start_byte() {
        // On a condition, this is also how a test binary stands in for another program.
        return Some(if site.branch().is_some() { When::Marginally } else { When::Always });
    }
    let is_run = |it: Node| it.kind() == "expression_statement" && it.start_byte() == run.start_byte();
    (!is_return && site.branch().is_none() && syntax::find(main, is_run).is_some()).then_some(When::Always)
}

fn constraint(comment: &str) -> Option<When> {
    Some(built_if(&build_expression(comment)?, false))
}

fn build_expression(comment: &str) -> Option<String> {
    let legacy = |line: &str| line.split_whitespace().collect::<Vec<_>>().join("||").replace(',', "&&");
    let modern = comment.strip_prefix("//go:build").map(str::to_owned);
    modern.or_else(|| comment.strip_prefix("// +build").map(legacy))
}

fn switches_on(marker: &str, command: &str) -> bool {
    let runs_tests = command.contains("test") || command.contains("GOFLAGS");
    runs_tests && build_expression(marker).is_some_and(|it| is_met_with(&it, &listed_after(command, &["-tags"])))
}

fn by_file_name(path: &str) -> Option<When> {
    if path.split('/').any(|part| part.starts_with(['_', '.'])) {
        return Some(When::Always);
    }
    let (_, suffix) = path.strip_suffix("_test.go")?.rsplit_once('_')?;
    FILE_SUFFIXES.split(' ').any(|known| known == suffix).then(|| built_if(suffix, false))
}

/// Whatever is given the test can fail it. An example is judged by its output, and fuzzing looks for crashes.
fn may_judge(site: &Site) -> bool {
    match site.node.kind() {
        "function_declaration" => site.scope.name.starts_with("Example") || site.scope.name.starts_with("Fuzz"),
        "method_declaration" => site.scope.kind == ScopeKind::Test,
        "identifier" => {
            let is_handed_on = |parent: &Node| matches!(parent.kind(), "argument_list" | "literal_element");
            ["t", "tb", "tt"].contains(&&*site.text_of(site.node)) && site.ancestors.last().is_some_and(is_handed_on)
        }
        "call_expression" => calls::call(site.node, site.text).is_some_and(|call| {
            call.name == "Run"
                && !site.within.is_empty()
                && calls::arguments(site.node).last().is_some_and(|it| it.kind() != "func_literal")
        }),
        _ => false,
    }
}

fn mocks(site: &Site) -> Option<MockTarget> {
    if site.node.kind() == "assignment_statement" {
        return MockTarget::assigned(site, |value| value.starts_with("func("));
    }
    let call = calls::call(site.node, site.text)?;
    let patches = call.name.starts_with("ApplyFunc") || (call.owner == "monkey" && call.name == "Patch");
    MockTarget::at_path(&site.text_of(*calls::arguments(site.node).first().filter(|_| patches)?))
}
