//! Recognises a method that is left for subclasses to write.

use std::collections::HashSet;

use super::wording;
use crate::syntax::{self, Node};

/// The classes of a file that others are meant to extend.
#[derive(Default)]
pub struct Classes {
    bases: HashSet<String>,
}

impl Classes {
    pub fn note(&mut self, node: Node, text: &[u8]) {
        let Some(name) = class_name(node, text) else {
            return;
        };
        if is_described_as_base(node, text) {
            self.bases.insert(name.clone());
        }
        let body = node.child_by_field_name("body").map_or(node.end_byte(), |it| it.start_byte());
        let head = String::from_utf8_lossy(&text[node.start_byte()..body]);
        for word in head.split(|it: char| !it.is_alphanumeric() && it != '_') {
            let is_abstract = matches!(word, "abstract" | "interface" | "trait" | "ABC" | "ABCMeta" | "Protocol");
            if is_abstract {
                self.bases.insert(name.clone());
            } else if word != name {
                self.bases.insert(word.to_owned());
            }
        }
    }

    pub fn is_base(&self, class: &str) -> bool {
        let name = class.trim_start_matches('_');
        let has_prefix =
            |prefix| name.strip_prefix(prefix).is_some_and(|rest: &str| !rest.starts_with(char::is_lowercase));
        self.bases.contains(class)
            || ["Base", "Abstract"].into_iter().any(has_prefix)
            || ["Base", "Mixin", "Interface"].iter().any(|suffix| name.ends_with(suffix))
    }
}

fn is_described_as_base(class: Node, text: &[u8]) -> bool {
    let first = class.child_by_field_name("body").and_then(|body| body.named_child(0));
    let docstring = first.filter(|it| it.kind() == "expression_statement");
    docstring.is_some_and(|it| wording::describes_base_class(&syntax::text_of(it, text)))
}

fn class_name(node: Node, text: &[u8]) -> Option<String> {
    let is_class = matches!(
        node.kind(),
        "class_definition"
            | "class_declaration"
            | "abstract_class_declaration"
            | "class"
            | "class_specifier"
            | "interface_declaration"
            | "trait_item"
    );
    Some(is_class.then(|| syntax::field(node, "name", text))??.into())
}

/// The class of the method that has these ancestors: past its body and perhaps decorators, or by its prototype.
pub fn class_of(ancestors: &[Node], text: &[u8]) -> Option<String> {
    let by_prototype =
        || Some(syntax::field(*ancestors.last()?, "left", text)?.split_once(".prototype.")?.0.to_owned());
    ancestors.iter().rev().take(3).find_map(|it| class_name(*it, text)).or_else(by_prototype)
}

/// Whether the function's decorators or documentation leave it to someone else.
pub fn says_so(function: Node, ancestors: &[Node], text: &[u8]) -> bool {
    // Not `@override`, which marks a method that was meant to be the real one.
    const DECORATORS: [&str; 3] = ["abstract", "overload", "singledispatch"];
    let decorated = ancestors.last().filter(|it| it.kind() == "decorated_definition");
    let decorators = decorated.map(|it| syntax::children(*it)).unwrap_or_default();
    let mut decorators = decorators.into_iter().filter(|it| it.kind() == "decorator");
    // The comment of a function value stands before its statement.
    let on_its_line = ancestors.iter().rev().take(4).take_while(|it| syntax::line(**it) == syntax::line(function));
    let comments = on_its_line.chain([&function]).filter_map(Node::prev_sibling);
    let own: Vec<_> = function.children(&mut function.walk()).collect();
    let comments = comments.chain(own).filter(|it| it.kind().ends_with("comment"));
    let mut notes = comments.chain(function.child_by_field_name("body"));
    decorators.any(|it| DECORATORS.iter().any(|word| syntax::text_of(it, text).contains(word)))
        || notes.any(|it| wording::describes_abstract_method(&syntax::text_of(it, text)))
}
