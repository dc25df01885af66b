//! Colour for the terminal. The stream that prints it strips the codes where they are not wanted.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use crate::model::words::printable;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const ACCENT: Style = AnsiColor::Cyan.on_default();
pub const BOLD: Style = Style::new().bold();
pub const DIM: Style = Style::new().dimmed();
pub const PLAIN: Style = Style::new();

/// All text passes through here, so that a title or a path can neither steer the terminal nor start a line.
pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{}{style:#}", printable(&text.to_string()).replace('\n', " "))
}

/// Collects the lines of a report.
#[derive(Default)]
pub struct Page(String);

impl Page {
    pub fn line(&mut self, indent: usize, text: impl AsRef<str>) {
        self.0.extend(std::iter::repeat_n(' ', indent));
        self.0.push_str(text.as_ref().trim_end());
        self.0.push('\n');
    }

    /// An empty line, unless the page is empty or already ends in one.
    pub fn gap(&mut self) {
        if !self.0.is_empty() && !self.0.ends_with("\n\n") {
            self.0.push('\n');
        }
    }

    /// Up to `most` items, and a line that counts the rest.
    pub fn some<T>(&mut self, indent: usize, items: &[T], most: usize, mut show: impl FnMut(&mut Self, &T)) {
        items.iter().take(most).for_each(|item| show(self, item));
        self.count_rest(indent, items.len(), most);
    }

    pub fn count_rest(&mut self, indent: usize, all: usize, shown: usize) {
        if all > shown {
            self.line(indent, paint(DIM, format!("… and {} more (--verbose shows all)", all - shown)));
        }
    }

    pub fn finish(self) -> String {
        self.0
    }
}
