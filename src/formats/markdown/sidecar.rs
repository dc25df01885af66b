//! `verification.yaml`: all that a box cannot hold, under `tasks.<id>`.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::items::Item;
use super::{ids, siblings};
use crate::block;
use crate::document::{Document, Entry, Node, Reader, Text};
use crate::edit::{self, Rewrite};
use crate::error::Result;
use crate::formats::{Change, Source, entry, state};
use crate::model::words::{clip, nearest};
use crate::model::{Action, Gravity, State, Status, Stored, Task};
use crate::workspace::Tree;

/// The title that the task had when its result was written. An id alone may have passed to another task.
const TITLE_KEY: &str = "verified_title";
const EXAMPLE: &str = "{T001: {verification: {checks: {tests: make test}}}}";

/// The entry of each item that has one.
pub fn entries<'n>(root: &'n Node, items: &[Item], reader: &mut Reader) -> HashMap<usize, &'n Entry> {
    let exact: HashMap<&str, usize> = items.iter().enumerate().map(|(at, item)| (&*item.id, at)).collect();
    let folded: HashMap<String, usize> = exact.iter().map(|(id, at)| (id.to_lowercase(), *at)).collect();
    let (mut found, mut orphans) = (HashMap::new(), Vec::new());
    for entry in listed(root, reader) {
        let owner = exact.get(&*entry.key).or_else(|| folded.get(&entry.key.trim_end_matches('.').to_lowercase()));
        match owner {
            None => orphans.push(entry),
            Some(at) if found.insert(*at, entry).is_some() => {
                let message = format!("task {} has two entries", items[*at].id);
                reader.report(&entry.key_span, message, "given again here", "keep one of the two");
            }
            Some(_) => {}
        }
    }
    let mut moved = ids::by_own_words(items, |at| !found.contains_key(&at));
    orphans.retain(|orphan| {
        let owner = ids::own_words(&orphan.key).and_then(|words| moved.remove(words)).flatten();
        owner.map(|at| found.insert(at, orphan)).is_none()
    });
    let taken: HashSet<usize> = found.keys().copied().collect();
    for (count, orphan) in orphans.into_iter().enumerate() {
        // Each suggestion reads every id, so only so many are made.
        let free = items.iter().enumerate().take_while(|_| count < 20).filter(|(at, _)| !taken.contains(at));
        let help = nearest(&orphan.key, free.map(|(_, item)| &*item.id)).map_or_else(
            || "rename it to an id that `autospec verify status --format json` lists, or remove it".to_owned(),
            |near| format!("did you mean `{near}`?"),
        );
        let message = format!("the list has no task `{}`, so nothing in this entry is checked", clip(&orphan.key, 60));
        reader.warn(&orphan.key_span, message, help);
    }
    found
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

/// Gives the task, whose status is so far that of its box, what its entry holds. `titles` are the list's.
pub fn read_into(task: &mut Task, entry: &Entry, titles: &HashSet<&str>, reader: &mut Reader) {
    let node = &entry.value;
    task.address = address(&entry.key);
    if node.is_null() || reader.entries(node, &entry.key, "{verification: {checks: {tests: make test}}}").is_none() {
        return;
    }
    for stray in ["files", "checks", "addresses_requirements"].iter().filter_map(|key| node.entry(key)) {
        let (message, help) = (format!("`{}` is outside the block", stray.key), "put it under `verification:`");
        reader.with_gravity(Gravity::BlockError).report(&stray.key_span, message, "this would never be checked", help);
    }
    block::read_into(task, node, reader);
    let mut kept = Task { id: task.id.clone(), state: state::read(node, reader), ..Task::default() };
    state::read_status(&mut kept, node, reader);
    if let Some(other) = node.text_at(TITLE_KEY).filter(|then| is_another_task(then, &task.title, titles)) {
        let message = format!("the result under {} was for \"{}\", so it no longer counts", task.id, clip(other, 60));
        reader.warn(&entry.key_span, message, "if the list was renumbered, rename its entries here too");
        (kept.state.record, kept.state.review.status) = (Stored::Nothing, None);
    }
    let status = match (task.state.status, kept.state.status) {
        (Status::Pending, moved @ (Status::Pending | Status::InProgress)) => moved,
        (shown, _) => implied(shown, &kept.state),
    };
    task.state = State { status, ..kept.state };
}

/// A title may be corrected or added to, but not swapped for another.
fn is_another_task(then: &str, now: &str, titles: &HashSet<&str>) -> bool {
    let is_alike = || now.contains(then) || strsim::sorensen_dice(&then.to_lowercase(), &now.to_lowercase()) >= 0.5;
    then != now.trim() && (titles.contains(then) || !is_alike())
}

/// The status of a task whose box shows `shown`, when its entry states none.
fn implied(shown: Status, state: &State) -> Status {
    match (shown, state.record.ours().and_then(|record| record.action)) {
        (Status::Pending | Status::InProgress, Some(Action::Reopened)) => Status::InProgress,
        (Status::Pending | Status::InProgress, Some(Action::Escalated)) => Status::Blocked,
        _ => shown,
    }
}

pub fn address(key: &str) -> String {
    format!("/tasks/{}", key.replace('~', "~0").replace('/', "~1"))
}

/// Each change comes with what the task's box will show.
pub fn rewrite(tree: &Tree, source: &Source, changes: &[(&Task, &Change, Status)], newline: &str) -> Result<Rewrite> {
    let path = siblings::sidecar(tree, source)?;
    let before = tree.text(&path)?;
    let fresh = || Text::new(&path, siblings::heading(source) + newline);
    let document = Document::parse(before.clone().unwrap_or_else(fresh))?;
    let after = edit::edit(&document, &[state::RECORD_KEY], |root| {
        let tasks = edit::mapping(edit::slot(edit::mapping(root), "tasks"));
        for (task, change, shown) in changes {
            let key = task.address.trim_start_matches("/tasks/").replace("~1", "/").replace("~0", "~");
            let stored = edit::mapping(tasks.entry(key).or_insert(Value::Null));
            if let Change::State(new) = change {
                write_status(stored, new, *shown);
                write_title(stored, task);
            }
            entry::apply(stored, task, change);
        }
    })?;
    Ok(Rewrite { path, before: before.map(|text| text.content), after })
}

/// An empty box cannot show a move between Todo and Doing, so the entry does.
fn write_status(stored: &mut Map<String, Value>, new: &State, shown: Status) {
    match new.status {
        same if same == implied(shown, new) => edit::remove(stored, "status"),
        Status::InProgress => edit::set(stored, "status", "InProgress"),
        _ => edit::set(stored, "status", "Pending"),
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
