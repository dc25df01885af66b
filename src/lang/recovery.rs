//! Tells syntax that a grammar does not know from source that cannot be measured.
//!
//! A parse error is put up with when it is a few stray words, which change no count. It is not
//! when brackets do not pair, or when a piece of a function is lying loose.

use crate::syntax::{self, Node, Parsed, Step, Support, Unsupported};

/// Tokens that start a function, a body or a branch.
const STRUCTURE: &str = "def function fun sub proc => { do end if elif else for while case catch \
    except try class";

/// The file's tree, unless a function could be hiding in it. `keywords` are those that start a function or a branch.
pub fn sound_root<'a>(file: &'a Parsed, keywords: &[&str]) -> Support<Node<'a>> {
    let (root, text) = (file.root()?, file.text());
    if !root.has_error() {
        return Ok(root);
    }
    if let Some(row) = text.split(|byte| *byte == b'\n').position(|line| line.starts_with(b"<<<<<<< ")) {
        return Err(Unsupported::new(row as u32 + 1, "syntax error: a merge conflict marker"));
    }
    let mut culprit = None;
    syntax::walk(root, |node, ancestors| {
        let is_export = ancestors.last().is_some_and(|it| it.kind().ends_with("_specifier"));
        if is_missing_closer(node) || (!is_export && is_misread(keywords, node, text)) {
            culprit = culprit.or(Some(node));
        } else if node.is_error() {
            culprit = culprit.or_else(|| loose_piece(node));
        }
        Step::Into
    });
    match culprit.map(syntax::line) {
        Some(line) => Err(Unsupported::new(line, "syntax error")),
        None => Ok(root),
    }
}

fn is_missing_closer(token: Node) -> bool {
    token.is_missing() && matches!(token.kind(), ")" | "]" | "}" | "end" | "fi" | "done" | "esac")
}

/// A keyword that the parser took for a name, or an arrow that it took apart.
fn is_misread(keywords: &[&str], token: Node, text: &[u8]) -> bool {
    match token.kind() {
        "identifier" => keywords.iter().any(|it| it.as_bytes() == &text[token.byte_range()]),
        "=" | "ERROR" => text[token.start_byte()..].starts_with(b"=>"),
        _ => false,
    }
}

/// Among what the parser gave up on: a bracket or quote with no partner, or a piece of a function.
fn loose_piece(error: Node<'_>) -> Option<Node<'_>> {
    let (mut open, mut piece) = (Vec::new(), None);
    for token in error.children(&mut error.walk()) {
        match token.kind() {
            "(" | "[" | "{" | "${" => open.push(token),
            ")" | "]" | "}" if open.pop().is_none() => return Some(token),
            "\"" | "'" | "`" | "string_start" => return Some(token),
            _ => {}
        }
        let is_piece = !token.is_named() && STRUCTURE.split(' ').any(|it| it == token.kind());
        piece = piece.or(is_piece.then_some(token));
    }
    open.pop().or(piece)
}
