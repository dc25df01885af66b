//! Source as a flat list of tokens with paired brackets, for the languages that are written with braces.

mod lexer;
pub mod literals;
mod preprocessor;

use std::ops::Range;

pub use lexer::read;

/// The little in which those languages' tokens differ.
#[derive(Clone, Copy)]
pub struct Lexicon {
    /// Whether the text starts with a literal, and where that ends.
    pub literal: fn(&[u8]) -> literals::Literal,
    pub comments_nest: bool,
    /// As in `@Override`, and in `@if`, which is no keyword.
    pub at_sign_joins_word: bool,
    /// Lines that start with `#` are the preprocessor's.
    pub has_directives: bool,
}

impl Lexicon {
    pub const PLAIN: Self =
        Self { literal: literals::plain, comments_nest: false, at_sign_joins_word: true, has_directives: false };
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TokenKind {
    Word,
    Literal,
    Open,
    Close,
    Operator,
}

/// What lies between a token and the one before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    None,
    Space,
    Line,
}

#[derive(Clone, Copy)]
pub struct Token<'a> {
    pub text: &'a str,
    pub kind: TokenKind,
    pub gap: Gap,
    pub line: u32,
    /// The index of a bracket's partner; for any other token, its own.
    pub partner: usize,
}

pub struct Comment<'a> {
    pub text: &'a str,
    pub line: u32,
    pub last_line: u32,
}

#[derive(Default)]
pub struct Tokens<'a> {
    list: Vec<Token<'a>>,
    pub comments: Vec<Comment<'a>>,
}

/// Stands before the first token and after the last, so that looking around needs no bounds.
const EDGE: Token<'static> = Token { text: "", kind: TokenKind::Operator, gap: Gap::Line, line: 0, partner: 0 };

impl<'a> Tokens<'a> {
    pub fn all(&self) -> Range<usize> {
        0..self.list.len()
    }

    pub fn at(&self, index: usize) -> &Token<'a> {
        self.list.get(index).unwrap_or(&EDGE)
    }

    pub fn before(&self, index: usize) -> &Token<'a> {
        self.at(index.wrapping_sub(1))
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.at(index).text
    }

    /// The tokens between the bracket at `open` and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.at(open).partner
    }

    /// The index after a token, or after the whole group that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.at(index).partner.max(index) + 1
    }

    pub fn last_line(&self, open: usize) -> u32 {
        self.at(self.at(open).partner).line
    }

    /// The tokens of `range` that are at its own level: a group shows as its opening bracket.
    pub fn level(&self, range: Range<usize>) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(range.start), |index| Some(self.after(*index)))
            .take_while(move |index| *index < range.end && self.at(*index).kind != TokenKind::Close)
    }
}
