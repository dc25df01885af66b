//! How Go code says that it is not written.

use crate::lang::stubs::{StubKind, StubRules, THROWING, said};
use crate::syntax::{self, Node, children};

pub const RULES: StubRules = StubRules { verbs: &["panic(", "errors.new(", "errorf("], marker_at, ..THROWING };

fn marker_at(node: Node, _: &[Node], text: &[u8]) -> Option<StubKind> {
    match node.kind() {
        "call_expression" if syntax::field(node, "function", text)? == "panic" => said(node, text, None),
        "return_statement" => returned(node, text),
        _ => None,
    }
}

/// `return nil, errors.New("not implemented")`.
fn returned(statement: Node, text: &[u8]) -> Option<StubKind> {
    let values = statement.child(1).filter(|it| it.kind() == "expression_list")?;
    let error = children(values).pop().filter(|last| makes_error(*last, text))?;
    // An error starts with its package's name, which may be `todo` or `stub`.
    let written = syntax::text_of(error, text);
    let names_package = written.contains("\"todo:") || written.contains("\"stub:");
    said(error, text, None).filter(|_| !names_package || written.contains("implement"))
}

fn makes_error(call: Node, text: &[u8]) -> bool {
    syntax::field(call, "function", text).is_some_and(|maker| matches!(&*maker, "errors.New" | "fmt.Errorf"))
}
