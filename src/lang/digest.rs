//! A hash of a function's syntax that a formatter does not alter.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use super::Parsed;
use super::definitions::is_docstring;
use crate::syntax::{self, Node, Step};

/// `names` has each definition of the file by its node's id.
pub fn digest(whole: Node, file: &Parsed, names: &HashMap<usize, &str>) -> u64 {
    let (language, text) = (super::of(file.path()), file.text());
    let mut hasher = DefaultHasher::new();
    // The depths of the hashed nodes around the current one. Their number gives the tree's shape.
    let mut around: Vec<usize> = Vec::new();
    syntax::walk(whole, |node, ancestors| {
        while around.pop_if(|depth| *depth >= ancestors.len()).is_some() {}
        if let Some(name) = names.get(&node.id()).filter(|_| node != whole) {
            name.hash(&mut hasher);
            return Step::Over;
        }
        if is_docstring(node) || is_layout(node, ancestors, text) {
            return Step::Over;
        }
        if let Some(step) = language.and_then(|language| language.erasure(node, ancestors, text)) {
            return step;
        }
        if node.kind() == "parenthesized_expression" {
            return Step::Into;
        }
        around.len().hash(&mut hasher);
        if let Some(value) = string_value(node, text) {
            value.hash(&mut hasher);
            return Step::Over;
        }
        if node.child_count() == 0 || node.kind() == "string_content" {
            hash_token(node, text, &mut hasher);
            return Step::Over;
        }
        (if is_tuple(node) { "tuple" } else { node.kind() }).hash(&mut hasher);
        around.push(ancestors.len());
        Step::Into
    });
    hasher.finish()
}

fn is_tuple(node: Node) -> bool {
    matches!(node.kind(), "tuple" | "expression_list" | "tuple_pattern" | "pattern_list")
}

/// What a formatter adds and removes.
fn is_layout(node: Node, ancestors: &[Node], text: &[u8]) -> bool {
    let Some(parent) = ancestors.last() else { return false };
    match node.kind() {
        "(" | ")" => {
            is_tuple(*parent)
                || matches!(parent.kind(), "parenthesized_expression" | "formal_parameters" | "with_clause")
        }
        "," => is_tuple(*parent) || ends_list(&text[node.end_byte()..parent.end_byte()]),
        ";" => node.end_byte() == parent.end_byte() || parent.kind() == "block",
        "jsx_text" => text[node.byte_range()].trim_ascii().is_empty(),
        "jsx_expression" => matches!(&text[node.byte_range()], b"{' '}" | b"{\" \"}"),
        "line_continuation" | "\n" => true,
        _ => syntax::is_comment(node),
    }
}

/// Whether only comments and a closing bracket follow.
fn ends_list(rest: &[u8]) -> bool {
    let mut lines = rest.split(|byte| *byte == b'\n').map(<[u8]>::trim_ascii);
    let next = lines.find(|line| !line.is_empty() && !line.starts_with(b"//") && !line.starts_with(b"# "));
    next.is_some_and(|line| matches!(line, b")" | b"]" | b"}" | b">"))
}

/// Whether a string is of bytes, and its text as an f-string would spell it, however it is quoted, split or joined.
fn string_value(node: Node, text: &[u8]) -> Option<(bool, Vec<u8>)> {
    let parts = match node.kind() {
        "string" => vec![node],
        "concatenated_string" => syntax::children(node),
        _ => return None,
    };
    let (mut is_bytes, mut value) = (false, Vec::new());
    for part in parts {
        let (open, close) = (part.child(0)?, part.children(&mut part.walk()).last()?);
        let prefix = text[open.byte_range()].to_ascii_lowercase();
        let [is_raw, has_fields] = [b'r', b'f'].map(|letter| prefix.contains(&letter));
        is_bytes |= prefix.contains(&b'b');
        let mut content = text.get(open.end_byte()..close.start_byte())?.iter().copied();
        while let Some(byte) = content.next() {
            match byte {
                b'\r' => {}
                b'{' | b'}' if !has_fields => value.extend([byte, byte]),
                b'\\' if is_raw => value.extend([byte, byte]),
                b'\\' => match content.next()? {
                    quote @ (b'"' | b'\'') => value.push(quote),
                    b'\r' => value.push(byte),
                    escaped => value.extend([byte, escaped]),
                },
                _ => value.push(byte),
            }
        }
    }
    Some((is_bytes, value))
}

fn hash_token(token: Node, text: &[u8], hasher: &mut DefaultHasher) {
    let written = &text[token.byte_range()];
    if matches!(token.kind(), "integer" | "float" | "number") {
        let spelled = String::from_utf8_lossy(written).to_lowercase();
        let value = spelled.parse::<f64>().ok().filter(|_| token.kind() != "integer");
        return value.map(f64::to_bits).ok_or(spelled).hash(hasher);
    }
    let is_layout: fn(&u8) -> bool = match token.kind() {
        "jsx_text" => u8::is_ascii_whitespace,
        _ => |byte| *byte == b'\r',
    };
    let kept: Vec<u8> = written.iter().copied().filter(|byte| !is_layout(byte)).collect();
    kept.hash(hasher);
}
