//! Finds the items of a Rust file that exist only for its tests.

use std::ops::Range;

use crate::syntax::{self, Node, Step};

/// The bytes of each, from its first attribute that marks it.
pub fn ranges(root: Node, text: &[u8]) -> Vec<Range<usize>> {
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut marked_from = None;
    syntax::walk(root, |node, ancestors| {
        if ranges.last().is_some_and(|last| node.start_byte() < last.end) {
            return Step::Over;
        }
        match node.kind() {
            "attribute_item" if marks_test(node, text) => marked_from = marked_from.or(Some(node.start_byte())),
            "inner_attribute_item" if marks_test(node, text) => {
                ranges.extend(ancestors.last().map(|module| node.start_byte()..module.end_byte()));
            }
            "attribute_item" | "line_comment" | "block_comment" => {}
            _ => match marked_from.take() {
                Some(start) => ranges.push(start..node.end_byte()),
                None => return Step::Into,
            },
        }
        Step::Over
    });
    ranges
}

/// By the last part of an attribute's path, as in `tokio::test`, `rstest` and `wasm_bindgen_test`.
pub fn makes_test(name: &str) -> bool {
    name.ends_with("test") || ["test_case", "test_matrix", "quickcheck"].contains(&name)
}

pub fn marks_test(attribute: Node, text: &[u8]) -> bool {
    let written: String = syntax::text_of(attribute, text).split_whitespace().collect();
    let attribute = written.trim_matches(['#', '!', '[', ']']);
    let (path, arguments) = attribute.split_once('(').unwrap_or((attribute, ""));
    match path.rsplit("::").next() {
        Some("cfg") => {
            let required = arguments.strip_prefix("all(").unwrap_or(arguments);
            let plain = required.split('(').next().unwrap_or_default();
            plain.split([',', ')']).any(|condition| condition == "test")
        }
        name => name.is_some_and(|name| name == "bench" || (makes_test(name) && !name.contains('='))),
    }
}
