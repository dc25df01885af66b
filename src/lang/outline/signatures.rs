//! What functions take, and what tests pass to them.

use super::calls;
use crate::syntax::{self, Node};

const MAX_ARGUMENT_BYTES: usize = 80;

pub struct FunctionSignature {
    /// The type that it is a method of.
    pub owner: Option<String>,
    pub name: String,
    /// Each with its position. The keys of a destructured object share one.
    pub parameters: Vec<(usize, String)>,
}

impl FunctionSignature {
    /// The name by which it is called: its type's, for a constructor.
    pub fn callee(&self) -> &String {
        let is_constructor = ["__init__", "constructor"].contains(&self.name.as_str());
        self.owner.as_ref().filter(|_| is_constructor).unwrap_or(&self.name)
    }
}

#[derive(PartialEq, Eq, Hash)]
pub struct Argument {
    pub callee: String,
    pub position: usize,
    pub text: String,
}

impl Argument {
    /// Whether an assertion takes it, as what the code should give.
    pub fn is_expectation(&self) -> bool {
        let name = self.callee.to_lowercase();
        let is_matcher = self.callee.strip_prefix("to").is_some_and(|rest| rest.starts_with(char::is_uppercase));
        is_matcher || ["assert", "equal", "expect", "contain", "error", "fatal"].iter().any(|word| name.contains(word))
    }
}

/// For a function, or a declaration that binds one to `name`.
pub fn signature(node: Node, name: &str, ancestors: &[Node], text: &[u8]) -> Option<FunctionSignature> {
    let bound = ["definition", "value", "right"].iter().find_map(|field| node.child_by_field_name(field));
    let function = bound.unwrap_or(node);
    let single = || Some(vec![function.child_by_field_name("parameter")?]);
    let declared = function.child_by_field_name("parameters").map(syntax::children).or_else(single)?;
    let slots = declared.into_iter().flat_map(|parameter| slots(parameter, text));
    let slots = slots.filter(|names| !names.is_empty() && !["self", "cls"].contains(&&*names[0]));
    let parameters = slots.enumerate().flat_map(|(at, names)| names.into_iter().map(move |name| (at, name))).collect();
    Some(FunctionSignature { owner: owner(node, ancestors, text), name: name.to_owned(), parameters })
}

/// The names at each position that a declaration takes: Go's `a, b int` takes two.
fn slots(parameter: Node, text: &[u8]) -> Vec<Vec<String>> {
    let written = |node: Node| syntax::text_of(node, text).into_owned();
    let first_name = |node| syntax::find(node, |it| it.kind() == "identifier" || it.kind().starts_with("shorthand"));
    let named: Vec<Node> = parameter.children_by_field_name("name", &mut parameter.walk()).collect();
    if !named.is_empty() {
        return named.into_iter().map(|name| vec![written(name)]).collect();
    }
    let keys = syntax::find(parameter, |it| it.kind() == "object_pattern").map(syntax::children);
    vec![keys.unwrap_or(vec![parameter]).into_iter().filter_map(first_name).map(written).collect()]
}

fn owner(function: Node, ancestors: &[Node], text: &[u8]) -> Option<String> {
    let of_class = |node: &Node<'_>| node.kind().starts_with("class") && node.child_by_field_name("name").is_some();
    let holder = ancestors.iter().rev().take(3).find(|node| node.kind() == "impl_item" || of_class(node));
    let written = function
        .child_by_field_name("receiver")
        .or_else(|| holder?.child_by_field_name("name"))
        .or_else(|| holder?.child_by_field_name("type"))?;
    let name = syntax::find(written, |it| it.kind() == "type_identifier").unwrap_or(written);
    Some(syntax::text_of(name, text).into())
}

/// The callee and the arguments of a call, among a macro's tokens too.
pub fn passed(node: Node, ancestors: &[Node], text: &[u8]) -> Option<(String, Vec<Argument>)> {
    let (callee, starts) = in_macro(node, ancestors, text).or_else(|| {
        let name = calls::call(node, text)?.name.into_owned();
        Some((name, calls::arguments(node).iter().map(Node::byte_range).collect()))
    })?;
    let argument = |(position, range): (usize, std::ops::Range<usize>)| {
        let written = &text[range.start..range.end.min(range.start + MAX_ARGUMENT_BYTES)];
        Argument { callee: callee.clone(), position, text: String::from_utf8_lossy(written).into() }
    };
    let arguments = starts.into_iter().enumerate().map(argument).collect();
    Some((callee, arguments))
}

fn in_macro(node: Node, ancestors: &[Node], text: &[u8]) -> Option<(String, Vec<std::ops::Range<usize>>)> {
    if node.kind() != "token_tree"
        || ancestors.last()?.kind() != "token_tree"
        || text.get(node.start_byte()) != Some(&b'(')
    {
        return None;
    }
    let callee = text[..node.start_byte()].rsplit(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_').next()?;
    let tokens: Vec<Node> = node.children(&mut node.walk()).collect();
    let arguments = tokens.get(1..tokens.len().checked_sub(1)?)?.split(|token| token.kind() == ",");
    let ranges = arguments.filter_map(|tokens| Some(tokens.first()?.start_byte()..tokens.last()?.end_byte()));
    Some((String::from_utf8_lossy(callee).into(), ranges.collect()))
}
