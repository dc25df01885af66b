//! Whether a condition holds whatever the code does. It reads tokens, so it serves every language, and macros too.

use std::borrow::Cow;

use crate::syntax::{self, Node, Step};

pub type TokenText<'a> = Cow<'a, str>;

/// A longer condition is taken to depend on something.
const MAX_TOKENS: usize = 120;

const HOLD_FOR_EQUALS: [&str; 5] = ["==", "===", "is", "<=", ">="];
const FAIL_FOR_EQUALS: [&str; 4] = ["!=", "!==", "<", ">"];
const OPPOSITES: [[&str; 2]; 6] =
    [["==", "!="], ["===", "!=="], ["is", "is not"], ["in", "not in"], ["is_ok", "is_err"], ["is_some", "is_none"]];

/// A string is one token. Empty for a node that has too many.
pub fn tokens<'a>(node: Node, text: &'a [u8]) -> Vec<TokenText<'a>> {
    let mut tokens = Vec::new();
    syntax::walk(node, |part, _| {
        if tokens.len() > MAX_TOKENS || syntax::is_comment(part) {
            return Step::Over;
        }
        if part.child_count() > 0 && !part.kind().contains("string") && !matches!(part.kind(), "is not" | "not in") {
            return Step::Into;
        }
        tokens.push(syntax::text_of(part, text));
        Step::Over
    });
    if tokens.len() > MAX_TOKENS { Vec::new() } else { tokens }
}

/// The parts of `(a, b)`.
pub fn arguments<'t, 'a>(list: &'t [TokenText<'a>]) -> Vec<&'t [TokenText<'a>]> {
    let inner = list.get(1..list.len().saturating_sub(1)).unwrap_or_default();
    split(inner, &[","]).into_iter().filter(|argument| !argument.is_empty()).collect()
}

/// `None` when it depends on the code.
pub fn of(condition: &[TokenText]) -> Option<bool> {
    let condition = unwrapped(condition);
    let alternatives = split(condition, &["||", "or"]);
    if alternatives.len() > 1 {
        let covers_all = alternatives.iter().any(|one| alternatives.iter().any(|other| are_opposite(one, other)));
        return if covers_all { Some(true) } else { settled(&alternatives, true) };
    }
    let demands = split(condition, &["&&", "and"]);
    if demands.len() > 1 {
        return settled(&demands, false);
    }
    match condition {
        [only] => of_literal(only),
        [not, rest @ ..] if not == "not" || (not == "!" && comparison(rest).is_none()) => of(rest).map(|holds| !holds),
        _ => comparison(condition).and_then(|(left, sign, right)| compare(left, sign, right)),
    }
}

/// Two calls may give two results, so only plain values are surely equal.
pub fn compare(left: &[TokenText], sign: &str, right: &[TokenText]) -> Option<bool> {
    let (left, right) = (unwrapped(left), unwrapped(right));
    if !left.is_empty() && left == right && !left.iter().any(|token| token == "(") {
        return Some(HOLD_FOR_EQUALS.contains(&sign));
    }
    let is_zero = matches!(right, [zero] if zero == "0");
    (is_zero && is_length(left) && matches!(sign, ">=" | "<")).then_some(sign == ">=")
}

/// `deciding` is the value that settles it: true for "or", false for "and".
fn settled(parts: &[&[TokenText]], deciding: bool) -> Option<bool> {
    let values: Vec<Option<bool>> = parts.iter().map(|part| of(part)).collect();
    if values.contains(&Some(deciding)) { Some(deciding) } else { (!values.contains(&None)).then_some(!deciding) }
}

fn of_literal(token: &str) -> Option<bool> {
    match token {
        "true" | "True" => Some(true),
        "false" | "False" | "0" | "None" | "null" | "undefined" | "''" | "\"\"" => Some(false),
        _ => (token.starts_with(['"', '\'']) || token.parse::<u32>().is_ok()).then_some(true),
    }
}

fn comparison<'t, 'a>(tokens: &'t [TokenText<'a>]) -> Option<(&'t [TokenText<'a>], &'t str, &'t [TokenText<'a>])> {
    match split(tokens, &[&HOLD_FOR_EQUALS[..], &FAIL_FOR_EQUALS].concat())[..] {
        [left, right] => Some((left, &*tokens[left.len()], right)),
        _ => None,
    }
}

fn is_length(value: &[TokenText]) -> bool {
    let words: Vec<&str> = value.iter().map(|token| &**token).collect();
    let is_one_value = split(value, &["-", "+", "*", "/"]).len() == 1;
    is_one_value
        && matches!(words[..], ["len", "(", .., ")"] | [.., ".", "length"] | [.., ".", "len" | "size", "(", ")"])
}

fn are_opposite(one: &[TokenText], other: &[TokenText]) -> bool {
    let (one, other) = (unwrapped(one), unwrapped(other));
    let is_negation = matches!(one, [not, rest @ ..] if (not == "not" || not == "!") && unwrapped(rest) == other);
    let differences: Vec<[&str; 2]> =
        one.iter().zip(other).filter(|(a, b)| a != b).map(|(a, b)| [&**a, &**b]).collect();
    let is_single = split(one, &["&&", "and"]).len() == 1;
    is_negation
        || (is_single && one.len() == other.len() && matches!(differences[..], [pair] if OPPOSITES.contains(&pair)))
}

/// Without the brackets around all of it.
fn unwrapped<'t, 'a>(mut tokens: &'t [TokenText<'a>]) -> &'t [TokenText<'a>] {
    while let [open, inner @ .., _] = tokens
        && open == "("
        && depths(tokens).filter(|depth| *depth == 0).count() == 1
    {
        tokens = inner;
    }
    tokens
}

/// At the separators that stand outside all brackets.
fn split<'t, 'a>(tokens: &'t [TokenText<'a>], separators: &[&str]) -> Vec<&'t [TokenText<'a>]> {
    let (mut parts, mut start) = (Vec::new(), 0);
    for (at, depth) in depths(tokens).enumerate() {
        if depth == 0 && separators.contains(&&*tokens[at]) {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
    }
    parts.push(&tokens[start..]);
    parts
}

/// How many brackets are open after each token.
fn depths(tokens: &[TokenText]) -> impl Iterator<Item = i32> {
    tokens.iter().scan(0, |depth, token| {
        *depth += i32::from(matches!(&**token, "(" | "[" | "{")) - i32::from(matches!(&**token, ")" | "]" | "}"));
        Some(*depth)
    })
}
