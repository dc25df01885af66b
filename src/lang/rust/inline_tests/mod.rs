//! Puts a Rust file back as it was, but with the tests that it has now.

use std::ops::Range;

use super::test_items::marks_test;
use crate::syntax::{self, Node, Parsed, Parser, Tree};

/// Deeper modules count as plain code.
const MAX_DEPTH: usize = 32;

/// An item with the attributes and comments before it.
struct Item<'tree> {
    node: Node<'tree>,
    span: Range<usize>,
    is_test: bool,
}

struct Merger<'a> {
    old: &'a [u8],
    new: &'a [u8],
    is_new_module: &'a dyn Fn(&str) -> bool,
}

/// Whether the two differ only in tests and in the space around them.
pub fn same_but_for_tests(old: &[u8], new: &[u8]) -> bool {
    let code = |text: &[u8]| {
        let mut code = Vec::new();
        push_code(parse(text)?.root_node(), text, 0, &mut code);
        Some(code)
    };
    code(old).is_some_and(|old| Some(old) == code(new))
}

/// The code of `old`, which is empty for a new file, with the tests of `new`. The `mod` lines that lead to
/// a new module, named as `outer/inner`, stay too: its tests would go unseen without them.
pub fn with_tests_of(old: &[u8], new: &[u8], is_new_module: &dyn Fn(&str) -> bool) -> Option<Vec<u8>> {
    let (old_tree, new_tree) = (parse(old)?, parse(new)?);
    let merger = Merger { old, new, is_new_module };
    let merged = merger.merge(Some(old_tree.root_node()), Some(new_tree.root_node()), "");
    let header: &[u8] = if old.is_empty() { b"#![allow(unused, missing_docs)]\n" } else { b"" };
    Some([header, &merged].concat())
}

fn parse(text: &[u8]) -> Option<Tree> {
    Parsed::new("", text.to_vec(), Some(Parser::new(super::GRAMMAR))).tree().ok().cloned()
}

fn items<'tree>(body: Node<'tree>, text: &[u8]) -> Vec<Item<'tree>> {
    let (mut items, mut start, mut marked, mut all_marked) = (Vec::new(), None, false, false);
    for node in body.named_children(&mut body.walk()) {
        match node.kind() {
            "inner_attribute_item" => (start, all_marked) = (None, all_marked || marks_test(node, text)),
            _ if node.child_by_field_name("inner").is_some() => start = None,
            "attribute_item" | "line_comment" | "block_comment" => {
                start.get_or_insert(node.start_byte());
                marked |= node.kind() == "attribute_item" && marks_test(node, text);
            }
            _ => {
                let span = start.take().unwrap_or(node.start_byte())..node.end_byte();
                items.push(Item { node, span, is_test: std::mem::take(&mut marked) || all_marked });
            }
        }
    }
    items
}

impl<'tree> Item<'tree> {
    /// What the braces of a module or of an `impl` without a trait hold.
    fn body(&self) -> Option<Node<'tree>> {
        let holds = matches!(self.node.kind(), "mod_item" | "impl_item");
        self.node.child_by_field_name("body").filter(|_| holds && self.node.child_by_field_name("trait").is_none())
    }

    fn name(&self, kind: &str, text: &[u8]) -> Option<String> {
        syntax::field(self.node, "name", text).filter(|_| self.node.kind() == kind).map(String::from)
    }
}

fn push_code(body: Node, text: &[u8], depth: usize, code: &mut Vec<Vec<u8>>) {
    let mut at = body.start_byte();
    let words = |span: Range<usize>| Some(text[span].trim_ascii().to_vec()).filter(|piece| !piece.is_empty());
    for item in items(body, text) {
        code.extend(words(at..item.span.start));
        match item.body().filter(|_| depth < MAX_DEPTH) {
            _ if item.is_test => {}
            Some(inner) => {
                code.extend(words(item.span.start..inner.start_byte()));
                push_code(inner, text, depth + 1, code);
            }
            None => code.extend(words(item.span.clone())),
        }
        at = item.span.end;
    }
    code.extend(words(at..body.end_byte()));
}

/// A body without its braces.
fn inside(body: Node) -> Range<usize> {
    let brace = usize::from(body.kind() == "declaration_list");
    body.start_byte() + brace..(body.end_byte() - brace).max(body.start_byte() + brace)
}

impl Merger<'_> {
    /// The inside of one module, which either side may lack.
    fn merge(&self, old: Option<Node>, new: Option<Node>, path: &str) -> Vec<u8> {
        let old_items = old.map(|body| items(body, self.old)).unwrap_or_default();
        let mut new_items = new.map(|body| items(body, self.new)).unwrap_or_default();
        let whole = old.map_or(0..0, inside);
        let (mut merged, mut at) = (Vec::new(), whole.start);
        for item in &old_items {
            if item.is_test {
                merged.extend(&self.old[at..item.span.start]);
                at = item.span.end;
                continue;
            }
            let twin = self.take_twin(item, &mut new_items);
            if let Some(body) = item.body().filter(|_| path.matches('/').count() < MAX_DEPTH) {
                let name = item.name("mod_item", self.old).unwrap_or_default();
                merged.extend(&self.old[at..inside(body).start]);
                merged.extend(self.merge(Some(body), twin.and_then(|twin| twin.body()), &format!("{path}{name}/")));
                at = inside(body).end;
            }
        }
        merged.extend(&self.old[at..whole.end]);
        for kept in new_items.iter().filter_map(|item| self.keep(item, path)) {
            merged.extend([b"\n", &kept[..], b"\n"].concat());
        }
        if new_items.iter().any(|item| item.is_test) {
            merged.extend(self.standard_imports(&new_items));
        }
        merged
    }

    /// Takes out the module, or the `main`, that the old side has too.
    fn take_twin<'tree>(&self, old: &Item, new_items: &mut Vec<Item<'tree>>) -> Option<Item<'tree>> {
        let kind = old.node.kind();
        let name = old.name(kind, self.old).filter(|name| kind == "mod_item" || name == "main")?;
        let at = new_items.iter().position(|new| !new.is_test && new.name(kind, self.new).as_ref() == Some(&name))?;
        Some(new_items.remove(at))
    }

    /// What stays of an item of the new side.
    fn keep(&self, item: &Item, path: &str) -> Option<Vec<u8>> {
        let module = item.name("mod_item", self.new).map(|name| format!("{path}{}", name.trim_start_matches("r#")));
        if let Some(body) = item.body().filter(|_| !item.is_test && path.matches('/').count() < MAX_DEPTH) {
            let inner = self.merge(None, Some(body), &format!("{}/", module.as_deref().unwrap_or(path)));
            return (!inner.is_empty())
                .then(|| [&self.new[item.span.start..inside(body).start], &inner, b"}"].concat());
        }
        if item.is_test || module.is_some_and(|module| (self.is_new_module)(&module)) {
            return Some(self.new[item.span.clone()].to_vec());
        }
        let is_main = path.is_empty() && item.name("function_item", self.new).as_deref() == Some("main");
        is_main.then(|| b"fn main() {}".to_vec())
    }

    /// Tests reach these through `use super::*`, and missing them would say nothing about the change.
    /// They come in by a glob, which yields to any name that the old code has.
    fn standard_imports(&self, items: &[Item]) -> Vec<u8> {
        let plain = items.iter().filter(|item| item.node.kind() == "use_declaration" && !item.is_test);
        let unconditional = plain.filter(|item| memchr::memmem::find(&self.new[item.span.clone()], b"#[").is_none());
        let paths = unconditional.filter_map(|item| syntax::field(item.node, "argument", self.new));
        let uses: String =
            paths.filter(|path| path.starts_with("std::")).map(|path| format!("pub use {path};")).collect();
        let gate = "#[cfg(test)] #[allow(unused)]";
        let module = format!("{gate} mod autospec_imports {{ {uses} }}\n{gate} use self::autospec_imports::*;\n");
        if uses.is_empty() { Vec::new() } else { module.into_bytes() }
    }
}

#[cfg(test)]
mod tests;
