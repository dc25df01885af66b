//! Whether a task's words say that it makes a file, or only mention one.

use super::Task;

const VERBS: &str = "add implement create write build introduce define extend scaffold";

/// Shortly before a path, these make it an example, or something that the program writes.
const HEDGES: &str = "e.g eg like such example examples or temp temporary tmp scratch generated generates sample \
                      optional optionally";
const HEDGE_REACH: usize = 3;

/// Right after a path, these leave the choice open.
const RESERVATIONS: &str = "or if optional";

impl Task {
    /// True for "Add the tax in src/tax.py", and false for "Add an export, e.g. to out.py".
    /// A path that no sentence holds comes from a field of its own, which is a promise too.
    pub fn promises(&self, path: &str) -> bool {
        let name = path.rsplit('/').next().unwrap_or(path);
        let texts = [&self.title, &self.description].into_iter().chain(&self.criteria);
        let mut lines = texts.flat_map(|text| text.lines()).filter(|line| line.contains(name)).peekable();
        // Lists give a task's place by a path in its title, whatever the verb and the language.
        let is_place = |line: &str| line == self.title && path.contains('/');
        lines.peek().is_none() || lines.any(|line| (is_place(line) || has_verb(line)) && is_unhedged(line, name))
    }
}

fn is_among(list: &str, written: &str) -> bool {
    let word = written.trim_matches(|c: char| !c.is_alphanumeric());
    list.split(' ').any(|known| known.eq_ignore_ascii_case(word))
}

fn has_verb(line: &str) -> bool {
    let mut words = line.split_whitespace().filter(|word| word.contains(char::is_alphabetic) && !word.ends_with(']'));
    words.next().is_some_and(|word| is_among(VERBS, word))
}

fn is_unhedged(line: &str, name: &str) -> bool {
    let words: Vec<&str> = line.split_whitespace().collect();
    (0..words.len()).filter(|at| words[*at].contains(name)).any(|at| {
        !words[at.saturating_sub(HEDGE_REACH)..at].iter().any(|word| is_among(HEDGES, word))
            && !words.get(at + 1).is_some_and(|word| is_among(RESERVATIONS, word))
    })
}
