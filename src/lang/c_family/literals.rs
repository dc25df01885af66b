//! Where the strings of Java and the C family end.

use super::Dialect;
use crate::syntax::tokens::Lexicon;
use crate::syntax::tokens::literals::{Literal, plain, quoted, run, through, word_length};

pub fn lexicon(dialect: Dialect) -> Lexicon {
    let literal: fn(&[u8]) -> Literal = match dialect {
        Dialect::Java => {
            |text| if text.starts_with(TEXT_BLOCK) { quoted(text, TEXT_BLOCK, true).into() } else { plain(text) }
        }
        Dialect::C | Dialect::ObjectiveC => plain,
        Dialect::Cpp => {
            |text| if matches!(text, [b'R' | b'L' | b'u' | b'U', ..]) { cpp_raw(text) } else { plain(text) }
        }
        Dialect::CSharp => |text| if matches!(text, [b'"' | b'@' | b'$', ..]) { csharp(text) } else { plain(text) },
    };
    Lexicon { literal, has_directives: dialect != Dialect::Java, ..Lexicon::PLAIN }
}

const TEXT_BLOCK: &[u8] = b"\"\"\"";

fn cpp_raw(text: &[u8]) -> Literal {
    let (prefix, rest) = text.split_at(word_length(text));
    if !matches!(prefix, b"R" | b"LR" | b"uR" | b"UR" | b"u8R") || !rest.starts_with(b"\"") {
        return Literal::No;
    }
    let tag = &rest[1..][..run(&rest[1..], |byte| byte != b'(')];
    let closer = [b")", tag, b"\""].concat();
    through(text, prefix.len() + tag.len() + 2, &closer).into()
}

fn csharp(text: &[u8]) -> Literal {
    let (prefix, rest) = text.split_at(run(text, |byte| matches!(byte, b'@' | b'$')));
    let quotes = run(rest, |byte| byte == b'"');
    let verbatim = prefix.contains(&b'@');
    let length = match quotes {
        0 => return Literal::No,
        3.. if !verbatim => through(rest, quotes, &rest[..quotes]),
        _ => csharp_string(rest, verbatim, prefix.contains(&b'$')),
    };
    length.map(|length| prefix.len() + length).into()
}

/// The `{…}` holes of an interpolated string hold code, and so other strings.
fn csharp_string(text: &[u8], verbatim: bool, interpolated: bool) -> Option<usize> {
    let mut at = 1;
    loop {
        at += match text.get(at..)? {
            [b'"', b'"', ..] if verbatim => 2,
            [b'"', ..] => return Some(at + 1),
            [b'\\', ..] if !verbatim => 2,
            [b'{', b'{', ..] => 2,
            rest @ [b'{', ..] if interpolated => csharp_hole(rest)?,
            _ => 1,
        };
    }
}

fn csharp_hole(text: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (1, 1);
    while depth > 0 {
        let rest = text.get(at..)?;
        depth += i32::from(rest.starts_with(b"{")) - i32::from(rest.starts_with(b"}"));
        at += match rest {
            [b'@', b'"', ..] => through(rest, 2, b"\"")?,
            [b'"', ..] => quoted(rest, b"\"", false)?,
            [b'\'', _, b'\'', ..] => 3,
            _ => 1,
        };
    }
    Some(at)
}
