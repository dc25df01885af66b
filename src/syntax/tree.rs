//! Walks a syntax tree without recursion, and reads its nodes.

use std::borrow::Cow;

use super::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Step {
    /// Visit the node's children.
    Into,
    /// Go on to what follows the node.
    Over,
}

/// Visits `root` and all below it in source order, tokens too. `visit` also gets the node's
/// ancestors, outermost first: use them, as `Node::parent` searches from the root each time.
pub fn walk<'tree>(root: Node<'tree>, mut visit: impl FnMut(Node<'tree>, &[Node<'tree>]) -> Step) {
    let mut cursor = root.walk();
    let mut ancestors = Vec::new();
    loop {
        let node = cursor.node();
        if visit(node, &ancestors) == Step::Into && cursor.goto_first_child() {
            ancestors.push(node);
            continue;
        }
        while !cursor.goto_next_sibling() {
            if !cursor.goto_parent() {
                return;
            }
            ancestors.pop();
        }
    }
}

/// The first node at or below `root` that is `wanted`.
pub fn find<'tree>(root: Node<'tree>, wanted: impl Fn(Node<'tree>) -> bool) -> Option<Node<'tree>> {
    let mut found = None;
    walk(root, |node, _| {
        if found.is_none() && wanted(node) {
            found = Some(node);
        }
        if found.is_some() { Step::Over } else { Step::Into }
    });
    found
}

/// The node's children, less punctuation, keywords and comments.
pub fn children(node: Node<'_>) -> Vec<Node<'_>> {
    let mut cursor = node.walk();
    let named = node.named_children(&mut cursor);
    named.filter(|child| !is_comment(*child)).collect()
}

/// By the convention that all grammars keep.
pub fn is_comment(node: Node<'_>) -> bool {
    node.kind().ends_with("comment")
}

pub fn text_of<'text>(node: Node<'_>, text: &'text [u8]) -> Cow<'text, str> {
    String::from_utf8_lossy(&text[node.byte_range()])
}

/// The text of the child in the grammar's field `name`.
pub fn field<'text>(node: Node<'_>, name: &str, text: &'text [u8]) -> Option<Cow<'text, str>> {
    Some(text_of(node.child_by_field_name(name)?, text))
}

/// The line on which the node starts, from 1.
pub fn line(node: Node<'_>) -> u32 {
    node.start_position().row as u32 + 1
}

/// The line on which the node ends, from 1.
pub fn last_line(node: Node<'_>) -> u32 {
    node.end_position().row as u32 + 1
}
