//! Where Rust's strings, characters and lifetimes end.

use crate::syntax::tokens::Lexicon;
use crate::syntax::tokens::literals::{Literal, plain, quoted, run, through, word_length};

pub const LEXICON: Lexicon = Lexicon { literal, comments_nest: true, at_sign_joins_word: false, has_directives: false };

fn literal(text: &[u8]) -> Literal {
    match text {
        [b'"', ..] => quoted(text, b"\"", true).into(),
        [b'\'', b'\\', ..] | [b'\'', _, b'\'', ..] => quoted(text, b"'", false).into(),
        // A lifetime, or a character of several bytes.
        [b'\'', rest @ ..] => {
            let length = word_length(rest);
            Literal::Ends(1 + length + usize::from(rest.get(length) == Some(&b'\'')))
        }
        [b'r', ..] => raw(text, 1),
        [b'b' | b'c', b'r', ..] => raw(text, 2),
        _ => plain(text),
    }
}

fn raw(text: &[u8], prefix: usize) -> Literal {
    let quote = prefix + run(&text[prefix..], |byte| byte == b'#');
    match text.get(quote) {
        Some(b'"') => through(text, quote + 1, &[b"\"", &text[prefix..quote]].concat()).into(),
        // A raw name such as `r#if` is no keyword.
        _ if quote > prefix => Literal::Ends(quote + word_length(&text[quote..])),
        _ => Literal::No,
    }
}
