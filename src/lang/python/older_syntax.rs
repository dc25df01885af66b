//! Rewrites valid syntax that the grammar does not know into what it does.
//! No byte moves, so lines and names are still those of the file.

use std::sync::LazyLock;

use regex::bytes::Regex;

use crate::syntax::{Grammar, Tree, parse_with};

pub fn retry(grammar: Grammar, text: &[u8]) -> Option<Tree> {
    let rewritten = rewrite(text);
    if rewritten == text { None } else { parse_with(grammar, &rewritten) }
}

fn rewrite(text: &[u8]) -> Vec<u8> {
    // The stars of `{**part for part in parts}`.
    static UNPACKING: LazyLock<Regex> = LazyLock::new(|| pattern(r"(?-u)[\[{(]\s*(\*\*?)[^,{}]{1,80}?\sfor\s"));
    // The indent of a line that follows an operator. If it is shallow, the grammar ends the block there.
    static CONTINUATION: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"(?m-u)^[^#\n]*(?:[A-Za-z_)\]]\.| [-+/%|&=]|\b(?:and|or))\r?\n( +)"));
    let mut rewritten = text.to_vec();
    for (pattern, filler) in [(&UNPACKING, b' '), (&CONTINUATION, b'\t')] {
        let mut from = 0;
        while let Some(found) = pattern.captures_at(text, from).and_then(|it| it.get(1)) {
            rewritten[found.range()].fill(filler);
            from = found.start();
        }
    }
    rewritten
}

fn pattern(source: &str) -> Regex {
    Regex::new(source).expect("the pattern is valid")
}
