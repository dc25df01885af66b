//! A Markdown file as lines that know what they are part of.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Parser, Tag, TagEnd};

use crate::document::Text;

pub struct Line<'a> {
    pub at: usize,
    /// As it is written, since rendering would make emphasis of `__init__.py`. It has no bullet or `#`.
    pub text: &'a str,
    /// How many list items it lies in.
    pub depth: usize,
    pub role: Role,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Heading(usize),
    /// The first line of a list item, with its number in a numbered list.
    Item(Option<u32>),
    Prose,
    /// A comment, or a fenced sample of Markdown.
    Quoted,
    /// Any other fenced code.
    Code,
    /// Code or HTML that may not be meant as such: indented too far, or in a fence that is never closed.
    Swallowed,
}

#[derive(Default)]
struct Outliner<'a> {
    content: &'a str,
    lines: Vec<Line<'a>>,
    open: Option<Range<usize>>,
    /// For each open list, the number of its latest item.
    lists: Vec<u32>,
    /// The role of the next line, if it is not prose.
    role: Option<Role>,
    verbatim: Option<Role>,
}

pub fn lines(text: &Text) -> Vec<Line<'_>> {
    lines_from(text, text.start())
}

/// Without what stands before `start`, such as front matter.
pub fn lines_from(text: &Text, start: usize) -> Vec<Line<'_>> {
    let mut outliner = Outliner { content: &text.content, ..Outliner::default() };
    for (event, range) in Parser::new(&text.content[start..]).into_offset_iter() {
        outliner.take(&event, range.start + start..range.end + start);
    }
    outliner.lines
}

impl Line<'_> {
    pub fn is_verbatim(&self) -> bool {
        matches!(self.role, Role::Quoted | Role::Code | Role::Swallowed)
    }
}

impl Outliner<'_> {
    fn take(&mut self, event: &Event, range: Range<usize>) {
        match event {
            Event::Start(Tag::Emphasis | Tag::Strong | Tag::Link { .. } | Tag::Image { .. }) => {
                self.extend(range.start..range.start);
            }
            Event::Text(_) | Event::Html(_) if self.verbatim.is_some() => self.push_verbatim(range),
            Event::End(TagEnd::Emphasis | TagEnd::Strong | TagEnd::Link | TagEnd::Image) => {
                self.extend(range.end..range.end);
            }
            Event::Text(_) | Event::Code(_) | Event::InlineHtml(_) => self.extend(range),
            _ => {
                self.end_line();
                self.enter_or_leave(event, &self.content[range]);
            }
        }
    }

    fn enter_or_leave(&mut self, event: &Event, source: &str) {
        match event {
            Event::Start(Tag::List(_)) => self.lists.push(0),
            Event::End(TagEnd::List(_)) => drop(self.lists.pop()),
            Event::Start(Tag::Item) => self.role = Some(Role::Item(self.number(source))),
            Event::End(TagEnd::Item | TagEnd::Heading(_)) => self.role = None,
            Event::Start(Tag::Heading { level, .. }) if self.lists.is_empty() => {
                self.role = Some(Role::Heading(*level as usize));
            }
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(language))) if is_closed(source) => {
                let is_sample = ["md", "markdown"].contains(&language.trim());
                self.verbatim = Some(if is_sample { Role::Quoted } else { Role::Code });
            }
            Event::Start(Tag::HtmlBlock) if source.trim_start().starts_with("<!--") && source.contains("-->") => {
                self.verbatim = Some(Role::Quoted);
            }
            Event::Start(Tag::CodeBlock(_) | Tag::HtmlBlock) => self.verbatim = Some(Role::Swallowed),
            Event::End(TagEnd::CodeBlock | TagEnd::HtmlBlock) => self.verbatim = None,
            _ => {}
        }
    }

    /// The number as written, unless the list repeats one number and leaves the counting to Markdown.
    fn number(&mut self, item: &str) -> Option<u32> {
        let written: u32 = item.trim_start().split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()?;
        let latest = self.lists.last_mut()?;
        *latest = written.max(latest.saturating_add(1));
        Some(*latest)
    }

    fn extend(&mut self, range: Range<usize>) {
        let open = self.open.get_or_insert(range.clone());
        open.end = open.end.max(range.end);
    }

    fn end_line(&mut self) {
        if let Some(range) = self.open.take() {
            let role = self.role.take().unwrap_or(Role::Prose);
            self.lines.push(Line { at: range.start, text: &self.content[range], depth: self.lists.len(), role });
        }
    }

    fn push_verbatim(&mut self, range: Range<usize>) {
        let (mut at, role) = (range.start, self.verbatim.unwrap_or(Role::Quoted));
        for line in self.content[range].split_inclusive('\n') {
            if !line.trim().is_empty() {
                self.lines.push(Line { at, text: line.trim(), depth: self.lists.len(), role });
            }
            at += line.len();
        }
    }
}

/// A fence that holds the start of another like it was left open, and only the end of that one closed it.
fn is_closed(fenced: &str) -> bool {
    let fenced = fenced.trim();
    let marker = &fenced[..fenced.len() - fenced.trim_start_matches(['`', '~']).len()];
    let opens_another = |line: &str| {
        line.trim_start().strip_prefix(marker).is_some_and(|language| language.starts_with(char::is_alphabetic))
    };
    let has_end = fenced.contains('\n') && (fenced.ends_with("```") || fenced.ends_with("~~~"));
    has_end && !fenced.lines().skip(1).any(opens_another)
}

/// The text without its comments and what is struck out.
pub fn standing(text: &str) -> String {
    without(&without(text, "<!--", "-->"), "~~", "~~")
}

pub fn without(mut text: &str, open: &str, close: &str) -> String {
    let mut kept = String::with_capacity(text.len());
    while let Some((before, after)) =
        text.split_once(open).and_then(|(before, rest)| Some((before, rest.split_once(close)?.1)))
    {
        kept.push_str(before);
        text = after;
    }
    kept + text
}
