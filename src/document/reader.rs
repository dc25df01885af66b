//! Takes typed values out of a tree, and notes each one that is wrong instead of stopping at it.

use std::ops::Range;

use super::{Entry, Kind, Node, Text};
use crate::model::words::{clip, suggest};
use crate::model::{Mention, Place, Problem, ProblemKind};

pub struct Reader<'a> {
    pub text: &'a Text,
    problems: &'a mut Vec<Problem>,
    kind: ProblemKind,
}

impl<'a> Reader<'a> {
    pub fn new(text: &'a Text, problems: &'a mut Vec<Problem>) -> Self {
        Self { text, problems, kind: ProblemKind::Error }
    }

    /// A reader whose problems are of this kind.
    pub fn with_gravity(&mut self, kind: ProblemKind) -> Reader<'_> {
        Reader { text: self.text, problems: self.problems, kind }
    }

    pub fn report(
        &mut self,
        span: &Range<usize>,
        message: impl Into<String>,
        label: &'static str,
        help: impl Into<String>,
    ) {
        self.problems.push(self.text.error(span.clone(), message, label, help).with_gravity(self.kind));
    }

    pub fn warn(&mut self, span: &Range<usize>, message: impl Into<String>, help: impl Into<String>) {
        self.with_gravity(ProblemKind::Warning).report(span, message, "here", help);
    }

    /// Reports that `name` is not `what`, which reads like "a whole number".
    pub fn expected<T>(&mut self, node: &Node, name: &str, what: &str, example: &str) -> Option<T> {
        let found = match &node.kind {
            Kind::Null => "empty".to_owned(),
            Kind::Scalar(text, _) => format!("`{}`", clip(text, 40)),
            Kind::List(..) => "a list".to_owned(),
            Kind::Map(..) => "a mapping".to_owned(),
        };
        let message = format!("`{name}` must be {what}, but is {found}");
        self.report(&node.span, message, "this value", format!("write it like `{name}: {example}`"));
        None
    }

    pub fn place(&self, node: &Node) -> Place {
        self.text.place(node.span.start)
    }

    pub fn mention(&self, node: &Node, text: &str) -> Mention {
        Mention { text: text.trim().to_owned(), place: self.place(node) }
    }

    /// The non-blank scalars under a key. Anything else there is passed over.
    pub fn mentions_at(&self, parent: &Node, key: &str) -> Vec<Mention> {
        let scalars = parent.list_at(key).iter().filter_map(|node| Some(self.mention(node, node.text()?)));
        scalars.filter(|mention| !mention.text.is_empty()).collect()
    }

    pub fn entries<'n>(&mut self, node: &'n Node, name: &str, example: &str) -> Option<&'n [Entry]> {
        node.entries().or_else(|| self.expected(node, name, "a mapping", example))
    }

    pub fn text<'n>(&mut self, parent: &'n Node, key: &str, example: &str) -> Option<&'n str> {
        let node = parent.get(key)?;
        node.text().map(str::trim).or_else(|| self.expected(node, key, "text", example))
    }

    pub fn flag(&mut self, parent: &Node, key: &str) -> Option<bool> {
        let node = parent.get(key)?;
        node.flag().or_else(|| self.expected(node, key, "true or false", "true"))
    }

    pub fn number(&mut self, parent: &Node, key: &str, range: std::ops::RangeInclusive<u32>) -> Option<u32> {
        let node = parent.get(key)?;
        node.whole_number().filter(|number| range.contains(number)).or_else(|| {
            let what = format!("a whole number from {} to {}", range.start(), range.end());
            self.expected(node, key, &what, &range.end().min(&10).to_string())
        })
    }

    /// Reports each key that is not known, with the nearest that is.
    pub fn only_keys(&mut self, node: &Node, known: &[&str]) {
        for entry in node.entries().unwrap_or_default() {
            let Some(name) = known.iter().find(|name| name.eq_ignore_ascii_case(&entry.key)) else {
                let message = format!("unknown key `{}`", clip(&entry.key, 60));
                self.report(&entry.key_span, message, "not known here", suggest(&entry.key, known));
                continue;
            };
            if node.entry(name).is_some_and(|read| read.key != entry.key) {
                self.report(
                    &entry.key_span,
                    format!("duplicate key `{name}`"),
                    "in another letter case",
                    "keep one of the two",
                );
            }
        }
    }
}
