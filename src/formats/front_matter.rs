//! YAML, read key by key. The tools that write it accept values that YAML does not, such as `assignee: @me`.

use std::ops::Range;

use crate::document::{Document, Node, Text};
use crate::model::Mention;

pub struct FrontMatter<'a> {
    text: &'a Text,
    /// Each key with its lines.
    entries: Vec<(&'a str, Range<usize>)>,
    /// Where the rest of the file starts.
    pub end: usize,
}

/// A value that was parsed by itself.
pub struct Value {
    pub node: Node,
    /// Where in the file its spans start from.
    pub offset: usize,
}

impl<'a> FrontMatter<'a> {
    /// What stands between the two `---` lines at the top.
    pub fn of(text: &'a Text) -> Option<Self> {
        let mut lines = lines(text, text.content.len() - text.body().trim_start().len()..text.content.len());
        let is_rule = |line: &Range<usize>| text.content[line.clone()].trim_end() == "---";
        let first = lines.next().filter(is_rule)?;
        let last = lines.find(is_rule)?;
        Some(Self { end: last.end, ..Self::within(text, first.end..last.start) })
    }

    /// A file of settings.
    pub fn of_whole(text: &'a Text) -> Self {
        Self::within(text, text.start()..text.content.len())
    }

    /// The keys that are indented as far as the first one.
    fn within(text: &'a Text, range: Range<usize>) -> Self {
        let (mut entries, mut indent): (Vec<(&str, Range<usize>)>, _) = (Vec::new(), None);
        for line in lines(text, range.clone()) {
            let content = text.content[line.clone()].trim_start();
            let starts_key = content.starts_with(|c: char| c.is_alphanumeric() || "_\"'".contains(c));
            let depth = line.len() - content.len();
            let key = content.split_once(':').filter(|_| starts_key && depth <= *indent.get_or_insert(depth));
            match (key, entries.last_mut()) {
                (Some((key, _)), _) => {
                    entries.push((key.trim().trim_matches(['"', '\'']), line.start + depth..line.end))
                }
                (None, Some((_, open))) => open.end = line.end,
                (None, None) => {}
            }
        }
        Self { text, entries, end: range.end }
    }

    /// Each key, also one that is repeated, with the keys that are indented below it.
    pub fn mappings(&self) -> impl Iterator<Item = (&'a str, Self)> {
        self.entries.iter().map(|(key, all)| {
            let below = lines(self.text, all.clone()).next().map_or(all.end, |first| first.end);
            (*key, Self::within(self.text, below..all.end))
        })
    }

    /// Each key, also one that is repeated, with its value if that is YAML.
    pub fn values(&self) -> impl Iterator<Item = (&'a str, Option<Value>)> {
        self.entries.iter().map(|(key, lines)| (*key, self.parse(lines)))
    }

    /// Each line's key and value, however it is indented, for text that is no YAML.
    pub fn line_by_line(&self) -> impl Iterator<Item = (&'a str, Option<(String, Range<usize>)>)> {
        let all = self.entries.iter().flat_map(|(_, all)| lines(self.text, all.clone()));
        let entries = all.flat_map(|line| Self::within(self.text, line).entries);
        entries.map(|(key, line)| (key, self.scalar_in(&line)))
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.scalar(key).map(|(text, _)| text)
    }

    /// A value that is not blank, and the bytes that spell it, quotes included.
    pub fn scalar(&self, key: &str) -> Option<(String, Range<usize>)> {
        self.scalar_in(self.lines_of(key)?)
    }

    fn scalar_in(&self, lines: &Range<usize>) -> Option<(String, Range<usize>)> {
        match self.parse(lines) {
            Some(value) => value.scalar(&value.node),
            None => self.rest_of_line(lines),
        }
    }

    /// Without a comment.
    fn rest_of_line(&self, lines: &Range<usize>) -> Option<(String, Range<usize>)> {
        let (before, rest) = self.text.content[lines.clone()].split(['\r', '\n']).next()?.split_once(':')?;
        let start = lines.start + before.len() + 1 + rest.len() - rest.trim_start().len();
        let written = rest.split(" #").next()?.trim();
        let text = written.trim_matches(['"', '\'']);
        (!text.is_empty()).then(|| (text.to_owned(), start..start + written.len()))
    }

    /// The items of a list, or the one value.
    pub fn list(&self, key: &str) -> Vec<Mention> {
        let Some(all) = self.lines_of(key) else { return Vec::new() };
        let mention = |text: &str, at| Mention { text: text.to_owned(), place: self.text.place(at) };
        if let Some(value) = self.parse(all) {
            let items = value.node.one_or_many().iter().filter_map(|item| value.scalar(item));
            return items.map(|(text, span)| mention(&text, span.start)).collect();
        }
        let (inline, _) = self.rest_of_line(all).unwrap_or_default();
        let below = lines(self.text, all.clone()).filter_map(|line| self.text.content[line].trim().strip_prefix("- "));
        let items = inline.split(',').chain(below).map(|item| item.trim_matches(['[', ']', '"', '\'', ' ']));
        items.filter(|item| !item.is_empty()).map(|item| mention(item, all.start)).collect()
    }

    fn lines_of(&self, key: &str) -> Option<&Range<usize>> {
        self.entries.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, lines)| lines)
    }

    fn parse(&self, lines: &Range<usize>) -> Option<Value> {
        let document = Document::parse(Text::new("front matter", &self.text.content[lines.clone()])).ok()?;
        Some(Value { node: document.root.entries()?.first()?.value.clone(), offset: lines.start })
    }
}

impl Value {
    /// The text of one of its nodes, unless that is blank, and where the file spells it.
    pub fn scalar(&self, node: &Node) -> Option<(String, Range<usize>)> {
        let text = node.text().map(str::trim).filter(|text| !text.is_empty())?;
        Some((text.to_owned(), self.offset + node.span.start..self.offset + node.span.end))
    }
}

fn lines(text: &Text, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text.content[range.clone()].split_inclusive(['\n', '\r']).scan(range.start, |at, line| {
        *at += line.len();
        Some(*at - line.len()..*at)
    })
}
