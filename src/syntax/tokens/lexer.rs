//! Cuts source into tokens, and refuses it when brackets, strings or comments do not close.

use super::literals::{self, Literal};
use super::preprocessor::Conditionals;
use super::{Comment, Gap, Lexicon, Token, TokenKind, Tokens};
use crate::syntax::{Support, Unsupported};

const PAIRS: [&[u8; 2]; 11] = [b"&&", b"||", b"=>", b"->", b"::", b"??", b"?.", b"==", b"!=", b"<=", b">="];

pub fn read(lexicon: Lexicon, text: &str) -> Support<Tokens<'_>> {
    let mut lexer = Lexer {
        lexicon,
        rest: text,
        line: 1,
        gap: Gap::Line,
        tokens: Tokens::default(),
        open: Vec::new(),
        conditionals: Conditionals::default(),
    };
    while let Some(&byte) = lexer.rest.as_bytes().first() {
        lexer.step(byte)?;
    }
    match lexer.open.last().map(|index| lexer.tokens.at(*index)) {
        Some(open) => Err(never_closed(open)),
        None => Ok(lexer.tokens),
    }
}

fn never_closed(open: &Token) -> Unsupported {
    let reason = format!("syntax error: `{}` is never closed", open.text);
    Unsupported::new(open.line, reason)
}

struct Lexer<'a> {
    lexicon: Lexicon,
    rest: &'a str,
    line: u32,
    gap: Gap,
    tokens: Tokens<'a>,
    open: Vec<usize>,
    conditionals: Conditionals,
}

impl<'a> Lexer<'a> {
    fn step(&mut self, byte: u8) -> Support<()> {
        match byte {
            b'\n' | b' ' | b'\t' | b'\r' | b'\x0c' | b'\\' => self.space(),
            b'(' | b'[' | b'{' => {
                self.open.push(self.tokens.list.len());
                self.push(TokenKind::Open, 1);
            }
            b')' | b']' | b'}' => return self.close(byte),
            b'/' if self.rest.starts_with("//") || self.rest.starts_with("/*") => {
                return self.comment();
            }
            b'#' if self.starts_directive() => self.directive(),
            _ => return self.token(byte),
        }
        Ok(())
    }

    fn token(&mut self, byte: u8) -> Support<()> {
        let bytes = self.rest.as_bytes();
        match (self.lexicon.literal)(bytes) {
            Literal::Ends(length) => {
                let lines = newlines(&self.rest[..length]);
                self.push(TokenKind::Literal, length);
                self.line += lines;
            }
            Literal::Unclosed => return Err(self.fault("a string is never closed")),
            Literal::No if literals::is_word(byte) || (byte == b'@' && self.lexicon.at_sign_joins_word) => {
                self.push(TokenKind::Word, 1 + literals::word_length(&bytes[1..]));
            }
            Literal::No if bytes.starts_with(b"<<<<<<< ") => {
                return Err(self.fault("a merge conflict marker"));
            }
            Literal::No => {
                let is_pair = bytes.first_chunk().is_some_and(|it| PAIRS.contains(&it));
                self.push(TokenKind::Operator, 1 + usize::from(is_pair));
            }
        }
        Ok(())
    }

    fn push(&mut self, kind: TokenKind, length: usize) {
        let text = self.take(length);
        self.tokens.list.push(Token {
            text,
            kind,
            gap: std::mem::replace(&mut self.gap, Gap::None),
            line: self.line,
            partner: self.tokens.list.len(),
        });
    }

    fn take(&mut self, length: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(length);
        self.rest = rest;
        taken
    }

    /// Passes over text that holds no token.
    fn skip(&mut self, length: usize) -> &'a str {
        let skipped = self.take(length);
        let lines = newlines(skipped);
        self.line += lines;
        self.gap = self.gap.max(if lines > 0 { Gap::Line } else { Gap::Space });
        skipped
    }

    fn space(&mut self) {
        let more = self.rest.bytes().skip(1).take_while(u8::is_ascii_whitespace);
        self.skip(1 + more.count());
    }

    fn close(&mut self, byte: u8) -> Support<()> {
        let Some(open) = self.open.pop() else {
            return Err(self.fault(&format!("`{}` closes nothing", char::from(byte))));
        };
        let pair = (self.tokens.text(open), byte);
        if !matches!(pair, ("(", b')') | ("[", b']') | ("{", b'}')) {
            return Err(never_closed(self.tokens.at(open)));
        }
        let close = self.tokens.list.len();
        self.push(TokenKind::Close, 1);
        self.tokens.list[open].partner = close;
        self.tokens.list[close].partner = open;
        Ok(())
    }

    fn comment(&mut self) -> Support<()> {
        let length = literals::comment_length(self.rest.as_bytes(), self.lexicon.comments_nest);
        let length = length.ok_or_else(|| self.fault("a comment is never closed"))?;
        let line = self.line;
        let text = self.skip(length);
        let last_line = self.line;
        self.tokens.comments.push(Comment { text, line, last_line });
        Ok(())
    }

    fn starts_directive(&self) -> bool {
        self.lexicon.has_directives && self.gap == Gap::Line
    }

    fn directive(&mut self) {
        let length = self.conditionals.skip(self.rest, self.open.len());
        self.skip(length);
    }

    fn fault(&self, what: &str) -> Unsupported {
        Unsupported::new(self.line, format!("syntax error: {what}"))
    }
}

fn newlines(text: &str) -> u32 {
    text.bytes().filter(|byte| *byte == b'\n').count() as u32
}
