//! Ralph's `prd.json`: stories with `passes`, which the next feature replaces.

use serde_json::{Map, Value};

use super::graph::UniqueIds;
use super::vocabulary::Vocabulary;
use super::{Change, Format, Home, Source, entry, file_name, markdown, parent, sidecar, state};
use crate::document::{Node, Reader};
use crate::edit::{self, Rewrite};
use crate::error::Result;
use crate::model::{Problem, Spec, Status, Task};
use crate::workspace::Tree;

const TASK_FILE: &str = "prd.json";
const PLACES: [&str; 4] = ["scripts/ralph/prd.json", "ralph/prd.json", ".ralph/prd.json", TASK_FILE];
const STORY_KEYS: [&str; 6] = ["userStories", "user_stories", "stories", "items", "tasks", "features"];
const PASSES: &str = "passes";
/// `passes: false` cannot show a move between Todo and Doing.
const MOVE_KEY: &str = "board_status";
/// For the forks that have `status` in place of `passes`.
const STATUSES: [(&str, Status); 4] = [
    ("pending", Status::Pending),
    ("in_progress", Status::InProgress),
    ("done", Status::Done),
    ("blocked", Status::Blocked),
];

pub struct Ralph;

impl Format for Ralph {
    fn list_signs(&self) -> &[&str] {
        &[TASK_FILE, ".ralph"]
    }

    fn discover(&self, tree: &Tree, home: &Home) -> Vec<Source> {
        PLACES.iter().filter_map(|place| self.source_at(tree, &home.path(place))).collect()
    }

    fn source_at(&self, tree: &Tree, path: &str) -> Option<Source> {
        let is_own_folder = file_name(parent(path)).contains("ralph");
        let is_list = match tree.text(Some(path).filter(|path| path.ends_with(".json"))?) {
            Ok(text) => {
                let text = text?;
                let has = |key: &str| text.content.contains(&format!("\"{key}\""));
                has(PASSES) || (file_name(path) == TASK_FILE && has("status") && STORY_KEYS.into_iter().any(has))
            }
            Err(_) => file_name(path) == TASK_FILE,
        };
        let is_list = is_list || (is_own_folder && file_name(path) == TASK_FILE);
        is_list.then(|| Source::new(tree, &Self, "ralph", if is_own_folder { parent(path) } else { path }, path))
    }

    fn load(&self, tree: &Tree, source: &Source, problems: &mut Vec<Problem>) -> Spec {
        let mut spec = Spec { requirements_file: source.file.clone(), ..Spec::default() };
        let Some(document) = tree.read(&source.file, problems) else { return spec };
        let (mut stories, mut ids) = (Vec::new(), UniqueIds::default());
        find_stories(&document.root, "", true, &mut stories);
        if stories.is_empty() && !STORY_KEYS.iter().any(|key| document.root.entry(key).is_some()) {
            let help = "list them under `userStories`, each with `passes`";
            problems.push(Problem::warning("no story was found in this file", help).in_file(&source.file));
        }
        for (position, (node, address)) in stories.into_iter().enumerate() {
            let written = node.text_at("id").map_or_else(|| (position + 1).to_string(), str::to_owned);
            let (id, duplicate) = ids.take(&written, &document.text.place(node.span.start));
            problems.extend(duplicate);
            let mut task = read_story(id, node, address, &mut Reader::new(&document.text, problems));
            markdown::complete_from_prose(&mut task, tree, source);
            spec.tasks.push(task);
        }
        spec
    }

    fn edit(&self, tree: &Tree, source: &Source, changes: &[(&Task, Change)]) -> Result<Vec<Rewrite>> {
        Ok(vec![entry::rewrite(tree, &source.file, changes, write_status)?])
    }
}

/// A story is a mapping in a list of stories, or any mapping in a list that has `passes`. Some files group theirs.
fn find_stories<'a>(node: &'a Node, address: &str, is_story_list: bool, found: &mut Vec<(&'a Node, String)>) {
    for (at, item) in node.items().unwrap_or_default().iter().enumerate() {
        let (address, before) = (format!("{address}/{at}"), found.len());
        let has_passes = item.entry(PASSES).is_some();
        if has_passes {
            found.push((item, address.clone()));
        }
        find_in_mapping(item, &address, !has_passes, found);
        if is_story_list && found.len() == before && item.entries().is_some() {
            found.push((item, address));
        }
    }
    find_in_mapping(node, address, true, found);
}

fn find_in_mapping<'a>(node: &'a Node, address: &str, may_group: bool, found: &mut Vec<(&'a Node, String)>) {
    for entry in node.entries().unwrap_or_default().iter().filter(|entry| entry.value.text().is_none()) {
        let is_story_list = may_group && STORY_KEYS.iter().any(|key| key.eq_ignore_ascii_case(&entry.key));
        find_stories(&entry.value, &format!("{address}/{}", entry::pointer_part(&entry.key)), is_story_list, found);
    }
}

fn read_story(id: String, node: &Node, address: String, reader: &mut Reader) -> Task {
    let mut task = entry::read_as(id, node, address, reader);
    if task.title.is_empty() {
        task.title = task.description.lines().next().unwrap_or_default().to_owned();
    }
    task.dependencies = ["dependsOn", "dependencies"].iter().flat_map(|key| reader.mentions_at(node, key)).collect();
    task.rules.list_is_reused = true;
    if node.entry(PASSES).is_none() && node.entry("status").is_some() {
        Vocabulary::of(&STATUSES).read_entry(&mut task, node, reader);
        return task;
    }
    let shown = match node.get(PASSES).map(|passes| (passes, passes.flag())) {
        Some((_, Some(true))) => Status::Done,
        None | Some((_, Some(false))) => Status::Pending,
        Some((passes, None)) => {
            let message = format!("`passes` of story {} is neither true nor false, so it is skipped", task.id);
            reader.warn(&passes.span, message, "write `true` or `false`");
            Status::Unknown
        }
    };
    task.status_text = Some(format!("passes: {}", node.text_at(PASSES).unwrap_or("false")));
    let moved = node.text_at(MOVE_KEY).map_or(Status::Absent, state::parse_status);
    task.state.status = sidecar::status(shown, moved, &task.state);
    task
}

fn write_status(entry: &mut Map<String, Value>, task: &Task, change: &Change) {
    let Change::State(new) = change else { return };
    let has = |key: &str| entry.keys().any(|known| known.eq_ignore_ascii_case(key));
    if !has(PASSES) && has("status") {
        return Vocabulary::of(&STATUSES).write_entry(entry, task, new.status);
    }
    if new.status == Status::Unknown {
        return;
    }
    if new.status.claims_done() != task.state.status.claims_done() || task.state.status == Status::Unknown {
        edit::set(entry, PASSES, new.status.claims_done());
    }
    let shown = if new.status.claims_done() { Status::Done } else { Status::Pending };
    sidecar::write_move(entry, MOVE_KEY, new, shown);
}
