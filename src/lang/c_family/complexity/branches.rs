//! Which tokens of Java and the C family are branches.

use crate::lang::c_family::Dialect;
use crate::syntax::tokens::{Gap, TokenKind, Tokens};

pub fn at(dialect: Dialect, tokens: &Tokens, index: usize) -> u32 {
    let is_branch = match (tokens.text(index), dialect) {
        ("if" | "for" | "while" | "||", _) => true,
        ("case", _) => tokens.before(index).text != "goto",
        ("catch" | "@catch", _) => tokens.before(index).text != ".",
        ("&&", _) => dialect != Dialect::Cpp || !is_reference(tokens, index),
        ("and" | "or", Dialect::Cpp) => true,
        ("foreach" | "??", Dialect::CSharp) => true,
        ("switch", Dialect::CSharp) => return switch_arms(tokens, index + 1),
        ("?", Dialect::CSharp) => !is_nullable(tokens, index),
        // Not Java's `List<?>`. `?.` is C#'s, or the start of `a ?.5 : 1`.
        ("?" | "?.", _) => !matches!(tokens.before(index).text, "<" | ","),
        _ => false,
    };
    u32::from(is_branch)
}

/// C++'s `Type&& name`. Without types, its uneven spacing is what tells it from an "and".
fn is_reference(tokens: &Tokens, index: usize) -> bool {
    let (this, next) = (tokens.at(index), tokens.at(index + 1));
    let uneven = matches!((this.gap, next.gap), (Gap::None, Gap::Space) | (Gap::Space, Gap::None));
    (uneven && next.kind == TokenKind::Word)
        || tokens.before(index).text == "auto"
        || matches!(next.text, ">" | ")" | "," | ".")
}

/// C#'s `int? name`.
fn is_nullable(tokens: &Tokens, index: usize) -> bool {
    let (next, then) = (tokens.at(index + 1), tokens.text(index + 2));
    let declares = next.kind == TokenKind::Word && matches!(then, "=" | ";" | "," | ")" | "in");
    let is_array = next.text == "[" && next.gap == Gap::None && then == "]";
    declares || is_array || matches!(next.text, ">" | "," | ")" | "]" | ";" | "??" | "{")
}

/// The arms of a C# switch expression, but for `_`.
fn switch_arms(tokens: &Tokens, open: usize) -> u32 {
    if tokens.text(open) != "{" {
        return 0;
    }
    let is_wildcard = |at| tokens.before(at).text == "_" && matches!(tokens.before(at - 1).text, "," | "{");
    let arrows = tokens.level(tokens.inside(open)).filter(|at| tokens.text(*at) == "=>");
    arrows.filter(|at| !is_wildcard(*at)).count() as u32
}
