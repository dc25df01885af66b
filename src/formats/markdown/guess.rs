//! Which words of a task look like paths.

use crate::formats::file_name;
use crate::lang::file_names::{EXTENSIONS, WHOLE_NAMES, could_name_a_library, is_library};

/// What stands before a method or field, as in `res.json`.
const RECEIVERS: &str = "ctx e event obj r req request res resp response self this window";
const DOMAINS: &str = "ai app co com dev io net org";

#[derive(Debug, PartialEq, Eq)]
pub struct Guess {
    pub text: String,
    /// It is a path even if there is no such file. Any other counts only when it names one.
    pub sure: bool,
}

impl Guess {
    /// Whether it is worth listing the project's files for.
    pub fn may_be_anywhere(&self) -> bool {
        self.sure || (!self.text.starts_with(['/', '.']) && is_listed(EXTENSIONS, extension(&self.text)))
    }
}

pub fn guesses(line: &str) -> Vec<Guess> {
    let (mut found, spans) = (Vec::new(), line.matches('`').count());
    for (at, part) in line.split('`').enumerate() {
        let is_code = at % 2 == 1;
        if is_code && part.trim().contains(' ') && !part.contains(", ") {
            // A command, or a path with spaces in it.
            found.extend(part.contains('/').then(|| Guess { text: part.trim().to_owned(), sure: false }));
            continue;
        }
        // In "found/`missing`" the slash ends no folder.
        let part = part.strip_suffix('/').filter(|_| !is_code && at < spans).unwrap_or(part);
        let part = part.replace("](", "] (").replace("\\_", "_").replace("\\*", "*").replace("\\[", "[");
        found.extend(words(&part, is_code).into_iter().filter_map(|word| guess(trim(word), is_code)));
    }
    found
}

fn words(text: &str, is_code: bool) -> Vec<&str> {
    let mut in_braces = false;
    let separates = |c: char| {
        in_braces = (in_braces || c == '{') && c != '}' && c != ' ';
        // Chinese and Japanese put no space around a path.
        let is_other_script = !c.is_ascii() && (!c.is_alphanumeric() || (!is_code && c >= '\u{2e80}'));
        c.is_whitespace() || is_other_script || c == ';' || c == '|' || (c == ',' && !in_braces)
    };
    text.split(separates).filter(|word| word.len() <= 1024).collect()
}

/// Without the punctuation and emphasis around it, and without a line number or member after it.
fn trim(word: &str) -> &str {
    let mut word = word;
    loop {
        let before = word.len();
        word = word.trim_start_matches(['"', '\'', ':']).trim_end_matches(['"', '\'', '.', ':', '!', '?', ')']);
        word = word.strip_suffix("'s").unwrap_or(word);
        word = word.strip_prefix('(').filter(|rest| !rest.contains(")/")).unwrap_or(word);
        word = word.strip_prefix('[').filter(|rest| rest.ends_with(']') || !rest.contains(']')).unwrap_or(word);
        word = word.strip_suffix(']').filter(|rest| !rest.contains('[')).unwrap_or(word);
        if let Some(mark) = word.chars().next_back().filter(|c| matches!(c, '*' | '_')) {
            let inside = word.trim_end_matches(mark);
            let opening = &word[inside.len()..];
            word = if inside.ends_with('/') { word } else { inside.strip_prefix(opening).unwrap_or(inside) };
        }
        word = word.strip_prefix("**").filter(|rest| !rest.starts_with('/')).unwrap_or(word);
        if word.len() == before {
            return word;
        }
    }
}

fn guess(word: &str, is_code: bool) -> Option<Guess> {
    let path = word.split([':', '#']).next().filter(|_| !word.contains("://"))?;
    let path = if is_file(path) { path.replace('\\', "/") } else { path.to_owned() };
    let is_word = !path.contains('/') && !path.starts_with('.') && !is_file(&path);
    if is_word || !path.contains(char::is_alphabetic) || is_template(&path) {
        return None;
    }
    let sure = is_sure(&path, is_code);
    // Some script is bound to share a product's name.
    let is_product = !is_code && path.starts_with(char::is_uppercase) && is_library(file_name(&path));
    (sure || !is_product).then_some(Guess { text: path, sure })
}

fn is_file(path: &str) -> bool {
    is_listed(WHOLE_NAMES, file_name(path)) || is_listed(EXTENSIONS, extension(path))
}

fn is_sure(path: &str, is_code: bool) -> bool {
    match path.rsplit_once('/') {
        // "w/" is "with".
        Some(("w" | "W", "")) => is_code,
        Some((folders, name)) => (is_file(name) || name.is_empty()) && is_in_project(folders, name, is_code),
        None => is_listed(WHOLE_NAMES, path) || (is_file(path) && is_file_name(path, is_code)),
    }
}

/// It has a part to fill in, or characters of code.
fn is_template(path: &str) -> bool {
    let is_placeholder = |after: &str| !after.split('}').next().is_some_and(|choices| choices.contains(','));
    let is_call = path.split('/').any(|part| part.contains('(') && !part.starts_with('('));
    let is_elided = path.replace("[...", "").contains("...");
    let is_variable = path.starts_with('$') || path.contains(['<', '>', '=', '"', '\'', '%', '?', '\\']);
    is_call || path.contains("]-") || is_elided || is_variable || path.split('{').skip(1).any(is_placeholder)
}

fn is_in_project(folders: &str, name: &str, is_code: bool) -> bool {
    let first = folders.split('/').next().unwrap_or_default();
    let is_host = !first.starts_with('.')
        && first.rsplit_once('.').is_some_and(|(_, end)| DOMAINS.split(' ').any(|known| known == end));
    // "React/Next.js" and "package.json/tsconfig.json" offer a choice.
    let is_product = !is_code && first.starts_with(char::is_uppercase) && first == folders && is_library(name);
    let is_choice = is_product || folders.split('/').any(|folder| is_listed(EXTENSIONS, extension(folder)));
    !first.is_empty() && !first.starts_with(['@', '~', '-']) && first != "path" && !is_host && !is_choice
}

fn is_file_name(name: &str, is_code: bool) -> bool {
    let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
    let is_member = is_listed(RECEIVERS, stem.split('.').next().unwrap_or(stem)) && !crate::lang::is_source(name);
    let is_product = is_library(name) || (!is_code && could_name_a_library(name) && is_one_capitalized_word(stem));
    let is_field = ["feature", "lock", "properties", "fs", "less"].contains(&extension(name));
    let is_pattern = name.starts_with(['.', '-']) || name.contains(['*', '[', '@']);
    !(is_member || is_product || is_field || is_pattern)
}

fn is_one_capitalized_word(stem: &str) -> bool {
    stem.starts_with(char::is_uppercase) && stem.chars().skip(1).all(char::is_lowercase)
}

fn extension(name: &str) -> &str {
    name.rsplit_once('.').map_or("", |(_, extension)| extension)
}

fn is_listed(list: &str, word: &str) -> bool {
    !word.is_empty() && word.len() < 30 && list.split_ascii_whitespace().any(|known| known == word)
}
