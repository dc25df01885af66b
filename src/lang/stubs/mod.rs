//! Bodies that only say that they are not written yet.
//!
//! A "to do" marker is a stub wherever it stands. "Not implemented" is also how working code
//! refuses a case or declares an abstract method, so it is a stub only when every call of a
//! concrete function ends there.

mod abstracts;
mod markers;
mod placeholders;
#[cfg(test)]
mod tests;
mod wording;

use std::ops::Range;

use self::abstracts::Classes;
pub(super) use self::markers::{StubKind, said, thrown};
use super::functions::{bound_name, is_function};
use super::{Parsed, Support, Unsupported};
use crate::model::Stub;
use crate::syntax::{self, Node, Step};

const MAX_MARKER_CHARS: usize = 80;

/// How a language says that code is not written. Words are in lower case.
pub struct StubRules {
    /// Words that are a marker by themselves.
    pub markers: &'static [&'static str],
    /// Words that start a marker when its message says "not implemented".
    pub verbs: &'static [&'static str],
    pub marker_at: fn(Node, &[Node], &[u8]) -> Option<StubKind>,
    /// The byte at which a marker's text ends.
    pub marker_end: fn(Node) -> usize,
    /// Whether these rules know the language's ways. If not, telling words leave the file in doubt.
    pub are_complete: bool,
}

pub const THROWING: StubRules = StubRules {
    markers: &[],
    verbs: &["throw", "raise"],
    marker_at: |node, _, text| thrown(node, text),
    marker_end: |marker| marker.end_byte(),
    are_complete: true,
};

pub const PARTLY_KNOWN: StubRules = StubRules { are_complete: false, ..THROWING };

/// A quick test on the bytes, which spares nearly every file a parse.
pub fn may_have_stubs(file: &Parsed) -> bool {
    let Some(language) = super::of(file.path()) else { return false };
    let (rules, text) = (language.stub_rules(&super::extension(file.path())), file.text());
    let has_telling_word = !rules.are_complete && wording::first_telling_word(text).is_some();
    has_telling_word || markers::may_be_in(rules, text) || placeholders::may_be_in(text)
}

/// Unsupported when the file has the words of a stub, and its syntax cannot tell whether it is one.
pub fn stubs(file: &Parsed) -> Support<Vec<Stub>> {
    let Some(language) = super::of(file.path()) else { return Ok(Vec::new()) };
    let (rules, text) = (language.stub_rules(&super::extension(file.path())), file.text());
    if !may_have_stubs(file) || language.is_generated(&String::from_utf8_lossy(text)) {
        return Ok(Vec::new());
    }
    let doubt = if rules.are_complete { None } else { wording::first_telling_word(text) };
    let found = file.root().and_then(|root| Ok(search(root, text, rules, &language.test_code(file)?)));
    match (found, doubt) {
        (Ok(stubs), _) if !stubs.is_empty() => Ok(stubs),
        (_, Some(byte)) => Err(Unsupported { line: file.line_of(byte), ..Unsupported::file_type(file.path()) }),
        (found, None) => found,
    }
}

fn search(root: Node, text: &[u8], rules: &StubRules, test_code: &[Range<usize>]) -> Vec<Stub> {
    let mut search =
        Search { text, rules, test_code, functions: Vec::new(), classes: Classes::default(), found: Vec::new() };
    syntax::walk(root, |node, ancestors| search.visit(node, ancestors));
    let Search { found, classes, .. } = search;
    let concrete = found.into_iter().filter(|(_, class)| !class.as_ref().is_some_and(|it| classes.is_base(it)));
    concrete.map(|(stub, _)| stub).collect()
}

struct Search<'a> {
    text: &'a [u8],
    rules: &'a StubRules,
    test_code: &'a [Range<usize>],
    /// The functions around the current node, outermost first.
    functions: Vec<Enclosing>,
    classes: Classes,
    /// With the class that would excuse it by being a base class.
    found: Vec<(Stub, Option<String>)>,
}

struct Enclosing {
    depth: usize,
    name: Option<String>,
    /// The byte from which some call may have ended.
    first_exit: usize,
}

impl Search<'_> {
    fn visit(&mut self, node: Node, ancestors: &[Node]) -> Step {
        if self.is_test_code(node) {
            return Step::Over;
        }
        let depth = ancestors.len();
        while self.functions.pop_if(|it| it.depth >= depth).is_some() {}
        self.classes.note(node, self.text);
        if is_function(node) {
            let name = bound_name(node, ancestors, self.text);
            let note = name.as_ref().and_then(|_| placeholders::note_of(node, self.text));
            self.functions.push(Enclosing { depth, name, first_exit: usize::MAX });
            if let Some(note) = note.filter(|_| !abstracts::says_so(node, ancestors, self.text)) {
                self.report(note, abstracts::class_of(ancestors, self.text));
            }
        }
        let marker = (self.rules.marker_at)(node, ancestors, self.text);
        match marker {
            Some(StubKind::ToDo) => self.report(node, None),
            Some(StubKind::NotImplemented) => self.consider(node, ancestors),
            None => {}
        }
        // What is returned is worked out first.
        let returning = ancestors.last().filter(|_| matches!(node.kind(), "return" | "yield") && !node.is_named());
        if let (Some(function), Some(exit)) = (self.functions.last_mut(), marker.map(|_| &node).or(returning)) {
            function.first_exit = function.first_exit.min(exit.end_byte());
        }
        if marker.is_some() { Step::Over } else { Step::Into }
    }

    fn is_test_code(&self, node: Node) -> bool {
        let next = self.test_code.partition_point(|range| range.end < node.end_byte());
        self.test_code.get(next).is_some_and(|range| range.start <= node.start_byte())
    }

    fn consider(&mut self, marker: Node, ancestors: &[Node]) {
        let Some(function) = self.functions.last() else {
            return;
        };
        let (outside, inside) = ancestors.split_at(function.depth);
        let always_reached = marker.start_byte() < function.first_exit && inside[1..].iter().all(is_unconditional);
        if always_reached && function.name.is_some() && !abstracts::says_so(inside[0], outside, self.text) {
            self.report(marker, abstracts::class_of(outside, self.text));
        }
    }

    fn report(&mut self, marker: Node, class: Option<String>) {
        let end = (self.rules.marker_end)(marker);
        let written = String::from_utf8_lossy(&self.text[marker.start_byte()..end]);
        let words: Vec<_> = written.trim_end_matches(';').split_whitespace().collect();
        let stub = Stub {
            line: syntax::line(marker),
            function: self.functions.iter().rev().find_map(|it| it.name.clone()),
            marker: words.join(" ").chars().take(MAX_MARKER_CHARS).collect(),
        };
        self.found.push((stub, class));
    }
}

fn is_unconditional(node: &Node) -> bool {
    matches!(
        node.kind(),
        "block"
            | "statement_block"
            | "statement_list"
            | "compound_statement"
            | "constructor_body"
            | "expression_statement"
            | "arrow_expression_clause"
            | "function_body"
            | "return_expression"
            | "call_expression"
            | "arguments"
            | "let_declaration"
            | "tuple_expression"
            | "try_expression"
            | "struct_expression"
            | "field_initializer_list"
            | "field_initializer"
            | "unsafe_block"
            | "async_block"
            | "macro_invocation"
    ) || (node.kind() == "token_tree" && node.child(0).is_some_and(|it| it.kind() == "["))
}
