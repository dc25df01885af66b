//! Calls and assertions, which look much the same in every language.

use std::borrow::Cow;

use crate::syntax::{self, Node};

pub struct Call<'a> {
    /// The plain name before the last dot, or empty.
    pub owner: Cow<'a, str>,
    pub name: Cow<'a, str>,
}

pub fn call<'a>(node: Node, text: &'a [u8]) -> Option<Call<'a>> {
    let callee = match node.kind() {
        "call_expression" | "call" => node.child_by_field_name("function")?,
        "macro_invocation" => node.child_by_field_name("macro")?,
        "method_invocation" => node,
        _ => return None,
    };
    let part = |fields: &[&str]| fields.iter().find_map(|field| callee.child_by_field_name(field));
    let plain = |node: &Node| node.child_count() == 0;
    let name = part(&["field", "attribute", "property", "name"]).or(Some(callee)).filter(plain)?;
    let owner = part(&["operand", "object", "value", "path"]).filter(plain);
    Some(Call {
        owner: owner.map(|owner| syntax::text_of(owner, text)).unwrap_or_default(),
        name: syntax::text_of(name, text),
    })
}

impl Call<'_> {
    pub fn asserts(&self) -> bool {
        let name = self.name.to_lowercase();
        ["assert", "expect", "verify", "debug_assert", "prop_assert"].iter().any(|start| name.starts_with(start))
            || ["raises", "warns", "fail", "panic"].contains(&&*name)
            || ["assert", "require", "should"].contains(&&*self.owner)
    }
}

pub fn arguments(call: Node<'_>) -> Vec<Node<'_>> {
    call.child_by_field_name("arguments").map(syntax::children).unwrap_or_default()
}
