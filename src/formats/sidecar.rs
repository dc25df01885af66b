//! `verification.yaml`: all that a list in Markdown cannot hold, under `tasks.<id>`.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::{Change, Source, entry, file_name, state};
use crate::block;
use crate::document::{Document, Entry, Node, Reader, Text};
use crate::edit::{self, Rewrite};
use crate::error::Result;
use crate::model::words::{PROGRAM, clip, nearest};
use crate::model::{Action, ProblemKind, State, Status, Stored, Task};
use crate::workspace::Tree;

/// The plain names, which one list of a folder has. Any other puts its own name in front.
pub const NAMES: [&str; 2] = ["verification.yaml", "verification.yml"];
/// The title that the task had when its result was written. An id alone may have passed to another task.
const TITLE_KEY: &str = "verified_title";
const EXAMPLE: &str = "{T001: {verification: {checks: {tests: make test}}}}";

pub fn is_sidecar(path: &str) -> bool {
    let prefix = NAMES.iter().find_map(|name| file_name(path).strip_suffix(name));
    prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('.'))
}

/// For a list that is a whole folder. The file need not exist yet.
pub fn in_folder(tree: &Tree, source: &Source) -> String {
    let [usual, other] = NAMES.map(|name| source.beside(name));
    if !tree.is_file(&usual) && tree.is_file(&other) { other } else { usual }
}

/// A sidecar's entries, matched with a list's ids.
pub struct Entries<'n> {
    /// By the position of the id.
    pub found: HashMap<usize, &'n Entry>,
    pub orphans: Vec<&'n Entry>,
}

impl<'n> Entries<'n> {
    pub fn of(root: &'n Node, ids: &[&str], reader: &mut Reader) -> Self {
        let exact: HashMap<&str, usize> = ids.iter().enumerate().map(|(at, id)| (*id, at)).collect();
        let folded: HashMap<String, usize> = exact.iter().map(|(id, at)| (id.to_lowercase(), *at)).collect();
        let (mut found, mut orphans) = (HashMap::new(), Vec::new());
        for entry in listed(root, reader) {
            let owner = exact.get(&*entry.key).or_else(|| folded.get(&entry.key.trim_end_matches('.').to_lowercase()));
            match owner {
                None => orphans.push(entry),
                Some(at) if found.insert(*at, entry).is_some() => {
                    let message = format!("task {} has two entries", ids[*at]);
                    reader.report(&entry.key_span, message, "given again here", "keep one of the two");
                }
                Some(_) => {}
            }
        }
        Self { found, orphans }
    }

    /// Warns of the orphans that are left.
    pub fn finish(self, ids: &[&str], reader: &mut Reader) -> HashMap<usize, &'n Entry> {
        for (count, orphan) in self.orphans.iter().enumerate() {
            // Each suggestion reads every id, so only so many are made.
            let free = ids.iter().enumerate().take_while(|_| count < 20).filter(|(at, _)| !self.found.contains_key(at));
            let help = nearest(&orphan.key, free.map(|(_, id)| *id)).map_or_else(
                || format!("rename it to an id that `{PROGRAM} status --format json` lists, or remove it"),
                |near| format!("did you mean `{near}`?"),
            );
            let id = clip(&orphan.key, 60);
            let message = format!("the list has no task `{id}`, so nothing in this entry is checked");
            reader.warn(&orphan.key_span, message, help);
        }
        self.found
    }
}

fn listed<'n>(root: &'n Node, reader: &mut Reader) -> &'n [Entry] {
    if let Some(tasks) = root.get("tasks") {
        return reader.entries(tasks, "tasks", EXAMPLE).unwrap_or_default();
    }
    let holds_entries = |entries: &[Entry]| entries.iter().any(|entry| entry.value.entries().is_some());
    if !root.is_null() && root.entry("tasks").is_none() && root.entries().is_none_or(holds_entries) {
        reader.report(&root.span, "the file has no `tasks`", "expected `tasks`", format!("write `tasks: {EXAMPLE}`"));
    }
    &[]
}

/// Gives the task, whose status is so far the one that its list shows, what its entry holds. `titles` are the list's.
pub fn read_into(task: &mut Task, entry: &Entry, titles: &HashSet<&str>, reader: &mut Reader) {
    let node = &entry.value;
    task.address = address(&entry.key);
    task.digest = blake3::hash(&[task.digest, node.digest()].concat()).into();
    if node.is_null() || reader.entries(node, &entry.key, "{verification: {checks: {tests: make test}}}").is_none() {
        return;
    }
    for stray in ["files", "checks", "addresses_requirements"].iter().filter_map(|key| node.entry(key)) {
        let (message, help) = (format!("`{}` is outside the block", stray.key), "put it under `verification:`");
        reader.with_gravity(ProblemKind::BlockError).report(
            &stray.key_span,
            message,
            "this would never be checked",
            help,
        );
    }
    block::read_into(task, node, reader);
    let mut kept = Task { id: task.id.clone(), state: state::read(node, reader), ..Task::default() };
    state::read_status(&mut kept, node, reader);
    if let Some(other) = node.text_at(TITLE_KEY).filter(|then| is_another_task(then, &task.title, titles)) {
        let message = format!("the result under {} was for \"{}\", so it no longer counts", task.id, clip(other, 60));
        reader.warn(&entry.key_span, message, "if the list was renumbered, rename its entries here too");
        (kept.state.record, kept.state.review.status) = (Stored::Nothing, None);
    }
    task.state = State { status: status(task.state.status, kept.state.status, &kept.state), ..kept.state };
}

/// From what the list shows, and from the move that we noted because the list could not show it.
pub fn status(shown: Status, moved: Status, state: &State) -> Status {
    match (shown, moved) {
        (Status::Pending, Status::Pending | Status::InProgress) => moved,
        _ => implied(shown, state),
    }
}

/// A title may be corrected or added to, but not swapped for another.
fn is_another_task(then: &str, now: &str, titles: &HashSet<&str>) -> bool {
    let is_alike = || now.contains(then) || strsim::sorensen_dice(&then.to_lowercase(), &now.to_lowercase()) >= 0.5;
    then != now.trim() && (titles.contains(then) || !is_alike())
}

/// The status of a task whose list shows `shown`, when its entry states none.
fn implied(shown: Status, state: &State) -> Status {
    match (shown, state.record.ours().and_then(|record| record.action)) {
        (Status::Pending | Status::InProgress, Some(Action::Reopened)) => Status::InProgress,
        (Status::Pending | Status::InProgress, Some(Action::Escalated)) => Status::Blocked,
        _ => shown,
    }
}

pub fn address(key: &str) -> String {
    format!("/tasks/{}", entry::pointer_part(key))
}

/// Each change comes with what the list will show for the task. `heading` starts a new file.
/// `restate` writes what only the format knows.
pub fn rewrite(
    tree: &Tree,
    path: String,
    heading: &str,
    changes: &[(&Task, &Change, Status)],
    restate: impl Fn(&mut Map<String, Value>, &Task, &State),
) -> Result<Rewrite> {
    let before = tree.text(&path)?;
    let fresh = || Text::new(&path, heading);
    let document = Document::parse(before.clone().unwrap_or_else(fresh))?;
    let after = edit::edit(&document, &[state::RECORD_KEY], |root| {
        let tasks = edit::mapping(edit::slot(edit::mapping(root), "tasks"));
        for (task, change, shown) in changes {
            let key = task.address.trim_start_matches("/tasks/").replace("~1", "/").replace("~0", "~");
            let stored = edit::mapping(tasks.entry(key).or_insert(Value::Null));
            if let Change::State(new) = change {
                write_move(stored, "status", new, *shown);
                restate(stored, task, new);
                write_title(stored, task);
            }
            entry::apply(stored, task, change);
        }
    })?;
    Ok(Rewrite { path, before: before.map(|text| text.content), after })
}

/// An empty box cannot show a move between Todo and Doing, so the entry does.
pub fn write_move(stored: &mut Map<String, Value>, key: &str, new: &State, shown: Status) {
    match new.status {
        same if same == implied(shown, new) => edit::remove(stored, key),
        Status::InProgress => edit::set(stored, key, "InProgress"),
        _ => edit::set(stored, key, "Pending"),
    }
}

/// What was another task's, and so was not read, must not come to count under the new title.
fn write_title(stored: &mut Map<String, Value>, task: &Task) {
    if task.state.record == Stored::Nothing && task.state.review.status.is_none() {
        edit::remove(stored, state::RECORD_KEY);
        edit::remove(stored, state::DECISION_KEY);
    }
    edit::set(stored, TITLE_KEY, task.title.trim());
}
