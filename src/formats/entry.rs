//! What a task's entry has in common in every format that keeps it as a mapping.

use serde_json::{Map, Value};

use super::{Change, state};
use crate::block;
use crate::document::{Node, Reader};
use crate::edit::{self, Rewrite};
use crate::error::{Error, Result};
use crate::model::pattern::normalize;
use crate::model::{Mention, ProblemKind, Task};
use crate::workspace::Tree;

/// The id, title, description, block and stored state. The status is the format's to read.
pub fn read(node: &Node, address: String, reader: &mut Reader) -> Option<Task> {
    reader.entries(node, "task", "{id: T001, title: Sum the cart}")?;
    if node.get("id").is_none() {
        reader.report(&node.span, "a task has no `id`", "this task", "give it an id that no other task has");
    }
    let id = reader.text(node, "id", "T001").unwrap_or_default().to_owned();
    Some(read_as(id, node, address, reader)).filter(|task| !task.id.is_empty())
}

/// The same, for a mapping whose id the format has worked out.
pub fn read_as(id: String, node: &Node, address: String, reader: &mut Reader) -> Task {
    let mut task = Task {
        id,
        title: node.text_at("title").or(node.text_at("name")).unwrap_or_default().to_owned(),
        description: node.text_at("description").unwrap_or_default().to_owned(),
        criteria: ["acceptance_criteria", "acceptanceCriteria"]
            .iter()
            .flat_map(|key| node.list_at(key))
            .filter_map(criterion)
            .collect(),
        kind: node.text_at("type").map(str::to_lowercase),
        place: reader.place(node),
        address,
        digest: node.digest(),
        state: state::read(node, reader),
        ..Task::default()
    };
    block::read_into(&mut task, node, reader);
    task
}

/// A criterion with `: ` in it and no quotes is read by YAML as a mapping.
pub fn criterion(node: &Node) -> Option<String> {
    let pair = |entry: &crate::document::Entry| format!("{}: {}", entry.key, entry.value.text().unwrap_or_default());
    node.text().map(str::to_owned).or_else(|| Some(node.entries()?.iter().map(pair).collect::<Vec<_>>().join(", ")))
}

/// A list of names that are to be checked, so that one of another shape is an error. `what` is like "paths".
pub fn names(parent: &Node, key: &str, what: &str, example: &str, reader: &mut Reader) -> Vec<Mention> {
    for other in parent.list_at(key).iter().filter(|node| node.text().is_none() && !node.is_null()) {
        let (what, example) = (format!("a list of {what}"), format!("[\"{example}\"]"));
        reader.with_gravity(ProblemKind::BlockError).expected::<()>(other, key, &what, &example);
    }
    reader.mentions_at(parent, key)
}

/// Declared paths. One that leaves the root stays as written, for the `files` check to refuse.
pub fn files(parent: &Node, key: &str, reader: &mut Reader) -> Vec<Mention> {
    let mut files = names(parent, key, "paths", "src/cart.go", reader);
    for file in &mut files {
        file.text = normalize(&file.text).unwrap_or(file.text.clone());
    }
    files
}

/// Applies changes to the entries of one file. `restate` writes what only the format knows, such as the status.
pub fn rewrite(
    tree: &Tree,
    path: &str,
    changes: &[(&Task, Change)],
    restate: impl Fn(&mut Map<String, Value>, &Task, &Change),
) -> Result<Rewrite> {
    let gone = || Error::new(format!("{path} was removed during the run"), "restore it, and run again");
    let document = tree.document(path)?.ok_or_else(gone)?;
    let after = edit::edit(&document, &[state::RECORD_KEY], |root| {
        for (task, change) in changes {
            let Some(entry) = root.pointer_mut(&task.address).and_then(Value::as_object_mut) else { continue };
            restate(entry, task, change);
            apply(entry, task, change);
        }
    })?;
    Ok(Rewrite { path: path.to_owned(), before: Some(document.text.content), after })
}

/// Writes the part of a change that is the same in every format.
pub fn apply(entry: &mut Map<String, Value>, task: &Task, change: &Change) {
    match change {
        Change::State(new) => state::write(entry, &task.state, new),
        Change::Block(block) => edit::set(entry, block::KEY, block.clone()),
        Change::AcceptDrift => {}
    }
}

/// A key as a part of a task's address.
pub fn pointer_part(key: &str) -> String {
    key.replace('~', "~0").replace('/', "~1")
}
