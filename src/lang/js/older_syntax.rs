//! Rewrites valid syntax that the grammars do not know into what they do.
//! No byte moves, so lines and names are still those of the file.

use std::sync::LazyLock;

use regex::bytes::Regex;

use super::{JAVASCRIPT, TSX, TYPESCRIPT};
use crate::syntax::{Grammar, Tree, parse_with};

/// Rough tokens are enough: a rewrite that lands in a template or in JSX text changes no count.
static TOKEN: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"(?-u)(?s:/\*.*?\*/)|//.*|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|[\w$]+|\\.|=>|\S"#));

/// `import("module").Type<T>`, whose start becomes a plain name.
static IMPORT_TYPE: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?-u)\bimport\(["'][^"'\n]*["']\)\."#));

pub fn retry(grammar: Grammar, text: &[u8]) -> Option<Tree> {
    let rewritten = rewrite(grammar, text);
    if rewritten != text {
        return parse_with(grammar, &rewritten);
    }
    if grammar != JAVASCRIPT {
        return None;
    }
    // The TSX grammar also reads most of Flow's annotations.
    parse_with(TSX, text).filter(|tree| !tree.root_node().has_error())
}

fn rewrite(grammar: Grammar, text: &[u8]) -> Vec<u8> {
    let is_comment = |token: &[u8]| token.starts_with(b"/*") || token.starts_with(b"//");
    let tokens = TOKEN.find_iter(text).filter(|it| !is_comment(it.as_bytes()));
    let tokens: Vec<_> = tokens.collect();
    let mut rewritten = text.to_vec();
    for import in IMPORT_TYPE.find_iter(text) {
        rewritten[import.start()..import.end() - 1].fill(b'_');
    }
    for [before, token, after] in tokens.array_windows() {
        let is_indented = is_indentation(&text[before.end()..token.start()]);
        match (before.as_bytes(), token.as_bytes(), after.as_bytes()) {
            // Variance: `interface Box<in out T>`.
            (b"<" | b"," | b"in", b"in" | b"out", b"out" | [b'A'..=b'Z' | b'_', ..]) => {
                rewritten[token.range()].fill(b' ');
            }
            // `export * from "a" with { type: "json" }`, which becomes a statement and a block.
            ([b'"' | b'\'', ..], b"with", b"{") => rewritten[token.range()].copy_from_slice(b";   "),
            // `for (await using file of files)`.
            (b"(", b"await", b"using") => rewritten[token.range()].fill(b' '),
            (b"(" | b"await", b"using", [first, ..]) if first.is_ascii_alphabetic() => {
                rewritten[token.range()].copy_from_slice(b"const");
            }
            // An escaped backtick in a template literal type.
            (_, b"\\`", _) => rewritten[token.range()].fill(b' '),
            // A reserved word as a name: `export { branch as if }`, or a member `in: string`.
            (b"as", [b'a'..=b'z', ..], b"," | b"}") | (_, b"in", b":" | b"?") => {
                rewritten[token.range()].fill(b'_');
            }
            // An overload that starts with `<T>`, with no semicolon after the one before.
            (last, b"<", _) if is_indented && grammar == TYPESCRIPT && ends_type(last) => {
                rewritten[token.start() - 1] = b';';
            }
            _ => {}
        }
    }
    rewritten
}

fn is_indentation(gap: &[u8]) -> bool {
    gap.contains(&b'\n') && !gap.ends_with(b"\n")
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}

fn ends_type(token: &[u8]) -> bool {
    let is_end = |last: &u8| last.is_ascii_alphanumeric() || b">])}\"'".contains(last);
    token != b"=>" && token.last().is_some_and(is_end)
}
