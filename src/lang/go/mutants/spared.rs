//! The code that gets no mutant: logging, messages, types, tidying up, and what depends on the machine.

use crate::syntax::{Node, Parsed, children, find};

const LOG_VERBS: [&str; 9] = ["Print", "Debug", "Info", "Warn", "Error", "Trace", "Log", "Msg", "Fatal"];
const PRINTERS: [&str; 5] = ["print", "println", "fmt.Print", "fmt.Printf", "fmt.Println"];
const MESSAGE_TAKERS: [&str; 7] =
    ["panic", "errors.New", "errors.Wrap", "errors.Wrapf", "errors.Errorf", "fmt.Errorf", "status.Errorf"];
const MESSAGE_NAMES: [&str; 8] = ["msg", "message", "usage", "help", "description", "short", "long", "example"];
/// Without one of these, a test leaks, races or slows down, and seldom fails.
const HOUSEKEEPING: [&str; 10] =
    ["Lock", "Unlock", "RLock", "RUnlock", "Close", "Stop", "cancel", "Grow", "Sleep", "Helper"];

/// Whether the node and all inside it are left alone.
pub fn is_spared(node: Node, ancestors: &[Node], file: &Parsed) -> bool {
    let Some(&parent) = ancestors.last() else { return false };
    match (parent.kind(), node.kind()) {
        (_, "import_declaration" | "type_declaration" | "parameter_list") => true,
        (_, kind) if kind.ends_with("_type") => true,
        (_, "expression_statement" | "defer_statement") => is_aside(node, file),
        (_, "keyed_element" | "assignment_statement" | "short_var_declaration") => sets_message(node, file),
        ("call_expression", "argument_list") => MESSAGE_TAKERS.contains(&callee(parent, file).as_str()),
        ("argument_list", _) => is_capacity(node, ancestors, file),
        ("if_statement", _) if parent.child_by_field_name("condition") == Some(node) => {
            only_logs(parent, file) || asks_for_machine(node, file)
        }
        _ => false,
    }
}

pub fn callee(call: Node, file: &Parsed) -> String {
    call.child_by_field_name("function").map(|function| file.text_of(function).into_owned()).unwrap_or_default()
}

fn is_aside(statement: Node, file: &Parsed) -> bool {
    let Some(&call) = children(statement).first() else { return true };
    let name = callee(call, file);
    is_logging(call, file) || HOUSEKEEPING.contains(&name.rsplit('.').next().unwrap_or_default())
}

fn is_logging(call: Node, file: &Parsed) -> bool {
    let name = callee(call, file);
    let (receiver, verb) = name.rsplit_once('.').unwrap_or_default();
    let receiver = receiver.split('(').next().unwrap_or_default().to_lowercase();
    let is_logger = receiver
        .split('.')
        .any(|word| ["log", "slog", "klog", "glog", "logrus", "zap"].contains(&word) || word.ends_with("logger"));
    let first_argument = call.child_by_field_name("arguments").and_then(|arguments| arguments.named_child(0));
    let is_warning = name.starts_with("fmt.Fprint") && first_argument.is_some_and(|it| file.text_of(it) == "os.Stderr");
    (is_logger && LOG_VERBS.iter().any(|known| verb.starts_with(known))) || is_warning || PRINTERS.contains(&&*name)
}

fn sets_message(node: Node, file: &Parsed) -> bool {
    let [target, value] = children(node)[..] else { return false };
    let name = file.text_of(target).to_lowercase();
    let is_message = MESSAGE_NAMES.contains(&&*name) || name.ends_with("msg") || name.ends_with("message");
    is_message && find(value, |inner| inner.kind().ends_with("string_literal")).is_some()
}

/// The last argument of `make([]T, length, capacity)` or of `make(map[K]V, size)`.
fn is_capacity(argument: Node, ancestors: &[Node], file: &Parsed) -> bool {
    let [.., call, list] = ancestors else { return false };
    callee(*call, file) == "make"
        && match children(*list)[..] {
            [_, _, last] => last == argument,
            [kind, last] => last == argument && kind.kind() == "map_type",
            _ => false,
        }
}

fn only_logs(branch: Node, file: &Parsed) -> bool {
    let body = branch.child_by_field_name("consequence").map(children).unwrap_or_default();
    let logs = |statement: Node| {
        statement.kind() == "expression_statement" && children(statement).iter().all(|call| is_logging(*call, file))
    };
    branch.child_by_field_name("alternative").is_none() && body.into_iter().flat_map(children).all(logs)
}

fn asks_for_machine(condition: Node, file: &Parsed) -> bool {
    find(condition, |node| node.kind() == "selector_expression" && file.text_of(node).starts_with("runtime.GO"))
        .is_some()
}
