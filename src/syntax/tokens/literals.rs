//! Where words, numbers, strings and comments end. Each function takes the text from the
//! start of one, and gives its length.

use memchr::{memchr, memmem};

pub enum Literal {
    No,
    Ends(usize),
    Unclosed,
}

impl From<Option<usize>> for Literal {
    fn from(length: Option<usize>) -> Self {
        length.map_or(Self::Unclosed, Self::Ends)
    }
}

pub fn is_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | 0x80..)
}

pub fn word_length(text: &[u8]) -> usize {
    run(text, is_word)
}

pub fn run(text: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    text.iter().take_while(|byte| belongs(**byte)).count()
}

/// Up to and including `closer`, which is looked for from `from`.
pub fn through(text: &[u8], from: usize, closer: &[u8]) -> Option<usize> {
    Some(from + memmem::find(text.get(from..)?, closer)? + closer.len())
}

/// A number, or a string or character on one line.
pub fn plain(text: &[u8]) -> Literal {
    match text {
        [b'0'..=b'9', ..] => Literal::Ends(number(text)),
        [b'"' | b'\'', ..] => quoted(text, &text[..1], false).into(),
        _ => Literal::No,
    }
}

/// An apostrophe may group its digits.
fn number(text: &[u8]) -> usize {
    let mut length = word_length(text);
    while matches!(text[length..], [b'\'', next, ..] if next.is_ascii_alphanumeric()) {
        length += 1 + word_length(&text[length + 1..]);
    }
    length
}

/// A string with backslash escapes.
pub fn quoted(text: &[u8], quote: &[u8], multiline: bool) -> Option<usize> {
    let mut at = quote.len();
    loop {
        match text.get(at..)? {
            [b'\\', b'\r', b'\n', ..] => at += 3,
            [b'\\', ..] => at += 2,
            [b'\n', ..] if !multiline => return None,
            rest @ [first, ..] if *first == quote[0] && rest.starts_with(quote) => {
                return Some(at + quote.len());
            }
            _ => at += 1,
        }
    }
}

pub fn comment_length(text: &[u8], nests: bool) -> Option<usize> {
    if text.starts_with(b"//") {
        return Some(memchr(b'\n', text).unwrap_or(text.len()));
    }
    if !nests {
        return through(text, 2, b"*/");
    }
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        let change = match text.get(at..at + 2)? {
            b"/*" => 1,
            b"*/" => -1,
            _ => 0,
        };
        depth += change;
        at += if change == 0 { 1 } else { 2 };
    }
    Some(at)
}
