//! Passes over a preprocessor's `#` lines.
//!
//! Every branch of an `#if` is read, since each is some platform's code. The exceptions are
//! `#if 0`, and the branches after one that leaves a bracket open, which would open it again.

use super::literals::{comment_length, quoted};

/// The depth of brackets at each `#if` that is still open.
#[derive(Default)]
pub struct Conditionals(Vec<usize>);

impl Conditionals {
    /// The length of the directive that starts `text`, with any code that it rules out.
    pub fn skip(&mut self, text: &str, depth: usize) -> usize {
        let length = directive_length(text.as_bytes());
        let ruled_out = match split(&text[..length]) {
            ("if" | "ifdef" | "ifndef", condition) => {
                self.0.push(depth);
                matches!(condition.split_whitespace().next(), Some("0" | "false"))
            }
            ("endif", _) => {
                self.0.pop();
                false
            }
            (name, _) => is_else(name) && self.0.last().is_some_and(|start| *start != depth),
        };
        if ruled_out {
            return length + branch_length(&text[length..]);
        }
        length
    }
}

/// A directive's name and the rest of it.
fn split(line: &str) -> (&str, &str) {
    let directive = line.trim_start().strip_prefix('#').unwrap_or_default();
    let directive = directive.trim_start();
    let name = directive.bytes().take_while(u8::is_ascii_alphabetic);
    directive.split_at(name.count())
}

fn is_else(name: &str) -> bool {
    matches!(name, "else" | "elif" | "elifdef" | "elifndef")
}

/// A backslash or a block comment carries a directive on to the next line.
fn directive_length(text: &[u8]) -> usize {
    let mut at = 0;
    loop {
        let rest = &text[at..];
        at += match rest {
            [] | [b'\n', ..] => return at,
            [b'\\', b'\r', b'\n', ..] => 3,
            [b'\\', b'\n' | b'"', ..] => 2,
            [b'"', ..] => quoted(rest, b"\"", false).unwrap_or(1),
            [b'/', b'*' | b'/', ..] => comment_length(rest, false).unwrap_or(rest.len()),
            _ => 1,
        };
    }
}

/// Up to the `#else` or `#endif` that ends the current branch.
fn branch_length(text: &str) -> usize {
    let mut nested = 0;
    let lines = text.split_inclusive('\n').take_while(|line| {
        let (name, _) = split(line);
        nested += i32::from(name.starts_with("if")) - i32::from(name == "endif");
        nested > 0 || (nested == 0 && !is_else(name))
    });
    lines.map(str::len).sum()
}
