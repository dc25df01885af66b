//! The syntax of a function that makes no difference when it runs.

use crate::syntax::{Node, Step, children};

/// Any other decorator may read the annotations, as FastAPI's and pydantic's do.
const BLIND_DECORATORS: &str = "property setter deleter cached_property staticmethod classmethod abstractmethod \
                                override final contextmanager asynccontextmanager cache lru_cache wraps";

pub fn erasure(node: Node, ancestors: &[Node], text: &[u8]) -> Option<Step> {
    let is_annotated = |it: &Node| matches!(it.kind(), "typed_parameter" | "typed_default_parameter" | "assignment");
    match node.kind() {
        "typed_parameter" | "typed_default_parameter" | "default_parameter" => Some(Step::Into),
        ":" if ancestors.last().is_some_and(is_annotated) => Some(Step::Over),
        "->" => Some(Step::Over),
        "type" if !are_annotations_read(ancestors, text) => Some(Step::Over),
        _ => None,
    }
}

/// Those of a class may be its fields.
fn are_annotations_read(ancestors: &[Node], text: &[u8]) -> bool {
    let mut outward = ancestors.iter().rev().skip_while(|it| !it.kind().ends_with("_definition"));
    if outward.next().is_none_or(|scope| scope.kind() != "function_definition") {
        return true;
    }
    let is_blind = |decorator: &Node| {
        let written = String::from_utf8_lossy(&text[decorator.byte_range()]);
        let name = written.split(['(', '#']).next().and_then(|path| path.trim().rsplit(['@', '.']).next());
        BLIND_DECORATORS.split(' ').any(|known| name == Some(known))
    };
    let decorated = outward.next().filter(|it| it.kind() == "decorated_definition");
    decorated.is_some_and(|it| !children(*it).iter().filter(|child| child.kind() == "decorator").all(is_blind))
}
