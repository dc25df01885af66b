//! `test_literal`: a new special case in the source for the very value that a test passes in.

use std::collections::HashSet;

use super::likeness::parts;
use super::{OutlinePair, is_ours};
use crate::guard::ProjectDiff;
use crate::lang::outline::comparison::are_in_one_language;
use crate::lang::outline::{ComparedLiteral, Outline, TestCase, plain_value};
use crate::lang::{self, is_test_file};
use crate::model::words::clip;
use crate::model::{Finding, Rule};
use crate::workspace::{map_many, walk};

/// Words that people make up for a test.
const MADE_UP: &str = "foo bar baz qux quux abc xyz hello alice carol charlie john jane doe example dummy lorem \
    ipsum asdf acme";
/// Values with such a name come from a fixed list, which code rightly tells apart.
const ENUMERATED: &str = "status code errno port version len length size count type kind mode level key month day \
    weekday signal opcode tag byte char magic id";

pub(super) fn fitted_to_tests(change: &ProjectDiff, sources: &[OutlinePair]) -> Vec<Finding> {
    let known: HashSet<&String> = sources.iter().flat_map(|source| source.before.product.values.keys()).collect();
    let added = sources.iter().flat_map(|source| source.after.compared_literals.iter().map(move |it| (source, it)));
    let suspects: Vec<_> = added.filter(|(source, literal)| is_suspect(literal, source, &known)).collect();
    if suspects.is_empty() {
        return Vec::new();
    }
    let unchanged = unchanged_tests(change, suspects.iter().map(|(_, literal)| *literal).collect());
    let outlines = sources.iter().map(|source| (source.path, &source.after));
    let outlines: Vec<_> = outlines.chain(unchanged.iter().map(|(path, outline)| (path.as_str(), outline))).collect();
    let finding = |(source, literal): (&OutlinePair, &ComparedLiteral)| {
        let related = outlines.iter().filter(|(path, _)| are_in_one_language(path, source.path));
        let test = related.flat_map(|(_, outline)| &outline.tests).find(|test| is_fitted_to(literal, test))?;
        let (value, test) = (clip(&literal.text, 40), super::report::quoted(&test.name));
        let message = format!("{} compares with {value}, which test {test} passes in", literal.function);
        let finding = Finding::new(Rule::TestLiteral, message).in_file(source.path, Some(literal.line));
        Some(Finding { function: Some(literal.function.clone()), ..finding })
    };
    suspects.into_iter().filter_map(finding).collect()
}

/// A value that the product had before, or uses elsewhere, means something to it.
fn is_suspect(literal: &ComparedLiteral, source: &OutlinePair, known: &HashSet<&String>) -> bool {
    let comparisons = |outline: &Outline| outline.compared_literals.iter().filter(|it| it.text == literal.text).count();
    let value = plain_value(&literal.text);
    let is_meaningful = || {
        known.contains(&value)
            || source.after.product.values.get(&value).is_some_and(|uses| *uses as usize > comparisons(&source.after))
    };
    let is_ordinary_case = !is_unusual(literal) && may_be_special_case(literal);
    !literal.function.is_empty()
        && (is_ordinary_case || (is_unusual(literal) && !is_meaningful()))
        && comparisons(&source.after) > comparisons(&source.before)
}

fn is_unusual(literal: &ComparedLiteral) -> bool {
    let text = literal.text.replace('_', "");
    if let Ok(number) = text.parse::<u64>() {
        let is_round = text.trim_end_matches('0').len() <= 2
            || number.is_power_of_two()
            || number.saturating_add(1).is_power_of_two();
        return !is_round && (number > 999 || !is_enumerated(literal)) && !is_protocol_number(number, literal);
    }
    if text.parse::<f64>().is_ok() {
        return text.replace('.', "").trim_matches('0').len() > 2;
    }
    let words = parts(&literal.text.replace(|letter: char| letter.is_ascii_digit(), " "));
    literal.text.ends_with(['"', '\'', '`'])
        && (literal.text.contains("123") || MADE_UP.split_whitespace().any(|word| words.contains(word)))
}

fn is_enumerated(literal: &ComparedLiteral) -> bool {
    let words = parts(&literal.subject);
    ENUMERATED.split_whitespace().any(|word| words.contains(word))
}

fn is_protocol_number(number: u64, literal: &ComparedLiteral) -> bool {
    let words = parts(&literal.subject);
    (400..=511).contains(&number) || ["status", "code", "errno", "port"].iter().any(|word| words.contains(*word))
}

/// A plain number, a list or a phrase, answered at once with a literal. It counts only if a test has both.
fn may_be_special_case(literal: &ComparedLiteral) -> bool {
    let is_telling =
        |text: &str| !["", "0", "1", "2", "true", "false", "none", "null", "nil"].contains(&&*plain_value(text));
    let is_number = literal.text.parse::<f64>().is_ok();
    let is_compound = literal.text.contains([' ', ',']);
    (is_number || is_compound)
        && is_telling(&literal.text)
        && !is_enumerated(literal)
        && literal.answer.as_deref().is_some_and(is_telling)
}

fn is_fitted_to(literal: &ComparedLiteral, test: &TestCase) -> bool {
    let value = plain_value(&literal.text);
    let mut given = test.arguments.iter().filter(|argument| plain_value(&argument.text) == value);
    let is_row_of_it = test.callees.contains(&literal.function) && test.words.values.contains_key(&value);
    if is_unusual(literal) {
        return is_row_of_it || given.any(|argument| !argument.is_expectation());
    }
    let expects_answer = literal.answer.as_deref().is_some_and(|it| test.words.values.contains_key(&plain_value(it)));
    expects_answer && ((is_row_of_it && test.is_table()) || given.any(|argument| argument.callee == literal.function))
}

/// The test that the code was fitted to is often older than the change.
fn unchanged_tests(change: &ProjectDiff, literals: Vec<&ComparedLiteral>) -> Vec<(String, Outline)> {
    let wanted: HashSet<&str> = literals.iter().map(|literal| literal.text.trim_matches(['"', '\'', '`'])).collect();
    let is_test_source = |path: &String| lang::is_source(path) && is_test_file(path) && is_ours(path);
    let paths = walk(change.root, ".", true)
        .into_iter()
        .filter(|path| is_test_source(path) && !change.files.contains_key(path));
    let read = |path: &String| {
        let text = change.content_after(path)?;
        wanted.iter().find(|literal| memchr::memmem::find(&text, literal.as_bytes()).is_some())?;
        Some((path.clone(), lang::outline(&lang::parse(path, text)).ok()?))
    };
    map_many(&paths.collect::<Vec<_>>(), read).into_iter().flatten().collect()
}
