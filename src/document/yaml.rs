//! YAML text to a tree, with aliases and merge keys resolved.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Marker, Parser, ScalarStyle, StructureStyle};

use super::limits::{ParseBudget, check_depth};
use super::{Entry, Kind, Layout, Node, Style, Text, refuse_repeated_key};
use crate::model::Problem;

/// How much aliases may add to a file, in values; 32 bytes of text count as one.
const MAX_EXPANSION: usize = 2_000_000;

/// A finished value, with its size and depth once aliases are expanded.
#[derive(Clone)]
struct Built {
    node: Node,
    weight: usize,
    depth: usize,
}

struct Open {
    start: usize,
    is_map: bool,
    layout: Layout,
    anchor: usize,
    children: Vec<Node>,
    weight: usize,
    depth: usize,
}

struct Builder<'a> {
    text: &'a Text,
    open: Vec<Open>,
    anchors: HashMap<usize, Built>,
    expansion: usize,
    limits: ParseBudget,
    root: Option<Node>,
}

pub fn parse(text: &Text) -> Result<Node, Problem> {
    let offset = |marker: &Marker| text.start() + marker.byte_offset().unwrap_or(0);
    let mut builder = Builder {
        text,
        open: Vec::new(),
        anchors: HashMap::new(),
        expansion: 0,
        limits: ParseBudget::default(),
        root: None,
    };
    let options = granit_parser::options! { emit_comments: false };
    for event in Parser::new_from_str_with_options(text.body(), options) {
        let (event, span) = event.map_err(|error| {
            let at = offset(error.marker());
            let help =
                "check the indentation (spaces, no tabs), and quote text that holds `: ` or starts with a symbol";
            text.error(at..at + 1, format!("invalid YAML: {}", error.info()), "reading stopped here", help)
        })?;
        builder.accept(event, offset(&span.start)..offset(&span.end))?;
    }
    Ok(builder.root.unwrap_or(Node::new(0..0, Kind::Null)))
}

impl Builder<'_> {
    fn accept(&mut self, event: Event, span: Range<usize>) -> Result<(), Problem> {
        match event {
            Event::Scalar { value, style, anchor_id, .. } => {
                let node = self.scalar(&value, style, span);
                self.finish(Built { node, weight: 1 + value.len() / 32, depth: 0 }, anchor_id)
            }
            Event::Alias { anchor_id, .. } => self.alias(anchor_id, span),
            Event::SequenceStart { style, anchor_id, .. } | Event::MappingStart { style, anchor_id, .. } => {
                let layout = if style == StructureStyle::Flow { Layout::Flow } else { Layout::Block };
                let (start, is_map) = (span.start, matches!(event, Event::MappingStart { .. }));
                self.open.push(Open {
                    start,
                    is_map,
                    layout,
                    anchor: anchor_id,
                    children: Vec::new(),
                    weight: 1,
                    depth: 1,
                });
                check_depth(self.text, start, self.open.len())
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.close(span),
            _ => Ok(()),
        }
    }

    fn scalar(&self, value: &str, style: ScalarStyle, span: Range<usize>) -> Node {
        let style = match style {
            ScalarStyle::Plain { .. } => Style::Plain,
            ScalarStyle::SingleQuoted { .. } => Style::SingleQuoted,
            ScalarStyle::DoubleQuoted { .. } => Style::DoubleQuoted,
            _ => Style::Block,
        };
        let spelled = self.text.content.get(span.clone()).unwrap_or_default();
        if style == Style::Plain && matches!(value, "" | "~" | "null" | "Null" | "NULL") {
            let end = if spelled == value { span.end } else { span.start };
            return Node::new(span.start..end, Kind::Null);
        }
        let end = span.start + spelled.trim_end_matches([' ', '\t', '\r', '\n']).len();
        Node::new(span.start..end, Kind::Scalar(value.into(), style))
    }

    fn alias(&mut self, anchor: usize, span: Range<usize>) -> Result<(), Problem> {
        let Some(mut built) = self.anchors.get(&anchor).cloned() else {
            return Err(self.text.error(
                span,
                "an alias refers to the value that holds it",
                "this alias",
                "write the value out",
            ));
        };
        self.expansion += built.weight;
        if self.expansion > MAX_EXPANSION {
            let message = format!("aliases expand to more than {MAX_EXPANSION} values");
            return Err(self.text.error(
                span,
                message,
                "this alias passes the limit",
                "nest fewer aliases in one another",
            ));
        }
        (built.node.span, built.node.alias) = (span, true);
        self.finish(built, 0)
    }

    fn close(&mut self, closer: Range<usize>) -> Result<(), Problem> {
        let Some(open) = self.open.pop() else { return Ok(()) };
        check_depth(self.text, open.start, open.depth)?;
        let spelled = open.children.iter().rev().find(|child| !child.span.is_empty());
        let end = match open.layout {
            Layout::Flow => closer.start + 1,
            Layout::Block => spelled.map_or(open.start, |child| child.span.end),
        };
        let kind = if open.is_map {
            Kind::Map(self.entries(open.children)?.into(), open.layout)
        } else {
            Kind::List(open.children.into(), open.layout)
        };
        let node = Node::new(open.start..end, kind);
        self.finish(Built { node, weight: open.weight, depth: open.depth }, open.anchor)
    }

    fn entries(&self, children: Vec<Node>) -> Result<Vec<Entry>, Problem> {
        let (mut entries, mut merges) = (Vec::with_capacity(children.len() / 2), Vec::new());
        let mut children = children.into_iter();
        while let (Some(key), Some(mut value)) = (children.next(), children.next()) {
            if value.span.is_empty() {
                value.span = key.span.end..key.span.end;
            }
            let name = match key.kind {
                Kind::Scalar(name, Style::Plain) if &*name == "<<" => {
                    merges.push(value);
                    continue;
                }
                Kind::Scalar(name, _) => name,
                _ => self.text.content.get(key.span.clone()).unwrap_or_default().into(),
            };
            entries.push(Entry { key: name, key_span: key.span, value, merged: false });
        }
        refuse_repeated_key(self.text, &entries)?;
        if !merges.is_empty() {
            let mut seen: HashSet<_> = entries.iter().map(|entry| entry.key.clone()).collect();
            let offered = merges.iter().flat_map(Node::one_or_many).filter_map(Node::entries).flatten();
            let new = offered.filter(|entry| seen.insert(entry.key.clone()));
            entries.extend(new.map(|entry| Entry { merged: true, ..entry.clone() }));
        }
        Ok(entries)
    }

    fn finish(&mut self, built: Built, anchor: usize) -> Result<(), Problem> {
        if anchor != 0 {
            self.anchors.insert(anchor, built.clone());
        }
        if let Some(parent) = self.open.last_mut() {
            let item = 1 + parent.children.len() / if parent.is_map { 2 } else { 1 };
            self.limits.count(self.text, built.node.span.start, item)?;
            parent.weight += built.weight;
            parent.depth = parent.depth.max(built.depth + 1);
            parent.children.push(built.node);
        } else if !built.node.is_null() {
            let at = built.node.span.start;
            if self.root.replace(built.node).is_some() {
                let help = "remove the `---` line above, and join the two";
                return Err(self.text.error(
                    at..at + 1,
                    "the file holds more than one YAML document",
                    "second document",
                    help,
                ));
            }
        }
        Ok(())
    }
}
