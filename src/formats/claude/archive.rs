//! Moves long-finished tasks out of a crowded folder.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use super::card::TaskFile;
use super::folder::{Folder, key};
use super::{HOME, dashboard, is_task_file, read_valid, save_all, today};
use crate::document::{Document, Text};
use crate::edit::{self, FolderLock, Rewrite, Saved};
use crate::error::{Error, Result};
use crate::formats::file_name;
use crate::model::words::count;
use crate::model::{Problem, Record, Status};
use crate::workspace::Tree;

pub const FOLDER: &str = ".claude/tasks/archive";
pub const INDEX: &str = ".claude/tasks/archive/archive-index.json";
const MAX_ACTIVE: usize = 100;
const MIN_DAYS: i32 = 7;

/// The `archive` command. Returns what it did, in a sentence.
pub fn archive(root: &Path, review_required: bool) -> Result<String> {
    if !root.join(HOME).is_dir() {
        return Err(Error::new(format!("there is no {HOME} folder"), "only tasks in that folder are archived"));
    }
    let _lock = FolderLock::around(&root.join(HOME))?;
    let tree = Tree::on_disk(root);
    let mut folder = read_valid(&tree)?;
    let active = folder.cards.len();
    let moved = move_old(&mut folder, &tree)?;
    if moved == 0 {
        let rule =
            format!("with over {MAX_ACTIVE}, those finished more than {MIN_DAYS} days ago and free of debt move");
        return Ok(format!("Nothing to archive: the list has {}; {rule}.", count(active, "active task")));
    }
    save_all(root, dashboard::rewrite(&folder, &tree, review_required)?)?;
    Ok(format!("Moved {moved} of {active} tasks to {FOLDER}."))
}

/// By key: the ids in the index, and those of files that someone moved by hand.
pub fn ids(tree: &Tree, problems: &mut Vec<Problem>) -> BTreeMap<String, String> {
    let files = tree.list(FOLDER);
    let named = files
        .iter()
        .filter(|path| is_task_file(path) && tree.is_file(path))
        .map(|path| key(file_name(path).trim_end_matches(".json")));
    let index = tree.read(INDEX, problems);
    let listed = index.iter().flat_map(|index| index.root.list_at("tasks")).filter_map(|task| task.text_at("id"));
    named.chain(listed.map(str::to_owned)).map(|id| (key(&id), id)).collect()
}

/// Gives each task that is old enough for the archive its place there.
pub fn mark_due(cards: &mut [TaskFile]) {
    if cards.len() <= MAX_ACTIVE {
        return;
    }
    let today = today();
    for card in cards {
        let long_ago = card.completed.is_some_and(|day| (today - day).get_days() > MIN_DAYS);
        let is_due = long_ago && card.status() == Status::Done && !card.task.state.is_debt();
        card.task.archive_file = is_due.then(|| format!("{FOLDER}/{}", file_name(&card.task.place.file)));
    }
}

/// The index is saved first, and each move is one rename, so a kill leaves every task in one place and listed.
pub fn move_old(folder: &mut Folder, tree: &Tree) -> Result<usize> {
    mark_due(&mut folder.cards);
    let target = |card: &TaskFile| tree.root.join(FOLDER).join(file_name(&card.task.place.file));
    // A parent that does not list a subtask knows of it only while its file is here.
    let is_needed = |card: &&TaskFile| {
        let parent = card.parent.as_ref().and_then(|id| folder.position(id)).map(|at| &folder.cards[at]);
        parent.is_some_and(|parent| parent.status() == Status::BrokenDown && parent.subtasks.is_empty())
    };
    let needed: HashSet<String> = folder.cards.iter().filter(is_needed).map(|card| card.task.id.clone()).collect();
    let is_old =
        |card: &TaskFile| card.task.archive_file.is_some() && !needed.contains(&card.task.id) && !target(card).exists();
    let (old, kept): (Vec<TaskFile>, Vec<TaskFile>) = std::mem::take(&mut folder.cards).into_iter().partition(is_old);
    folder.cards = kept;
    folder.index();
    if old.is_empty() {
        return Ok(0);
    }
    if index_with(&old, tree)?.save(&tree.root)? == Saved::Overtaken {
        return Err(Error::new(format!("{INDEX} changed while it was written"), "run again"));
    }
    for card in &old {
        let file = &*card.task.place.file;
        fs::rename(tree.root.join(file), target(card)).map_err(|error| Error::io(format!("archive {file}"), &error))?;
        folder.archived.insert(key(&card.task.id), card.task.id.clone());
    }
    Ok(old.len())
}

fn index_with(cards: &[TaskFile], tree: &Tree) -> Result<Rewrite> {
    let existing = tree.document(INDEX)?;
    let before = existing.as_ref().map(|index| index.text.content.clone());
    let index = existing.map_or_else(|| Document::parse(Text::new(INDEX, "")), Ok)?;
    let listed: HashSet<String> =
        index.root.list_at("tasks").iter().filter_map(|task| task.text_at("id")).map(key).collect();
    let new = cards.iter().filter(|card| !listed.contains(&key(&card.task.id))).map(|card| {
        let completed = card.completed.map(|day| day.to_string());
        json!({"id": card.task.id, "title": card.task.title, "completion_date": completed, "difficulty": card.difficulty})
    });
    let tasks: Vec<Value> = index.root.list_at("tasks").iter().map(|task| task.to_value()).chain(new).collect();
    let after = edit::edit(&index, &[], |root| {
        let root = edit::mapping(root);
        edit::set(root, "archived_at", Record::now());
        edit::set(root, "count", tasks.len());
        edit::set(root, "tasks", tasks);
    })?;
    Ok(Rewrite { path: INDEX.to_owned(), before, after })
}
