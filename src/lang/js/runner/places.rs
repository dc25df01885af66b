//! The places in a source whose running makes a line count as run.

use std::collections::BTreeSet;

use crate::syntax::{self, Node, Parsed, Step, Support};

/// From 0. Columns count UTF-16 units, as in V8 and source maps.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TextPosition {
    pub line: u32,
    pub column: u32,
}

#[derive(Clone, Copy)]
pub struct CodePlace {
    pub start: TextPosition,
    pub end: TextPosition,
    pub is_in_function: bool,
    pub is_statement: bool,
}

impl CodePlace {
    pub fn line(&self) -> u32 {
        self.start.line + 1
    }
}

pub struct SourcePlaces {
    /// Each statement, and the first expression on each further line of one.
    /// A line that holds code of a function has no other place, so that loading it is not running it.
    pub executable: Vec<CodePlace>,
    /// Every token that is no comment and no type.
    pub tokens: Vec<CodePlace>,
    /// Without a byte order mark.
    pub line_lengths: Vec<u32>,
    pub has_shebang: bool,
}

impl SourcePlaces {
    pub fn of(file: &Parsed) -> Support<Self> {
        let units = Utf16Offsets::of(file.text());
        let (mut executable, mut tokens) = (Vec::<CodePlace>::new(), Vec::new());
        // For each ancestor, whether it lies in a function.
        let mut in_function = Vec::new();
        syntax::walk(file.root()?, |node, ancestors| {
            if syntax::is_comment(node) || is_type(node) {
                return Step::Over;
            }
            in_function.truncate(ancestors.len());
            let parent = ancestors.last().copied();
            let is_in_function = in_function.last() == Some(&true) || parent.is_some_and(|it| runs_later(node, it));
            in_function.push(is_in_function);
            let is_statement = parent.is_some_and(|parent| is_statement(node, parent));
            let (start, end) = units.span(node);
            let place = CodePlace { start, end, is_in_function, is_statement };
            let opens_line = executable.last().is_none_or(|last| last.start.line < start.line);
            if is_statement || (opens_line && is_evaluated(node, ancestors)) {
                executable.push(place);
            }
            if node.child_count() == 0 && start < end {
                tokens.push(place);
            }
            Step::Into
        });
        let function_lines: BTreeSet<u32> =
            executable.iter().filter(|place| place.is_in_function).map(CodePlace::line).collect();
        executable.retain(|place| place.is_in_function || !function_lines.contains(&place.line()));
        let has_shebang = file.text().starts_with(b"#!");
        Ok(Self { executable, tokens, line_lengths: units.line_lengths(file.text()), has_shebang })
    }
}

/// Whether the node is gone once the file is compiled.
pub fn is_type(node: Node) -> bool {
    let node = node.child_by_field_name("declaration").unwrap_or(node);
    let is_type_keyword = |child: Node| child.kind() == "type";
    match node.kind() {
        "import_statement" | "export_statement" => node.child(1).is_some_and(is_type_keyword),
        "interface_declaration" | "ambient_declaration" | "type_alias_declaration" | "hash_bang_line" => true,
        "type_arguments" | "type_parameters" | "type_identifier" | "implements_clause" | "type_query" => true,
        kind => kind.ends_with("_type") || kind.ends_with("_annotation") || kind.ends_with("_signature"),
    }
}

fn is_field(parent: Node, name: &str, node: Node) -> bool {
    parent.child_by_field_name(name) == Some(node)
}

/// Whether the node runs when its parent is called or constructed, and not where that is defined.
fn runs_later(node: Node, parent: Node) -> bool {
    match parent.kind() {
        "function_declaration" | "function_expression" | "arrow_function" | "method_definition" => {
            is_field(parent, "body", node) || node.kind() == "formal_parameters"
        }
        "generator_function_declaration" | "generator_function" => is_field(parent, "body", node),
        "field_definition" | "public_field_definition" => is_field(parent, "value", node) && !is_function(node),
        _ => false,
    }
}

fn is_function(node: Node) -> bool {
    matches!(node.kind(), "arrow_function" | "function_expression" | "generator_function" | "class")
}

fn is_statement(node: Node, parent: Node) -> bool {
    match node.kind() {
        "statement_block" | "empty_statement" | "import_statement" | "export_statement" => false,
        "lexical_declaration" | "variable_declaration" => syntax::children(node).iter().any(|it| it.child_count() > 2),
        // A directive such as "use strict".
        "expression_statement" => node.named_child(0).is_some_and(|it| it.kind() != "string"),
        kind if kind.ends_with("_statement") => true,
        _ => parent.kind() == "arrow_function" && is_field(parent, "body", node),
    }
}

/// Whether the node is an expression, or a part of one, that does something where it stands.
fn is_evaluated(node: Node, ancestors: &[Node]) -> bool {
    let Some(parent) = ancestors.last().copied().filter(|_| node.is_named() && !is_function(node)) else {
        return false;
    };
    match parent.kind() {
        "arguments" | "array" | "template_substitution" | "switch_case" | "return_statement" => true,
        "object" => node.kind() != "method_definition",
        "pair" | "variable_declarator" | "export_statement" | "required_parameter" => is_field(parent, "value", node),
        "field_definition" | "public_field_definition" | "optional_parameter" => is_field(parent, "value", node),
        "assignment_pattern" | "object_assignment_pattern" => is_field(parent, "right", node),
        "function_expression" => false,
        "jsx_element" => node.kind() != "jsx_text" && node.kind() != "jsx_closing_element",
        kind => kind.ends_with("_expression") || node.kind() == "jsx_attribute",
    }
}

/// The UTF-16 offset of each byte.
struct Utf16Offsets(Vec<u32>);

impl Utf16Offsets {
    fn of(text: &[u8]) -> Self {
        let mark = if text.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let mut offsets = vec![0; mark + 1];
        let mut offset = 0;
        for byte in &text[mark..] {
            offset += match byte {
                0x80..=0xbf => 0,
                0xf0.. => 2,
                _ => 1,
            };
            offsets.push(offset);
        }
        Self(offsets)
    }

    fn span(&self, node: Node) -> (TextPosition, TextPosition) {
        let position = |byte: usize, row: usize, column: usize| TextPosition {
            line: row as u32,
            column: self.0[byte] - self.0[byte.saturating_sub(column)],
        };
        let (start, end) = (node.start_position(), node.end_position());
        (position(node.start_byte(), start.row, start.column), position(node.end_byte(), end.row, end.column))
    }

    fn line_lengths(&self, text: &[u8]) -> Vec<u32> {
        let mut start = 0;
        let mut lengths = Vec::new();
        for line in text.split(|byte| *byte == b'\n') {
            lengths.push(self.0[start + line.len()] - self.0[start]);
            start += line.len() + 1;
        }
        lengths
    }
}
