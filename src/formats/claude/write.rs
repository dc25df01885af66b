//! The status, dates and notes that go with a change of state.

use serde_json::{Map, Value};

use super::drift::{Origin, SpecTexts};
use super::{template, today};
use crate::edit::{self, Rewrite};
use crate::error::{Error, Result};
use crate::formats::{Change, entry};
use crate::model::{Action, LAST_ATTEMPT, State, Status, Task};
use crate::workspace::Tree;

pub fn rewrite(tree: &Tree, change: &(&Task, Change)) -> Result<Rewrite> {
    let task = change.0;
    let renewed = if matches!(change.1, Change::AcceptDrift) { renewed_fingerprints(tree, task)? } else { Vec::new() };
    let for_later = match &change.1 {
        Change::State(new) if template::is_later(tree) => {
            Some((task, Change::State(Box::new(template::for_later(new)))))
        }
        _ => None,
    };
    let change = for_later.as_ref().unwrap_or(change);
    entry::rewrite(tree, &task.place.file, std::slice::from_ref(change), |entry, task, change| {
        for (key, fingerprint) in &renewed {
            edit::set(entry, key, fingerprint.as_str());
        }
        if let Change::State(new) = change {
            restate(entry, &task.state, new);
        }
    })
}

pub fn spelling(status: Status) -> &'static str {
    match status {
        Status::Done => "Finished",
        Status::Submitted => "Awaiting Verification",
        Status::InProgress => "In Progress",
        Status::Blocked => "Blocked",
        Status::OnHold => "On Hold",
        Status::Absorbed => "Absorbed",
        Status::BrokenDown => "Broken Down",
        Status::Pending => "Pending",
        Status::Absent | Status::Unknown => "Unknown",
    }
}

fn renewed_fingerprints(tree: &Tree, task: &Task) -> Result<Vec<(&'static str, String)>> {
    let Some(document) = tree.document(&task.place.file)? else { return Ok(Vec::new()) };
    SpecTexts::new(tree).renewed(&Origin::read(|key| document.root.text_at(key))).map_err(|why| {
        let help = format!("correct `spec_version` and `spec_section` in {} first", task.place.file);
        Error::new(format!("cannot accept the drift of task {}: {why}", task.id), help)
    })
}

fn restate(entry: &mut Map<String, Value>, old: &State, new: &State) {
    let (today, moved) = (today().to_string(), old.status != new.status);
    if moved {
        edit::set(entry, "status", spelling(new.status));
    }
    let counted = new.attempts > old.attempts;
    // Checking another tool's pass again does not change when the work was finished.
    if new.status == Status::Done && (moved || (counted && old.is_debt())) {
        edit::set(entry, "completion_date", today.as_str());
    } else if moved && old.status.claims_done() {
        edit::set(entry, "completion_date", Value::Null);
    }
    if moved || counted {
        edit::set(entry, "updated_date", today);
    }
    let Some(record) = new.record.ours().filter(|_| counted) else { return };
    let cause = record.issues.first().map_or(&record.notes, |issue| &issue.description);
    let note = match record.action {
        Some(Action::Reopened) => format!("[VERIFICATION FAIL #{}] {cause}", new.attempts),
        Some(Action::Escalated) => {
            format!("[VERIFICATION ESCALATED] {LAST_ATTEMPT} attempts exhausted — requires human review. {cause}")
        }
        None => return,
    };
    prepend(edit::slot(entry, "notes"), note);
}

fn prepend(notes: &mut Value, note: String) {
    match notes {
        Value::Array(notes) => notes.insert(0, note.into()),
        Value::String(old) if !old.is_empty() => *old = format!("{note}\n{old}"),
        Value::Null | Value::String(_) => *notes = note.into(),
        other => *other = serde_json::json!([note, other]),
    }
}
