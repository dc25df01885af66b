//! Finds the fewest changes of text that turn a document into a wanted value.

use std::collections::HashSet;
use std::ops::Range;

use serde_json::{Map, Value};

use super::comments;
use super::render::{Manner, column, dash_column, indentation, key_column, quoted};
use crate::document::{Document, Entry, Kind, Layout, Node, Style, Text};

struct Splicer<'a> {
    text: &'a Text,
    manner: Manner,
    nesting: &'a [&'a str],
    splices: Vec<(Range<usize>, String)>,
}

/// The caller proves the result by parsing it.
pub fn apply(document: &Document, nesting: &[&str], wanted: &Value) -> String {
    let text = &document.text;
    let mut splicer = Splicer { text, manner: Manner::of(document), nesting, splices: Vec::new() };
    if !splicer.patch(&document.root, wanted) {
        splicer.replace_root(document, wanted);
    }
    splicer.splices.sort_by_key(|(range, _)| (range.start, range.end));
    let (mut out, mut copied) = (String::with_capacity(text.content.len()), 0);
    for (range, new) in &splicer.splices {
        out.push_str(text.content.get(copied..range.start).unwrap_or_default());
        out.push_str(new);
        copied = copied.max(range.end);
    }
    out + text.content.get(copied..).unwrap_or_default()
}

impl Splicer<'_> {
    fn insert(&mut self, at: usize, new: String) {
        self.splices.push((at..at, new));
    }

    /// Returns false, having changed nothing, when the value must be written afresh.
    fn patch(&mut self, node: &Node, wanted: &Value) -> bool {
        match (&node.kind, wanted) {
            _ if node.alias => node.holds(wanted),
            (Kind::Map(entries, layout), Value::Object(map)) => self.patch_map(node, entries, *layout, map),
            (Kind::List(items, layout), Value::Array(values)) => self.patch_list(node, items, *layout, values),
            _ if node.holds(wanted) => true,
            (Kind::Scalar(old, Style::DoubleQuoted), Value::String(new)) if new.ends_with(&**old) => {
                // A prefix, so that the old text keeps its escapes.
                let prefix = quoted(&new[..new.len() - old.len()]);
                self.insert(node.span.start + 1, prefix[1..prefix.len() - 1].to_owned());
                true
            }
            (_, Value::Object(_) | Value::Array(_)) | (Kind::Scalar(_, Style::Block), _) => false,
            (Kind::Scalar(_, style), _) => {
                self.splices.push((node.span.clone(), self.manner.scalar(wanted, *style)));
                true
            }
            _ => false,
        }
    }

    fn patch_map(&mut self, node: &Node, entries: &[Entry], layout: Layout, wanted: &Map<String, Value>) -> bool {
        let own: Vec<&Entry> = entries.iter().filter(|entry| !entry.merged).collect();
        let kept: Vec<&Entry> = own.iter().copied().filter(|entry| wanted.contains_key(&*entry.key)).collect();
        let Some(last_kept) = kept.last() else { return node.holds(&Value::Object(wanted.clone())) };
        let indent = self.flow_indent(node, own[0].key_span.start);
        for (index, entry) in own.iter().enumerate() {
            match wanted.get(&*entry.key) {
                Some(value) => self.patch_entry(entry, layout, indent.as_deref(), value),
                None if layout == Layout::Block => self.remove_block_entry(entry),
                // With the comma after it while no entry before it stays, and else with the one before it.
                None if entry.key_span.start < kept[0].key_span.start => {
                    self.remove(entry, entry.key_span.start..own[index + 1].key_span.start);
                }
                None => self.remove(entry, self.end_of(&own[index - 1].value)..self.end_of(&entry.value)),
            }
        }
        let added = additions(entries, wanted);
        if added.is_empty() {
            return true;
        }
        if layout == Layout::Flow {
            let separator = self.separator(indent.as_deref());
            let spell = |(key, value): &(&str, &Value)| {
                format!("{separator}{}", self.manner.flow_entry(key, value, indent.as_deref()))
            };
            let last = kept.iter().rfind(|entry| !entry.value.span.is_empty()).unwrap_or(last_kept);
            self.insert(last.value.span.end, added.iter().map(spell).collect());
        } else {
            let column = key_column(self.text, node);
            let after = kept.iter().rfind(|entry| self.can_be_followed(&entry.value)).unwrap_or(last_kept);
            let lines: Vec<_> = added.iter().map(|(key, value)| self.manner.block_entry(key, value, column)).collect();
            self.insert_lines(after.value.span.end, column, &lines);
        }
        true
    }

    fn patch_entry(&mut self, entry: &Entry, layout: Layout, indent: Option<&str>, wanted: &Value) {
        let old = &entry.value;
        let is_nested = self.nesting.contains(&&*entry.key) && self.nest(entry, layout, indent, wanted);
        if is_nested || self.patch(old, wanted) {
            return;
        }
        let end = if layout == Layout::Flow { self.end_of(old) } else { self.end_of_block(entry) };
        if !old.span.is_empty() {
            self.keep_comments(entry, if layout == Layout::Flow { old.span.clone() } else { entry.key_span.end..end });
        }
        let after_key = entry.key_span.end;
        if layout == Layout::Flow && !old.span.is_empty() {
            return self.splices.push((old.span.clone(), self.manner.flow(wanted, indent)));
        }
        let new = match layout {
            Layout::Flow => format!(" {}", self.manner.flow(wanted, indent)),
            Layout::Block => self.manner.block_value(wanted, column(self.text, entry.key_span.start)),
        };
        if old.span.is_empty() && new.starts_with(self.manner.newline) {
            // After any comment that follows the colon.
            let line = self.text.line(after_key);
            return self.insert(line.start + self.text.content[line].trim_end().len(), new);
        }
        self.splices.push((after_key..end, format!(":{new}")));
    }

    /// Where a value ends. One that was left out ends after its colon.
    fn end_of(&self, node: &Node) -> usize {
        let rest = self.text.content.get(node.span.end..).unwrap_or_default();
        let after_colon = rest.trim_start_matches(' ').strip_prefix(':');
        after_colon.map_or(node.span.end, |after| self.text.content.len() - after.len())
    }

    /// Where an entry of a block mapping ends: past any last items of a list that are only a dash, and so have no span.
    fn end_of_block(&self, entry: &Entry) -> usize {
        let (mut end, key_column) = (self.end_of(&entry.value), column(self.text, entry.key_span.start));
        let mut start = self.text.line(end).end;
        for line in self.text.content[start..].split_inclusive('\n') {
            match line.split('#').next().unwrap_or_default().trim() {
                "" => {}
                "-" if line.find('-') >= Some(key_column) => end = start + line.trim_end().len(),
                _ => break,
            }
            start += line.len();
        }
        end
    }

    fn remove_block_entry(&mut self, entry: &Entry) {
        let (start, end) = (entry.key_span.start, self.end_of_block(entry));
        let starts_line = indentation(self.text, start).len() == column(self.text, start);
        if starts_line {
            self.remove(entry, self.text.line(start).start..self.text.line(end).end);
        } else {
            self.patch_entry(entry, Layout::Block, None, &Value::Null);
        }
    }

    fn remove(&mut self, entry: &Entry, range: Range<usize>) {
        self.keep_comments(entry, range.clone());
        self.splices.push((range, String::new()));
    }

    /// Puts the comments in a part of the entry that is to go on lines of their own, above the entry or that part.
    fn keep_comments(&mut self, entry: &Entry, going: Range<usize>) {
        let anchor = entry.key_span.start.min(going.start);
        let (indent, newline) = (indentation(self.text, anchor), self.manner.newline);
        let comments = comments::within(self.text, entry, going);
        let lines: String = comments.iter().map(|comment| format!("{indent}{comment}{newline}")).collect();
        if !lines.is_empty() {
            self.insert(self.text.line(anchor).start.max(self.text.start()), lines);
        }
    }

    /// Writes the wanted mapping around the old value, if that is its last entry. The old text is only indented,
    /// so it keeps its comments and spellings.
    fn nest(&mut self, entry: &Entry, layout: Layout, indent: Option<&str>, wanted: &Value) -> bool {
        let old = &entry.value;
        let Some(map) = wanted.as_object().filter(|map| map.len() > 1 && !old.is_null()) else { return false };
        let Some((key, _)) = map.iter().next_back().filter(|(_, last)| old.holds(last)) else { return false };
        let others = map.iter().take(map.len() - 1);
        let (key, newline) = (self.manner.scalar(&key.as_str().into(), Style::Plain), self.manner.newline);
        if layout == Layout::Block {
            let inner = column(self.text, entry.key_span.start) + self.manner.step.len();
            let lines = others.map(|(key, value)| self.manner.block_entry(key, value, inner)).chain([key]);
            let lines: String = lines.map(|line| format!("{newline}{:inner$}{line}", "")).collect();
            // The old colon now follows the inner key.
            self.insert(entry.key_span.end, format!(":{lines}"));
            self.indent_lines(entry.key_span.end..self.end_of_block(entry));
            return true;
        }
        let inner = indent.map(|indent| format!("{indent}{}", self.manner.step));
        let line_break = |indent: Option<&str>| indent.map(|indent| format!("{newline}{indent}")).unwrap_or_default();
        let entries = others.map(|(key, value)| self.manner.flow_entry(key, value, inner.as_deref())).chain([key]);
        let entries = entries.collect::<Vec<_>>().join(&self.separator(inner.as_deref()));
        self.insert(old.span.start, format!("{{{}{entries}: ", line_break(inner.as_deref())));
        self.indent_lines(old.span.clone());
        self.insert(old.span.end, format!("{}}}", line_break(indent)));
        true
    }

    /// Moves each line that starts within `range` one step to the right, unless it is empty.
    fn indent_lines(&mut self, range: Range<usize>) {
        let content = &self.text.content;
        let text = content.get(range.clone()).unwrap_or_default();
        for start in text.match_indices('\n').map(|(at, _)| range.start + at + 1) {
            if start < range.end && !content[start..].starts_with(['\r', '\n']) {
                self.insert(start, self.manner.step.clone());
            }
        }
    }

    fn patch_list(&mut self, node: &Node, items: &[Node], layout: Layout, wanted: &[Value]) -> bool {
        let (Some(first), Some(extra)) = (items.first(), wanted.len().checked_sub(items.len())) else {
            return items.is_empty() && wanted.is_empty();
        };
        let indent = self.flow_indent(node, first.span.start);
        let separator = self.separator(indent.as_deref());
        let holds = |values: &[Value]| items.iter().zip(values).all(|(item, value)| item.holds(value));
        if extra > 0 && layout == Layout::Flow && !holds(wanted) && holds(&wanted[extra..]) {
            let spell = |value| format!("{}{separator}", self.manner.flow(value, indent.as_deref()));
            self.insert(first.span.start, wanted[..extra].iter().map(spell).collect());
            return true;
        }
        for (item, value) in items.iter().zip(wanted) {
            if !self.patch(item, value) {
                self.splices.push((item.span.clone(), self.manner.flow(value, None)));
            }
        }
        let (added, end) = (&wanted[items.len()..], items[items.len() - 1].span.end);
        if layout == Layout::Flow && extra > 0 {
            let spell = |value| format!("{separator}{}", self.manner.flow(value, indent.as_deref()));
            self.insert(end, added.iter().map(spell).collect());
        } else if extra > 0 {
            let column = dash_column(self.text, first);
            let lines: Vec<_> = added.iter().map(|value| self.manner.block_item(value, column)).collect();
            self.insert_lines(end, column, &lines);
        }
        true
    }

    fn replace_root(&mut self, document: &Document, wanted: &Value) {
        let (root, content) = (&document.root, &self.text.content);
        match wanted.as_object().filter(|_| !document.is_json()) {
            Some(map) => {
                let lines: Vec<_> = map.iter().map(|(key, value)| self.manner.block_entry(key, value, 0)).collect();
                let lines = lines.join(self.manner.newline);
                if !root.span.is_empty() {
                    return self.splices.push((root.span.clone(), lines));
                }
                let open_line = !self.text.body().is_empty() && !content.ends_with('\n');
                let before = if open_line { self.manner.newline } else { "" };
                self.insert(content.len(), format!("{before}{lines}{}", self.manner.newline));
            }
            None if root.span.is_empty() => {
                self.insert(content.len(), self.manner.flow(wanted, Some("")) + self.manner.newline);
            }
            None => self.splices.push((root.span.clone(), self.manner.flow(wanted, Some("")))),
        }
    }

    /// Adds whole lines below the line that holds `offset`.
    fn insert_lines(&mut self, offset: usize, column: usize, lines: &[String]) {
        let (line, newline) = (self.text.line(offset), self.manner.newline);
        let (before, after) =
            if self.text.content[line.clone()].ends_with('\n') { ("", newline) } else { (newline, "") };
        self.insert(line.end, lines.iter().map(|text| format!("{before}{:column$}{text}{after}", "")).collect());
    }

    /// False where a new line would change what is above it: after a block scalar, which may own
    /// the blank lines below it, after a value that was left out, and on a last line without an end.
    fn can_be_followed(&self, node: &Node) -> bool {
        match &node.kind {
            Kind::Scalar(_, Style::Block) if !node.alias => false,
            Kind::List(items, Layout::Block) if !node.alias => {
                items.last().is_some_and(|last| !last.span.is_empty() && self.can_be_followed(last))
            }
            Kind::Map(entries, Layout::Block) if !node.alias => {
                entries.iter().rfind(|entry| !entry.merged).is_none_or(|last| self.can_be_followed(&last.value))
            }
            _ => self.text.content[self.text.line(node.span.end)].ends_with('\n'),
        }
    }

    /// The indentation of a collection's items, when they stand on lines of their own.
    fn flow_indent(&self, node: &Node, first: usize) -> Option<String> {
        let below = self.text.line_number(first) > self.text.line_number(node.span.start);
        below.then(|| indentation(self.text, first).to_owned())
    }

    fn separator(&self, indent: Option<&str>) -> String {
        indent.map_or(", ".to_owned(), |indent| format!(",{}{indent}", self.manner.newline))
    }
}

/// The keys that a mapping must spell itself: new ones, and those that it inherits with another value.
fn additions<'a>(entries: &'a [Entry], wanted: &'a Map<String, Value>) -> Vec<(&'a str, &'a Value)> {
    let known: HashSet<&str> = entries.iter().map(|entry| &*entry.key).collect();
    let inherited = entries.iter().filter(|entry| entry.merged);
    let overridden = inherited.filter_map(|entry| {
        let value = wanted.get(&*entry.key).unwrap_or(&Value::Null);
        (!entry.value.holds(value)).then_some((&*entry.key, value))
    });
    let new = wanted.iter().map(|(key, value)| (key.as_str(), value)).filter(|(key, _)| !known.contains(key));
    overridden.chain(new).collect()
}
