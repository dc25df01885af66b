//! Rust. A nested `fn` stands alone, and a closure's branches belong to the function around it.
//! Code in a macro call is read like any other.

use crate::lang::complexity::function;
use crate::lang::functions::ANONYMOUS;
use crate::model::Function;
use crate::syntax::tokens::{TokenKind, Tokens};

/// An open bracket.
#[derive(Clone, Copy, Default)]
struct Group {
    /// The function that its branches count toward.
    owner: Option<usize>,
    is_macro_input: bool,
}

pub fn functions(tokens: &Tokens) -> Vec<Function> {
    let mut functions: Vec<Function> = Vec::new();
    let mut groups = vec![Group::default()];
    let mut index = 0;
    while index < tokens.all().end {
        let mut group = groups.last().copied().unwrap_or_default();
        if let Some((name, body)) = function_at(tokens, index, group) {
            functions.push(function(name, tokens.at(index).line, tokens.last_line(body)));
            group.owner = Some(functions.len() - 1);
            index = body;
        }
        match (tokens.at(index).kind, group.owner) {
            (TokenKind::Open, owner) => groups.push(Group { owner, is_macro_input: is_macro_input(tokens, index) }),
            (TokenKind::Close, _) => groups.truncate(groups.len() - 1),
            (_, Some(owner)) if is_branch(tokens, index, group) => functions[owner].cyclomatic += 1,
            _ => {}
        }
        index += 1;
    }
    functions
}

/// Follows `name!` or `macro_rules! name`, and not the `!` of `-> ! {`.
fn is_macro_input(tokens: &Tokens, open: usize) -> bool {
    let back = |steps| tokens.at(open.wrapping_sub(steps));
    (back(1).text == "!" && back(2).kind == TokenKind::Word) || back(3).text == "macro_rules"
}

/// The name and the opening brace of the function that starts at `index`.
fn function_at<'a>(tokens: &Tokens<'a>, index: usize, group: Group) -> Option<(&'a str, usize)> {
    let is_closure = matches!(tokens.text(index), "|" | "||") && tokens.text(index + 1) == "{";
    if is_closure && group.owner.is_none() {
        return Some((ANONYMOUS, index + 1));
    }
    if !is_named_fn(tokens, index) {
        return None;
    }
    // The braces of `Array<{ N + 1 }>` are an argument.
    let is_argument = |at| tokens.before(at).text == "<" || tokens.text(tokens.after(at)) == ">";
    let body = tokens
        .level(index + 1..tokens.all().end)
        .take_while(|at| tokens.text(*at) != ";" && !is_named_fn(tokens, *at))
        .find(|at| tokens.text(*at) == "{" && !is_argument(*at))?;
    Some((tokens.text(index + 1), body))
}

/// `fn(u8)` is a type.
fn is_named_fn(tokens: &Tokens, index: usize) -> bool {
    tokens.text(index) == "fn" && tokens.text(index + 1) != "("
}

fn is_branch(tokens: &Tokens, index: usize, group: Group) -> bool {
    let before = tokens.before(index);
    match tokens.text(index) {
        "if" | "while" | "loop" => true,
        // Not `impl Trait for Type`, nor `for<'a>`.
        "for" => before.kind != TokenKind::Word && before.text != ">" && tokens.text(index + 1) != "<",
        // The value in `let … else` cannot end in a brace, and an `if` must.
        "else" => before.text != "}" && tokens.text(index + 1) == "{",
        "=>" => !group.is_macro_input && !is_wildcard_arm(tokens, index),
        // With no operand before them they are a double reference, a closure and `?Sized`.
        "&&" | "||" | "?" | "?." | "??" => ends_operand(tokens, index.wrapping_sub(1)),
        _ => false,
    }
}

fn is_wildcard_arm(tokens: &Tokens, arrow: usize) -> bool {
    tokens.before(arrow).text == "_" && matches!(tokens.before(arrow - 1).text, "{" | "}" | "," | "]")
}

fn ends_operand(tokens: &Tokens, index: usize) -> bool {
    const BEFORE_OPERANDS: [&str; 12] =
        ["as", "async", "break", "for", "if", "in", "let", "match", "move", "mut", "return", "while"];
    let token = tokens.at(index);
    match token.kind {
        TokenKind::Word => !BEFORE_OPERANDS.contains(&token.text),
        TokenKind::Literal | TokenKind::Close => true,
        TokenKind::Operator => matches!(token.text, "?" | ">" | "."),
        TokenKind::Open => false,
    }
}
