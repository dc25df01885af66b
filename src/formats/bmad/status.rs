//! Where a story's text states its status, in the many ways that agents write it.

use std::ops::Range;

use crate::formats::markdown::outline::{Line, Role};
use crate::formats::task_files::starts_with;
use crate::formats::vocabulary::{Vocabulary, common_status};
use crate::model::Status;

const LABELS: [&str; 7] = ["status", "story status", "current status", "estado", "statut", "状态", "상태"];
/// The longest status has four words.
const MAX_WORDS: usize = 4;

#[derive(Clone, Copy)]
pub enum Version {
    Four,
    Six,
    /// `spec-*.md`, with front matter.
    Spec,
}

/// The developer's agent stops at review, so that is how work is handed in.
pub fn vocabulary(version: Version) -> Vocabulary {
    let [pending, begun, review, done] = match version {
        Version::Four => ["Approved", "InProgress", "Ready for Review", "Done"],
        Version::Six => ["ready-for-dev", "in-progress", "review", "done"],
        Version::Spec => ["ready-for-dev", "in-progress", "in-review", "done"],
    };
    let words = [(pending, Status::Pending), (begun, Status::InProgress), (review, Status::Done), (done, Status::Done)];
    Vocabulary::of(&words)
}

/// The bytes of the status, without the emphasis, symbols and remarks around it.
pub fn find(lines: &[Line]) -> Option<Range<usize>> {
    let lines: Vec<&Line> = lines.iter().filter(|line| !line.is_verbatim()).collect();
    let is_heading = |line: &Line| matches!(line.role, Role::Heading(_));
    // Further down, a line like this is about a review or a test.
    let starts_body = |line: &&Line| {
        is_heading(line) && ["Acceptance", "Tasks", "Dev ", "QA "].iter().any(|name| starts_with(line, name))
    };
    let body = lines.iter().position(starts_body).unwrap_or(lines.len());
    lines.iter().enumerate().find_map(|(at, line)| {
        let value = after_label(line.text).filter(|_| at < body || line.role == Role::Heading(2))?;
        if value.contains(char::is_alphabetic) {
            return phrase(line, value);
        }
        let next = lines.get(at + 1).filter(|next| !is_heading(next))?;
        phrase(next, after_label(next.text).unwrap_or(next.text))
    })
}

/// What follows `Status:`, `**Status**:` or `| Status |`. Nothing follows a heading `Status`.
fn after_label(text: &str) -> Option<&str> {
    let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    let label = LABELS.iter().find(|it| text.get(..it.len()).is_some_and(|start| start.eq_ignore_ascii_case(it)))?;
    let rest = text[label.len()..].trim_start_matches(['*', '_', ' ']);
    // In a table's header, the next cell is another label.
    let in_table = rest.strip_prefix('|').filter(|cell| common_status(status_words(cell).1) != Status::Unknown);
    if rest.is_empty() { Some(rest) } else { rest.strip_prefix([':', '：']).or(in_table) }
}

/// `value` is the end of the line.
fn phrase(line: &Line, value: &str) -> Option<Range<usize>> {
    let (offset, words) = status_words(value);
    let start = line.at + line.text.len() - value.len() + offset;
    (!words.is_empty()).then(|| start..start + words.len())
}

/// Up to the first punctuation, or only "Done" of "Done with notes". With where they start.
fn status_words(value: &str) -> (usize, &str) {
    let unboxed = ["[x]", "[X]"].iter().find_map(|mark| value.trim_start().strip_prefix(mark)).unwrap_or(value);
    let text = unboxed.trim_start_matches(|c: char| !c.is_alphabetic());
    let end = text.find(|c: char| !c.is_alphabetic() && !" -_'".contains(c)).unwrap_or(text.len());
    let whole = text[..end].split(" -").next().unwrap_or_default().trim_end_matches(|c: char| !c.is_alphabetic());
    let starts: Vec<&str> = whole.match_indices(' ').take(MAX_WORDS).map(|(at, _)| &whole[..at]).collect();
    // "Ready for anything" is not "Ready".
    let is_status = |start: &&str| match common_status(start) {
        Status::Unknown | Status::Pending => false,
        _ => common_status(whole) == Status::Unknown,
    };
    (value.len() - text.len(), starts.into_iter().rev().find(is_status).unwrap_or(whole))
}
