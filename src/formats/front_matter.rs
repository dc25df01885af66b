//! Flat YAML, read key by key. The tools that write it accept values that YAML does not, such as `assignee: @me`.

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

impl<'a> FrontMatter<'a> {
    /// What stands between the two `---` lines at the top.
    pub fn of(text: &'a Text) -> Option<Self> {
        let first = text.line(text.content.len() - text.body().trim_start().len());
        let is_rule = |line: &Range<usize>| text.content[line.clone()].trim_end() == "---";
        let last = lines(text, first.end..text.content.len()).find(is_rule).filter(|_| is_rule(&first))?;
        Some(Self { end: last.end, ..Self::within(text, first.end..last.start) })
    }

    /// A file of settings.
    pub fn of_whole(text: &'a Text) -> Self {
        Self::within(text, text.start()..text.content.len())
    }

    fn within(text: &'a Text, range: Range<usize>) -> Self {
        let mut entries: Vec<(&str, Range<usize>)> = Vec::new();
        for line in lines(text, range.clone()) {
            let content = &text.content[line.clone()];
            let starts_key = content.starts_with(|c: char| c.is_alphanumeric() || "_\"'".contains(c));
            match (content.split_once(':').filter(|_| starts_key), entries.last_mut()) {
                (Some((key, _)), _) => entries.push((key.trim().trim_matches(['"', '\'']), line)),
                (None, Some((_, open))) => open.end = line.end,
                (None, None) => {}
            }
        }
        Self { text, entries, end: range.end }
    }

    pub fn text(&self, key: &str) -> Option<String> {
        self.scalar(key).map(|(text, _)| text)
    }

    /// A value that is not blank, and the bytes that spell it, quotes included.
    pub fn scalar(&self, key: &str) -> Option<(String, Range<usize>)> {
        let lines = self.lines_of(key)?;
        let (text, span) = match self.parse(lines) {
            Some(node) => (node.text()?.trim().to_owned(), lines.start + node.span.start..lines.start + node.span.end),
            None => {
                let (before, value) = self.text.content[lines.clone()].lines().next()?.split_once(':')?;
                let start = lines.start + before.len() + 1 + value.len() - value.trim_start().len();
                (value.trim().to_owned(), start..start + value.trim().len())
            }
        };
        (!text.is_empty()).then_some((text, span))
    }

    /// The items of a list, or the one value.
    pub fn list(&self, key: &str) -> Vec<Mention> {
        let Some((lines, node)) = self.lines_of(key).and_then(|lines| Some((lines, self.parse(lines)?))) else {
            return Vec::new();
        };
        let mention = |item: &Node| {
            Some(Mention {
                text: item.text()?.trim().to_owned(),
                place: self.text.place(lines.start + item.span.start),
            })
        };
        node.one_or_many().iter().filter_map(mention).filter(|mention| !mention.text.is_empty()).collect()
    }

    fn lines_of(&self, key: &str) -> Option<&Range<usize>> {
        self.entries.iter().find(|(known, _)| known.eq_ignore_ascii_case(key)).map(|(_, lines)| lines)
    }

    fn parse(&self, lines: &Range<usize>) -> Option<Node> {
        let document = Document::parse(Text::new("front matter", &self.text.content[lines.clone()])).ok()?;
        Some(document.root.entries()?.first()?.value.clone())
    }
}

fn lines(text: &Text, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    text.content[range.clone()].split_inclusive('\n').scan(range.start, |at, line| {
        *at += line.len();
        Some(*at - line.len()..*at)
    })
}
