//! Small pieces of wording that many messages share.

use std::fmt;
use std::sync::OnceLock;

/// The words that started this program, for a message that says what to run next.
pub static PROGRAM: ProgramName = ProgramName(OnceLock::new());

pub struct ProgramName(OnceLock<&'static str>);

impl ProgramName {
    pub fn set(&self, name: &'static str) {
        self.0.get_or_init(|| name);
    }

    pub fn get(&self) -> &'static str {
        self.0.get().unwrap_or(&"autospec verify")
    }
}

impl fmt::Display for ProgramName {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.get())
    }
}

/// `1 task`, `2 tasks`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// The candidate that `word` is most likely a slip for.
pub fn nearest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = clip(word, 100).to_lowercase();
    let likeness = |other: &str| {
        let other = clip(other, 100).to_lowercase();
        strsim::jaro_winkler(&word, &other) + strsim::normalized_damerau_levenshtein(&word, &other)
    };
    let scored = candidates.into_iter().map(|other| (likeness(other), other));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(score, _)| *score >= 1.2).map(|(_, word)| word)
}

/// Suggests the nearest of a few known words, or else lists them.
pub fn suggest(word: &str, known: &[&str]) -> String {
    match nearest(word, known.iter().copied()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("use one of: {}", known.join(", ")),
    }
}

/// Lower case without spaces, hyphens or underscores, so that `In Progress` equals `in_progress`.
pub fn fold(word: &str) -> String {
    let kept = word.chars().filter(|c| !matches!(c, ' ' | '-' | '_'));
    kept.flat_map(char::to_lowercase).collect()
}

/// The first line, cut to `limit` characters.
pub fn clip(text: &str, limit: usize) -> String {
    let line = text.trim().lines().next().unwrap_or_default();
    match line.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &line[..end]),
        None => line.to_owned(),
    }
}

/// One word of a shell line, whatever it contains.
pub fn shell_word(text: &str) -> String {
    if !text.is_empty() && text.chars().all(is_plain_in_shell) {
        return text.to_owned();
    }
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub fn is_plain_in_shell(c: char) -> bool {
    c.is_ascii_alphanumeric() || "_-./:=@%+,".contains(c)
}

/// `40ms`, `1.5s`, `2m 05s`.
pub fn duration(millis: u64) -> String {
    match millis {
        0..1_000 => format!("{millis}ms"),
        1_000..60_000 => format!("{}s", (millis / 100) as f64 / 10.0),
        _ => format!("{}m {:02}s", millis / 60_000, millis / 1_000 % 60),
    }
}

/// Text on one line that Markdown shows as it is, in a table too.
pub fn markdown_text(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    let characters: Vec<char> = text.trim().chars().collect();
    for (at, c) in characters.iter().enumerate() {
        let word_at = |at: usize| characters.get(at).is_some_and(|c| c.is_alphanumeric());
        match c {
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '&' => out.push_str("&amp;"),
            '_' if word_at(at.wrapping_sub(1)) && word_at(at + 1) => out.push('_'),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => out.extend(['\\', *c]),
            _ if c.is_control() => out.push(' '),
            _ => out.push(*c),
        }
    }
    out
}

/// Without the characters that steer a terminal or that XML forbids. Tabs and line feeds stay.
pub fn printable(text: &str) -> std::borrow::Cow<'_, str> {
    let harmful = |c: char| (c.is_control() && c != '\n' && c != '\t') || matches!(c, '\u{fffe}' | '\u{ffff}');
    if text.contains(harmful) { text.replace(harmful, "\u{fffd}").into() } else { text.into() }
}

/// The last lines of some output, within a number of bytes too.
pub fn last_lines(text: &str, lines: usize, bytes: usize) -> &str {
    let text = text.trim_end();
    let by_lines = text.rmatch_indices('\n').nth(lines.saturating_sub(1)).map_or(0, |(at, _)| at + 1);
    &text[by_lines.max(text.ceil_char_boundary(text.len().saturating_sub(bytes)))..]
}

/// A sort key that puts `task-2` before `task-10`.
pub fn natural_order(text: &str) -> Vec<u64> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
