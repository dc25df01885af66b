//! How a task's first line begins: its box, its id and its tags.

use std::ops::Range;

use super::outline::{Line, Role, without};
use crate::model::Status;

#[derive(Clone, Default)]
pub struct Head<'a> {
    pub checkbox: Option<Checkbox<'a>>,
    pub id: Option<&'a str>,
    pub story: Option<&'a str>,
    pub title: String,
}

#[derive(Clone)]
pub struct Checkbox<'a> {
    /// As it is written, with its brackets.
    pub text: &'a str,
    /// The bytes of the file that a tick replaces.
    pub mark: Range<usize>,
    pub status: Status,
    /// `[ ]*`.
    pub optional: bool,
}

const DECORATION: [char; 6] = [' ', '\t', '\u{a0}', '*', '_', '~'];

/// `None` unless the line starts a task: it has a box, or is a heading with an id like `T001`.
pub fn read<'a>(line: &Line<'a>) -> Option<Head<'a>> {
    let (head, rest, has_bullet) = parse(line);
    let is_task = match line.role {
        Role::Heading(_) => head.checkbox.is_some() || head.id.is_some_and(|id| id.starts_with('T')),
        Role::Item(_) => head.checkbox.is_some(),
        _ => head.checkbox.is_some() && (has_bullet || head.id.is_some()),
    };
    is_task.then(|| Head { title: title(rest), ..head })
}

/// How any line begins, whether or not it starts a task.
pub fn read_any<'a>(line: &Line<'a>) -> Head<'a> {
    let (head, rest, _) = parse(line);
    Head { title: title(rest), ..head }
}

/// With the text after it, and whether the line has a bullet that Markdown did not see.
fn parse<'a>(line: &Line<'a>) -> (Head<'a>, &'a str, bool) {
    // Markdown sees no bullet in a heading, or before anything but a plain space.
    let unbulleted = line.text.strip_prefix(['-', '*', '+']).filter(|rest| rest.starts_with([' ', '\u{a0}', '[']));
    let (mut head, mut rest) = (Head::default(), unbulleted.unwrap_or(line.text));
    loop {
        let next = rest.trim_start_matches(DECORATION);
        let at = line.at + line.text.len() - next.len();
        if let Some((checkbox, after)) = checkbox(next, at).filter(|_| head.checkbox.is_none()) {
            (head.checkbox, rest) = (Some(checkbox), after);
        } else if let Some((tag, after)) = tag(next) {
            (head.story, rest) = (head.story.or(tag.starts_with("US").then_some(tag)), after);
        } else if let Some((id, after)) = id(next).filter(|_| head.id.is_none()) {
            (head.id, rest) = (Some(id), after);
        } else {
            break;
        }
    }
    (head, rest, unbulleted.is_some())
}

/// What a line like `**Status**: [x] Done` says.
pub fn stated_status<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (label, value) = line.text.split_once(':').filter(|_| !line.is_verbatim())?;
    let value = value.trim_start_matches(DECORATION).trim_start_matches('`');
    label.trim_matches(DECORATION).eq_ignore_ascii_case("status").then_some(value)
}

pub fn status_box<'a>(line: &Line<'a>) -> Option<Checkbox<'a>> {
    let value = stated_status(line)?;
    Some(checkbox(value, line.at + line.text.len() - value.len())?.0)
}

pub fn bracketed(text: &str) -> Option<(&str, &str)> {
    let rest = text.strip_prefix('[')?;
    let end = rest.bytes().take(16).position(|byte| byte == b']')?;
    Some((&rest[..end], &rest[end + 1..]))
}

fn checkbox(text: &str, at: usize) -> Option<(Checkbox<'_>, &str)> {
    let (inside, after) = bracketed(text).filter(|(_, after)| !after.starts_with('('))?;
    let mark = inside.trim();
    let status = match mark {
        "" => Status::Pending,
        "x" | "X" | "✓" | "✔" | "✔️" | "✅" => Status::Done,
        "-" | "~" | "/" => Status::InProgress,
        _ if mark.chars().count() == 1 && !mark.contains(char::is_alphanumeric) => Status::Unknown,
        _ => return None,
    };
    let start = at + 1 + if mark.is_empty() { 0 } else { inside.len() - inside.trim_start().len() };
    let length = if mark.is_empty() { inside.chars().next().map_or(0, char::len_utf8) } else { mark.len() };
    let starred = after.strip_prefix("* ").or(after.strip_prefix("\\* "));
    let text = &text[..inside.len() + 2];
    let checkbox = Checkbox { text, mark: start..start + length, status, optional: starred.is_some() };
    Some((checkbox, starred.unwrap_or(after)))
}

/// `[P]` or `[US1]`.
fn tag(text: &str) -> Option<(&str, &str)> {
    let is_story = |tag: &str| tag.strip_prefix("US").is_some_and(|number| number.parse::<u32>().is_ok());
    bracketed(text).filter(|(tag, _)| *tag == "P" || is_story(tag))
}

pub fn id(text: &str) -> Option<(&str, &str)> {
    let named = text.strip_prefix("Task ");
    let text = named.unwrap_or(text).trim_start_matches(['[', '`']);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '-')).unwrap_or(text.len());
    let id = text[..end].trim_end_matches(['.', '-']);
    let after = &text[id.len()..];
    let rest = after.trim_start_matches([']', '`', '*', '_', '~', '.', ':', ')', '：']);
    let set_off = named.is_some() || after[..after.len() - rest.len()].contains(['.', ':', ')', '：']);
    let ends = rest.len() < after.len() || !rest.starts_with(|c: char| c.is_ascii_graphic());
    (ends && (is_number(id, set_off) || is_code(id))).then_some((id, rest))
}

/// `2.1`, `2.1a`, or `2` when punctuation sets it off: "3 retries" starts with no id.
fn is_number(word: &str, set_off: bool) -> bool {
    let digits = word.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(word);
    digits.split('.').all(|part| part.parse::<u32>().is_ok()) && (set_off || digits.contains('.'))
}

/// `T001`, `T001-MIN`, `TASK-7`, `CHK001`, `A1.2`. Not `S3`, `UTF-8`, `FR-001` or the range `T001-T005`.
fn is_code(word: &str) -> bool {
    let Some(at) = word.find(|c: char| c.is_ascii_digit()) else { return false };
    let (prefix, number) = (word[..at].trim_end_matches('-'), &word[at..]);
    let is_range = number.split_once("-T").is_some_and(|(_, end)| end.parse::<u32>().is_ok());
    match prefix {
        "T" | "TASK" => !is_range,
        "" | "FR" | "NFR" | "SC" | "US" | "EARS" | "REQ" => false,
        _ if !prefix.bytes().all(|byte| byte.is_ascii_uppercase()) => false,
        _ => number.starts_with('0') || (prefix.len() == 1 && is_number(number, false)),
    }
}

fn title(text: &str) -> String {
    let text = without(text, "<!--", "-->");
    let text = text.trim();
    let title =
        ["- ", "– ", "— "].iter().find_map(|dash| text.strip_prefix(dash)).unwrap_or(text).replace(['\r', '\n'], " ");
    // Emphasis that began before the id has lost its opening.
    if title.matches("**").count() == 1 && !title.contains("/**") { title.replace("**", "") } else { title }
}
