//! Java and the C family. A lambda's branches belong to the function around it, and the methods
//! of a nested, local or anonymous class stand alone.

mod branches;
mod head;

use std::ops::Range;

use self::head::FunctionHead;
use crate::lang::c_family::Dialect;
use crate::lang::complexity::function;
use crate::lang::functions::ANONYMOUS;
use crate::model::Function;
use crate::syntax::tokens::{TokenKind, Tokens};

/// What a pair of brackets outside any function holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Scope {
    Declarations,
    /// A Java enum up to its first `;`, where `A(1) {` is no constructor.
    Constants,
    /// Arguments or an initializer, in which only a lambda is a function.
    Value,
}

struct Finder<'a> {
    dialect: Dialect,
    tokens: &'a Tokens<'a>,
    pending: Vec<(Range<usize>, Scope)>,
    functions: Vec<Function>,
}

pub fn functions(dialect: Dialect, tokens: &Tokens) -> Vec<Function> {
    let mut finder =
        Finder { dialect, tokens, pending: vec![(tokens.all(), Scope::Declarations)], functions: Vec::new() };
    while let Some((range, scope)) = finder.pending.pop() {
        finder.search(range, scope);
    }
    finder.functions
}

impl Finder<'_> {
    fn search(&mut self, range: Range<usize>, mut scope: Scope) {
        let tokens = self.tokens;
        let (mut start, mut index) = (range.start, range.start);
        while index < range.end {
            let head = || FunctionHead::read(self.dialect, tokens, start..index);
            let end = match tokens.text(index) {
                "{" => Some(self.block(&head(), index, scope)),
                "=>" if scope == Scope::Declarations => Some(self.expression_body(&head(), index)),
                ";" if scope == Scope::Constants => {
                    scope = Scope::Declarations;
                    Some(index)
                }
                // Objective-C allows one between a method's head and its body.
                ";" if self.dialect == Dialect::ObjectiveC && tokens.text(index + 1) == "{" => None,
                ";" | "@end" => Some(index),
                ":" if is_access(tokens.before(index).text) => Some(index),
                "(" | "[" => {
                    self.pending.push((tokens.inside(index), Scope::Value));
                    None
                }
                _ => None,
            };
            index = tokens.after(end.unwrap_or(index));
            start = end.map_or(start, |_| index);
        }
    }

    /// Deals with the braces at `open`, and returns the last group that it took.
    fn block(&mut self, head: &FunctionHead, open: usize, scope: Scope) -> usize {
        let tokens = self.tokens;
        let declares = scope == Scope::Declarations && !head.assigns;
        let holds_statements = || self.holds_statements(open);
        let inner = if head.is_java_enum {
            Scope::Constants
        } else if (head.is_type && !holds_statements()) || scope == Scope::Constants || self.is_anonymous_class(open) {
            Scope::Declarations
        } else if let Some(name) = head.name.as_ref().filter(|_| declares) {
            let body = head.initializers.map_or(open, |_| self.past_initializers(open));
            let (first, last) = (head.initializers.unwrap_or(body + 1), self.past_handlers(body));
            self.measure(name, head.line, first..tokens.at(last).partner);
            return last;
        } else if holds_statements() || (declares && tokens.before(open).text == ")") {
            self.measure(ANONYMOUS, tokens.at(open).line, tokens.inside(open));
            return open;
        } else if declares {
            Scope::Declarations
        } else {
            Scope::Value
        };
        self.pending.push((tokens.inside(open), inner));
        open
    }

    /// C#'s `int Total => …;`. Returns its last token.
    fn expression_body(&mut self, head: &FunctionHead, arrow: usize) -> usize {
        let tokens = self.tokens;
        let rest = tokens.level(arrow..tokens.all().end);
        let last = rest.take_while(|at| tokens.text(*at) != ";").last().unwrap_or(arrow);
        let before = tokens.before(arrow);
        let (name, line) = match &head.name {
            Some(name) if !head.assigns => (name.as_str(), head.line),
            None if !head.assigns && before.kind == TokenKind::Word => (before.text, before.line),
            _ => (ANONYMOUS, tokens.at(arrow).line),
        };
        self.measure(name, line, arrow + 1..tokens.after(last));
        last
    }

    /// In `Cart() : items{}, total{0} {` the first braces are not the body.
    fn past_initializers(&self, open: usize) -> usize {
        let tokens = self.tokens;
        let mut body = open;
        for brace in tokens.level(open..tokens.all().end).filter(|at| tokens.text(*at) == "{") {
            body = brace;
            if !matches!(tokens.text(tokens.after(brace)), "," | "{" | ".") {
                break;
            }
        }
        body
    }

    /// The handlers of C++'s `void f() try {…} catch (…) {…}` are part of the function. Returns the last braces.
    fn past_handlers(&self, body: usize) -> usize {
        let tokens = self.tokens;
        let next = |braces: &usize| {
            let catch = Some(tokens.after(*braces)).filter(|at| tokens.text(*at) == "catch")?;
            Some(tokens.after(catch + 1)).filter(|at| tokens.text(*at) == "{")
        };
        std::iter::successors(Some(body), next).last().unwrap_or(body)
    }

    /// Whatever stands before them, braces around statements are a function. So none can hide
    /// behind a macro or new syntax.
    fn holds_statements(&self, open: usize) -> bool {
        const STARTERS: [&str; 8] = ["if", "for", "foreach", "while", "do", "switch", "try", "return"];
        let tokens = self.tokens;
        let mut inside = tokens.level(tokens.inside(open));
        matches!(tokens.before(open).text, "->" | "=>" | "static")
            || inside.any(|at| STARTERS.contains(&tokens.text(at)) && !self.is_expression(at))
    }

    /// C#'s `value switch {…}` and C++'s `void f() try {…}` may stand among declarations.
    fn is_expression(&self, keyword: usize) -> bool {
        let before = self.tokens.before(keyword);
        matches!(self.tokens.text(keyword), "switch" | "try") && !matches!(before.text, "{" | "}" | ";")
    }

    /// Java's `new Type<T>(…) {`.
    fn is_anonymous_class(&self, open: usize) -> bool {
        let tokens = self.tokens;
        if self.dialect != Dialect::Java || tokens.before(open).text != ")" {
            return false;
        }
        let in_type = |at: &usize| {
            tokens.at(*at).kind == TokenKind::Word
                || matches!(tokens.text(*at), "." | "<" | ">" | "," | "?" | "[" | "]")
        };
        let mut name = (0..tokens.before(open).partner).rev().take_while(in_type);
        name.any(|at| tokens.text(at) == "new")
    }

    /// `body` ends at the function's last token, its `}` or `;`.
    fn measure(&mut self, name: &str, line: u32, body: Range<usize>) {
        let tokens = self.tokens;
        let last_line = tokens.at(body.end).line.max(tokens.before(body.end).line);
        let mut function = function(name, line, last_line);
        let (mut index, mut in_class_head) = (body.start, false);
        while index < body.end {
            let text = tokens.text(index);
            if text == "{" && (in_class_head || self.is_anonymous_class(index)) {
                self.pending.push((tokens.inside(index), Scope::Declarations));
                index = tokens.at(index).partner;
            }
            in_class_head = (in_class_head && !matches!(text, "{" | ";" | "=" | "(" | ")" | "]"))
                || head::is_type_keyword(self.dialect, tokens, index);
            function.cyclomatic += branches::at(self.dialect, tokens, index);
            index += 1;
        }
        self.functions.push(function);
    }
}

fn is_access(word: &str) -> bool {
    matches!(word, "public" | "protected" | "private")
}
