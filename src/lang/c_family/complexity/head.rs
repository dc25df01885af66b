//! Reads the part of a declaration that comes before its braces.

use std::ops::Range;

use crate::lang::c_family::Dialect;
use crate::syntax::tokens::{Gap, Token, TokenKind, Tokens};

#[derive(Default)]
pub struct FunctionHead {
    /// The function that it declares, if it looks like one.
    pub name: Option<String>,
    pub line: u32,
    /// It opens a class, a namespace or the like.
    pub is_type: bool,
    pub is_java_enum: bool,
    /// It has an `=`, so what follows is a value.
    pub assigns: bool,
    /// The colon that starts a constructor's initializers.
    pub initializers: Option<usize>,
}

impl FunctionHead {
    pub fn read(dialect: Dialect, tokens: &Tokens, range: Range<usize>) -> Self {
        if dialect == Dialect::ObjectiveC
            && let Some(method) = Self::of_method(tokens, range.clone())
        {
            return method;
        }
        let mut head = Self::default();
        let mut name: Option<Range<usize>> = None;
        let mut keyword = None;
        let parts = parts(tokens, range.clone());
        for (position, part) in parts.iter().enumerate() {
            match tokens.text(part.start) {
                "=" => head.assigns = true,
                ":" | "->" | "where" | "requires" if name.is_some() || keyword.is_some() => {
                    head.initializers = Some(part.start).filter(|at| tokens.text(*at) == ":");
                    break;
                }
                "(" if keyword == Some(part.start.wrapping_sub(1)) => {}
                "(" => name = better_name(dialect, tokens, name, parts[..position].last()),
                _ if is_type_keyword(dialect, tokens, part.start) => {
                    (keyword, name) = (Some(part.start), None);
                }
                _ => {}
            }
        }
        let name = name.or_else(|| accessor(dialect, tokens, &range));
        let name = name.filter(|name| !keyword.is_some_and(|it| names_type(tokens, it, name)));
        head.is_type = keyword.is_some() && name.is_none() && !head.assigns;
        head.is_java_enum = dialect == Dialect::Java && keyword.map(|it| tokens.text(it)) == Some("enum");
        head.line = name.as_ref().map_or(0, |it| first_line(tokens, &parts, it.start));
        head.name = name.map(|name| spell(tokens, name));
        head
    }

    /// Objective-C's `- (int)add:(int)a to:(int)b`, which goes by its first word.
    fn of_method(tokens: &Tokens, range: Range<usize>) -> Option<Self> {
        let mut rest = tokens.level(range).take_while(|at| tokens.text(*at) != "=");
        let sign = rest.find(|at| matches!(tokens.text(*at), "-" | "+"))?;
        let name = rest.find(|at| tokens.at(*at).kind == TokenKind::Word)?;
        Some(Self { name: Some(tokens.text(name).to_owned()), line: tokens.at(sign).line, ..Self::default() })
    }
}

pub fn is_type_keyword(dialect: Dialect, tokens: &Tokens, index: usize) -> bool {
    let is_keyword = match (tokens.text(index), dialect) {
        ("enum", _) => true,
        ("struct", _) => dialect != Dialect::Java,
        ("class", _) => !matches!(dialect, Dialect::C | Dialect::ObjectiveC),
        ("union", Dialect::C | Dialect::Cpp | Dialect::ObjectiveC) => true,
        ("@interface" | "@implementation" | "NS_ENUM" | "NS_OPTIONS", Dialect::ObjectiveC) => true,
        ("namespace", Dialect::Cpp | Dialect::CSharp) => true,
        ("interface" | "@interface", Dialect::Java | Dialect::CSharp) => true,
        // Elsewhere `record` is a plain name.
        ("record", Dialect::Java | Dialect::CSharp) => tokens.at(index + 1).kind == TokenKind::Word,
        _ => false,
    };
    is_keyword && !matches!(tokens.before(index).text, "." | ":" | "<")
}

/// Cuts a head into names, such as `ns::Cart<T>::operator==`, groups and operators.
fn parts(tokens: &Tokens, range: Range<usize>) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let (mut angles, mut in_operator) = (0, false);
    for index in tokens.level(range) {
        let (before, text) = (tokens.before(index).text, tokens.text(index));
        in_operator = before == "operator" || (in_operator && text != "(");
        let opens = text == "<" && !in_operator;
        let joins = matches!(text, "::" | ".") || matches!(before, "::" | "." | "~");
        match parts.last_mut() {
            Some(part) if joins || opens || in_operator || angles > 0 => part.end = tokens.after(index),
            _ => parts.push(index..tokens.after(index)),
        }
        angles += u32::from(opens);
        angles -= u32::from(text == ">" && angles > 0);
    }
    parts
}

/// Of the names that stand before parentheses, the last that is no macro is the function's.
fn better_name(
    dialect: Dialect,
    tokens: &Tokens,
    best: Option<Range<usize>>,
    name: Option<&Range<usize>>,
) -> Option<Range<usize>> {
    let has_plain_name = best.as_ref().is_some_and(|best| !is_macro(tokens, best));
    let name = name.filter(|name| is_name(dialect, tokens.at(name.start)));
    name.filter(|name| !(has_plain_name && is_macro(tokens, name))).cloned().or(best)
}

fn is_name(dialect: Dialect, first: &Token) -> bool {
    let keywords = match dialect {
        Dialect::Java => "",
        Dialect::CSharp => "async fixed foreach internal lock override private protected public static using virtual",
        _ => "alignas decltype explicit noexcept requires sizeof throw typeof",
    };
    let is_keyword = matches!(first.text, "if" | "for" | "while" | "switch" | "catch")
        || keywords.split(' ').any(|word| word == first.text);
    (first.kind == TokenKind::Word || first.text == "~") && !first.text.starts_with('@') && !is_keyword
}

fn is_macro(tokens: &Tokens, name: &Range<usize>) -> bool {
    let text = tokens.text(name.start);
    name.len() == 1 && (matches!(text, "__attribute__" | "__declspec") || !text.contains(|it: char| it.is_lowercase()))
}

/// `record Point(…)` and `namespace shop EXPORT(…)` open types; `struct point make(…)` does not.
fn names_type(tokens: &Tokens, keyword: usize, name: &Range<usize>) -> bool {
    let returns_pointer = tokens.before(name.start).text == "*";
    name.start == keyword + 1 || (is_macro(tokens, name) && !returns_pointer)
}

fn accessor(dialect: Dialect, tokens: &Tokens, head: &Range<usize>) -> Option<Range<usize>> {
    let last = head.clone().next_back()?;
    let is_accessor = matches!(tokens.text(last), "get" | "set" | "init" | "add" | "remove");
    (dialect == Dialect::CSharp && is_accessor).then_some(last..head.end)
}

/// Where the modifiers and the return type start.
fn first_line(tokens: &Tokens, parts: &[Range<usize>], name: usize) -> u32 {
    let before_name = parts.iter().rev().skip_while(|part| part.start >= name);
    let first = before_name.take_while(|part| !is_preamble(tokens, part)).last();
    tokens.at(first.map_or(name, |part| part.start)).line
}

/// An annotation, an attribute, a template's parameters, a label, or a macro on its own line.
fn is_preamble(tokens: &Tokens, part: &Range<usize>) -> bool {
    let (first, last, next) = (tokens.at(part.start), tokens.before(part.end), tokens.at(part.end));
    match first.text {
        "template" | ":" => true,
        "[" => first.gap != Gap::None,
        "(" => next.gap == Gap::Line && tokens.before(part.start).text != "decltype",
        word => word.starts_with('@') || next.line > last.line + 1,
    }
}

/// The name without its type arguments.
fn spell(tokens: &Tokens, name: Range<usize>) -> String {
    let (mut spelled, mut angles) = (String::new(), 0);
    for token in name.map(|index| tokens.at(index)) {
        let is_operator = spelled.contains("operator");
        angles += u32::from(token.text == "<" && !is_operator);
        if angles > 0 {
            angles -= u32::from(token.text == ">");
            continue;
        }
        if is_operator && token.kind == TokenKind::Word && token.gap != Gap::None {
            spelled.push(' ');
        }
        spelled.push_str(token.text);
    }
    spelled
}
