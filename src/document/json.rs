//! Strict JSON text to a tree.

use jsonc_parser::ast::Value;
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseOptions, Scanner, ScannerOptions};

use super::limits::{ParseBudget, check_depth};
use super::{Entry, Kind, Layout, Node, Style, Text, refuse_repeated_key};
use crate::model::Problem;

/// Other programs read these files too, and they accept nothing more.
const STRICT: ParseOptions = ParseOptions {
    allow_comments: false,
    allow_loose_object_property_names: false,
    allow_trailing_commas: false,
    allow_missing_commas: false,
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &Text) -> Result<Node, Problem> {
    check_limits(text)?;
    let parsed = jsonc_parser::parse_to_ast(text.body(), &CollectOptions::default(), &STRICT).map_err(|error| {
        let help = "look for a missing or extra comma, quote or bracket just before this";
        text.error(span(text, &error.range()), format!("invalid JSON: {}", error.kind()), "reading stopped here", help)
    })?;
    parsed.value.map_or(Ok(Node::new(0..0, Kind::Null)), |value| build(text, &value))
}

/// Before the parser, which builds the whole tree at once. Bad syntax is left for it to explain.
fn check_limits(text: &Text) -> Result<(), Problem> {
    let mut scanner = Scanner::new(text.body(), &ScannerOptions::default());
    let (mut limits, mut items) = (ParseBudget::default(), Vec::new());
    while let Ok(Some(token)) = scanner.scan() {
        let at = text.start() + scanner.token_start();
        match token {
            Token::Colon => {}
            Token::Comma => items.last_mut().into_iter().for_each(|item| *item += 1),
            Token::CloseBrace | Token::CloseBracket => drop(items.pop()),
            _ => limits.count(text, at, items.last().copied().unwrap_or(1))?,
        }
        items.extend(matches!(token, Token::OpenBrace | Token::OpenBracket).then_some(1));
        check_depth(text, at, items.len())?;
    }
    Ok(())
}

fn span(text: &Text, ranged: &impl Ranged) -> std::ops::Range<usize> {
    text.start() + ranged.start()..text.start() + ranged.end()
}

fn build(text: &Text, value: &Value) -> Result<Node, Problem> {
    let at = span(text, value);
    let kind = match value {
        Value::NullKeyword(_) => Kind::Null,
        Value::StringLit(string) => Kind::Scalar((*string.value).into(), Style::DoubleQuoted),
        Value::NumberLit(_) | Value::BooleanLit(_) => Kind::Scalar(text.content[at.clone()].into(), Style::Plain),
        Value::Array(array) => {
            let items = array.elements.iter().map(|item| build(text, item));
            Kind::List(items.collect::<Result<_, _>>()?, Layout::Flow)
        }
        Value::Object(object) => {
            let mut entries = Vec::with_capacity(object.properties.len());
            for property in &object.properties {
                let (key, key_span) = (property.name.as_str().into(), span(text, &property.name));
                entries.push(Entry { key, key_span, value: build(text, &property.value)?, merged: false });
            }
            refuse_repeated_key(text, &entries)?;
            Kind::Map(entries.into(), Layout::Flow)
        }
    };
    Ok(Node::new(at, kind))
}
