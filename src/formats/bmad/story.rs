//! Which files are stories, and what a story says.

use std::ops::Range;
use std::sync::Arc;

use super::status::{self, Version};
use crate::document::Text;
use crate::formats::file_name;
use crate::formats::front_matter::FrontMatter;
use crate::formats::markdown::outline::{self, Line, Role};
use crate::formats::task_files::{self, Mark, TaskFile, criteria, prose, section, starts_with};
use crate::formats::vocabulary::common_status;
use crate::model::{Problem, Status, Task};

pub struct Story {
    pub text: Text,
    pub id: String,
    pub status: Option<Stated>,
    task: Task,
    file_list: Vec<String>,
    has_open_box: bool,
}

pub struct Stated {
    word: String,
    span: Range<usize>,
    is_front_matter: bool,
}

impl Story {
    /// `None` for a retrospective, an epic or any other file. `is_listed` says that the sprint has its name.
    pub fn read(text: &Text, is_listed: bool) -> Option<Self> {
        let front = FrontMatter::of(text);
        let lines = outline::lines_from(text, front.as_ref().map_or(text.start(), |front| front.end));
        let heading = lines.iter().find(|line| matches!(line.role, Role::Heading(1 | 2)));
        let (headed_id, title) = heading.map_or((None, ""), split_heading);
        let in_front = front.as_ref().and_then(status_in_front);
        let is_spec = stem(&text.name).starts_with("spec-") && in_front.is_some();
        let in_body = status::find(&lines).map(|span| (text.content[span.clone()].to_owned(), span));
        let stated = |is_front_matter| move |(word, span)| Stated { word, span, is_front_matter };
        let status = in_front.map(stated(true)).or(in_body.map(stated(false)));
        let named_id = id_in_name(&text.name);
        let is_story = match (&named_id, &headed_id) {
            (Some(_), _) => status.is_some() || heading.is_some_and(|line| starts_with(line, "Story")),
            (None, Some(_)) => status.is_some(),
            (None, None) => status.is_some() && stem(&text.name).contains("story"),
        };
        if !is_story && !is_listed && !is_spec {
            return None;
        }
        // A name like `02-25.1-sum.md` starts with the order of work.
        let headed_and_named =
            headed_id.clone().filter(|id| id.contains('.') && stem(&text.name).contains(&format!("-{id}-")));
        let id = headed_and_named.or(named_id).or(headed_id).unwrap_or_else(|| stem(&text.name).to_owned());
        let in_front = |key| front.as_ref().and_then(|front| front.text(key));
        let task = Task {
            title: in_front("title").unwrap_or_else(|| title.to_owned()),
            description: description(&lines),
            criteria: criteria(section(&lines, "Acceptance Criteria")),
            kind: in_front("type").map(|kind| kind.to_lowercase()),
            phase: id.split_once('.').map(|(epic, _)| format!("Epic {epic}")),
            ..Task::default()
        };
        let has_open_box = lines.iter().any(|line| !line.is_verbatim() && line.text.starts_with("[ ]"));
        Some(Self { text: text.clone(), id, status, task, file_list: file_list(&lines), has_open_box })
    }

    /// With the lines of its list of files.
    pub fn into_file(self, in_sprint: Vec<Mark>) -> (TaskFile, Vec<String>) {
        let place = self.text.place(self.status.as_ref().map_or(0, |stated| stated.span.start));
        let own = self.status.map(|Stated { word, span, is_front_matter }| {
            let version = match (is_front_matter, !in_sprint.is_empty() || word.starts_with(char::is_lowercase)) {
                (true, _) if stem(&self.text.name).starts_with("spec-") => Version::Spec,
                (_, true) => Version::Six,
                (_, false) => Version::Four,
            };
            let vocabulary = Arc::new(status::vocabulary(version));
            Mark { text: self.text.clone(), span, word, is_yaml: is_front_matter, vocabulary }
        });
        let marks: Vec<Mark> = own.into_iter().chain(in_sprint).collect();
        let task = Task { id: self.id, place, digest: task_files::digest(&self.text, &marks), ..self.task };
        let unmarked = if self.has_open_box { Status::Pending } else { Status::Absent };
        (TaskFile { task, marks, unmarked, is_filed_as_done: false }, self.file_list)
    }
}

fn status_in_front(front: &FrontMatter) -> Option<(String, Range<usize>)> {
    let under_story = || front.mappings().find(|(key, _)| key.eq_ignore_ascii_case("story"))?.1.scalar("status");
    front.scalar("status").or_else(under_story)
}

/// For a file that is no story, but whose front matter says that it is finished work.
pub fn unread_claim(text: &Text) -> Option<Problem> {
    let (word, span) = FrontMatter::of(text)?.scalar("status").filter(|_| stem(&text.name).contains("spec"))?;
    let message = format!("this file is marked `{word}` but is no story, so it is not checked");
    let help = "start its name with `spec-` to have it checked, or name it under `verification.ignore_lists`";
    common_status(&word).claims_done().then(|| Problem::warning(message, help).at(&text.place(span.start)))
}

pub fn stem(path: &str) -> &str {
    file_name(path).trim_end_matches(".md")
}

/// `1.2` of `1.2.story.md`, `1-2-sum.md` and `story-1.2-sum.md`. Also `2.6a`, `1.2.3` and `f1.4`.
pub fn id_in_name(path: &str) -> Option<String> {
    let name = stem(path).to_lowercase();
    let prefixes = ["story-", "story_", "story.", "story ", "spec-", "e-"];
    let name = prefixes.iter().find_map(|prefix| name.strip_prefix(prefix)).unwrap_or(&name);
    let letter = &name[..usize::from(name.starts_with(|c: char| c.is_ascii_lowercase()))];
    let mut parts = name[letter.len()..].split(['.', '-', '_', ' ']);
    let (written_epic, story) = (parts.next()?, parts.next()?);
    // A larger number is a year.
    let epic = written_epic.parse::<u32>().ok().filter(|epic| *epic < 1000)?;
    let digits = story.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(story);
    let id = format!("{letter}{epic}.{}{}", digits.parse::<u32>().ok()?, &story[digits.len()..]);
    // After a hyphen, a third number is as likely the start of the title.
    let is_dotted = name[letter.len()..].starts_with(&format!("{written_epic}.{story}."));
    let third = parts.next().and_then(|third| third.parse::<u32>().ok()).filter(|_| is_dotted);
    Some(third.map_or_else(|| id.clone(), |third| format!("{id}.{third}")))
}

/// The id and title of `Story 1.2: Sum the cart`.
fn split_heading<'a>(line: &Line<'a>) -> (Option<String>, &'a str) {
    let Some((label, title)) = line.text.split_once([':', '：', '—', '–']).filter(|_| starts_with(line, "Story"))
    else {
        return (None, line.text);
    };
    let id = label.split_whitespace().nth(1).filter(|word| word.contains(|c: char| c.is_ascii_digit()));
    (id.map(|id| id.replace('/', "-")), title.trim())
}

fn description(lines: &[Line]) -> String {
    // The title starts with "Story" too.
    let below_title = lines.iter().position(|line| line.role == Role::Heading(1)).map_or(0, |at| at + 1);
    let sections = ["Story", "User Story", "Intent"].map(|name| section(&lines[below_title..], name));
    prose(sections.into_iter().find(|lines| !lines.is_empty()).unwrap_or_default())
}

/// A spec has no such list, but starts each of its boxes with a file.
fn file_list(lines: &[Line]) -> Vec<String> {
    let listed = section(lines, "File List").iter().filter(|line| !line.text.starts_with("<!--"));
    let boxes = section(lines, "Tasks & Acceptance").iter().filter(|line| line.text.starts_with("[x] `"));
    listed.chain(boxes).map(|line| line.text.to_owned()).collect()
}
