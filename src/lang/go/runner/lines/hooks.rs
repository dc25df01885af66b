//! Makes each test of a test file note when it starts and stops.

use crate::lang::go::runner::edits::{self, insertion};
use crate::model::Replacement;
use crate::syntax::{Node, Parsed, children};

const RUNTIME: &str = include_str!("hook.go.txt");

/// `number` is the file's own within its package. `None` for a file without tests.
pub fn hook(file: &Parsed, package: &str, number: usize, total_marks: usize) -> Option<Vec<u8>> {
    let root = file.root().ok()?;
    let prefix = format!("_autospec_test{number}_");
    let functions = children(root).into_iter().filter(|node| node.kind() == "function_declaration");
    let mut edits: Vec<Replacement> = functions.filter_map(|it| hook_function(file, it, &prefix)).flatten().collect();
    if edits.is_empty() {
        return None;
    }
    edits.push(edits::imports(root, &prefix, &["os", "strconv", "syscall"])?);
    let runtime = RUNTIME.replace("PREFIX", &prefix).replace("SIZE", &total_marks.to_string());
    Some([edits::apply(file.text(), edits), runtime.replace("PACKAGE", package).into_bytes()].concat())
}

fn hook_function(file: &Parsed, function: Node, prefix: &str) -> Option<Vec<Replacement>> {
    let name = file.text_of(function.child_by_field_name("name")?);
    let body = function.child_by_field_name("body")?;
    let start = body.start_byte() + 1;
    let parameters = children(function.child_by_field_name("parameters")?);
    if name.starts_with("Example") && parameters.is_empty() {
        return Some(vec![insertion(start, format!(" defer {prefix}example(\"{name}\")(); "))]);
    }
    let [parameter] = parameters[..] else { return None };
    let kind = file.text_of(parameter.child_by_field_name("type")?);
    let takes = |letter: &str| kind.starts_with('*') && kind.rsplit(['.', '*']).next() == Some(letter);
    if !(name.starts_with("Test") && takes("T") || name.starts_with("Fuzz") && takes("F")) {
        return None;
    }
    let mut edits = Vec::new();
    let named = parameter.child_by_field_name("name").map(|name| file.text_of(name)).filter(|name| name != "_");
    let test = named.unwrap_or_else(|| {
        edits.push(Replacement { range: parameter.byte_range(), text: format!("{prefix}t {kind}") });
        format!("{prefix}t").into()
    });
    edits.push(insertion(start, format!(" if {test} != nil {{ {prefix}test({test}) }}; ")));
    // While it waits for the tests that are not parallel, what they execute is not its own.
    let statements = children(body).into_iter().flat_map(children);
    for wait in statements.filter(|statement| file.text_of(*statement) == format!("{test}.Parallel()")) {
        edits.push(insertion(wait.start_byte(), format!("{prefix}note(\"-\", {test}.Name()); ")));
        edits.push(insertion(wait.end_byte(), format!("; {prefix}note(\"+\", {test}.Name())")));
    }
    Some(edits)
}
