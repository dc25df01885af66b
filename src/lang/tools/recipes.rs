//! What the targets of make and just lead to.

use std::collections::BTreeSet;
use std::path::Path;

use crate::lang::shell::mentions;

pub const MAKEFILES: [&str; 3] = ["GNUmakefile", "makefile", "Makefile"];
pub const JUSTFILES: [&str; 3] = ["justfile", "Justfile", ".justfile"];

/// A Makefile or a justfile, read only as far as names and their text.
pub struct Recipes(Vec<(String, String)>);

impl Recipes {
    pub fn read(folder: &Path, names: &[&str]) -> Option<Self> {
        let bytes = (names.iter()).find_map(|name| std::fs::read(folder.join(name)).ok())?;
        Some(Self::parse(&String::from_utf8_lossy(&bytes)))
    }

    pub fn parse(text: &str) -> Self {
        let mut recipes: Vec<(String, String)> = Vec::new();
        for line in text.lines().filter(|l| !l.trim_start().starts_with('#')) {
            if line.starts_with([' ', '\t']) {
                if let Some((_, body)) = recipes.last_mut() {
                    body.push_str(line);
                    body.push('\n');
                }
            } else if let Some(at) = line.find([':', '=']) {
                let (head, rest) = line.split_at(at);
                let head = head.trim_matches(['@', '?', '+', '\u{feff}']);
                recipes.push((head.to_owned(), format!("{rest}\n")));
            }
        }
        Self(recipes)
    }

    /// Whether `name` is a target that takes no argument, as opposed to a variable.
    pub fn has_target(&self, name: &str) -> bool {
        let is_variable = |body: &str| body.starts_with('=') || body.starts_with(":=");
        (self.0.iter()).any(|(head, body)| head.trim() == name && !is_variable(body))
    }

    /// The text of a target or a variable, from the `:` or `=` on.
    pub fn body(&self, name: &str) -> Option<&str> {
        let recipe = self.0.iter().find(|(head, _)| head.split_whitespace().any(|word| word == name));
        recipe.map(|(_, body)| body.as_str())
    }

    /// The text of the targets and variables that `start` leads to, and with `first` the first target too.
    pub fn called<'a>(&'a self, start: impl Iterator<Item = &'a str>, first: bool) -> String {
        let targets = self.0.iter().map(|(head, _)| head.trim()).filter(|head| !head.starts_with('.'));
        let reached = self.reach(start.chain(targets.filter(|head| first && self.has_target(head)).take(1)));
        let called = self.0.iter().filter(|(head, _)| mentions(head).any(|word| reached.contains(word)));
        called.map(|(head, body)| format!("{head}{body}")).collect()
    }

    /// Every word in the targets and variables that `start` leads to.
    pub fn reach<'a>(&'a self, start: impl Iterator<Item = &'a str>) -> BTreeSet<&'a str> {
        let mut seen = BTreeSet::new();
        let mut queue: Vec<&str> = start.collect();
        let mut unread: Vec<&(String, String)> = self.0.iter().collect();
        while let Some(word) = queue.pop() {
            if seen.insert(word) {
                let named = unread.extract_if(.., |(head, _)| mentions(head).any(|w| w == word));
                queue.extend(named.flat_map(|(_, body)| mentions(body)));
            }
        }
        seen
    }
}
