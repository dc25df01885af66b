//! What `status` says of the fields that only this format has.

use std::collections::HashSet;

use jiff::civil::Date;

use super::card::TaskFile;
use super::folder::{Folder, key};
use super::today;
use crate::document::{Document, Text};
use crate::formats::file_name;
use crate::model::words::{fold, natural_order};
use crate::model::{Notice, NoticeKind, Problem, Status};
use crate::workspace::Tree;

const DECISIONS: &str = ".claude/support/decisions";
const MAX_DAYS_ON_HOLD: i32 = 30;

pub fn notices(folder: &Folder, tree: &Tree, problems: &mut Vec<Problem>) -> Vec<Notice> {
    let (today, open_decisions) = (today(), open_decisions(tree, problems));
    let phase_of = |card: &TaskFile| card.task.phase.as_deref().map(natural_order).filter(|order| !order.is_empty());
    let first_open_phase = folder.cards.iter().filter(|card| !card.is_closed()).filter_map(phase_of).min();
    let mut notices = Vec::new();
    for card in &folder.cards {
        let mut say = |kind, message: String, fix: &str| {
            notices.push(Notice::about(&card.task, kind, message, format!("{fix} in {}", card.task.place.file)));
        };
        if lacks_absorber(card, folder) {
            say(
                NoticeKind::Debt,
                "is Absorbed, but `absorbed_into` names no other task".to_owned(),
                "set `absorbed_into`",
            );
        }
        if card.out_of_spec {
            say(
                NoticeKind::OutOfSpec,
                "is not in the spec".to_owned(),
                "add it to the spec, then remove `out_of_spec`",
            );
        }
        if !card.is_closed() {
            delays(card, today, &mut say);
        }
        if !matches!(card.status(), Status::InProgress | Status::Submitted | Status::Done) {
            continue;
        }
        for decision in card.decisions.iter().filter(|id| open_decisions.contains(&key(id))) {
            say(
                NoticeKind::OutOfOrder,
                format!("was begun while decision {decision} is open"),
                "settle the decision, or change `decision_dependencies`",
            );
        }
        if let Some(open) = first_open_phase.as_ref().filter(|open| phase_of(card).is_some_and(|own| own > **open)) {
            say(
                NoticeKind::OutOfOrder,
                format!("was begun while phase {} is unfinished", open[0]),
                "finish that phase, or change `phase`",
            );
        }
    }
    notices
}

pub fn lacks_absorber(card: &TaskFile, folder: &Folder) -> bool {
    let is_other_task = |id: &String| folder.spelling(id).is_some_and(|id| id != card.task.id);
    card.status() == Status::Absorbed && !card.absorbed_into.as_ref().is_some_and(is_other_task)
}

fn delays(card: &TaskFile, today: Date, say: &mut impl FnMut(NoticeKind, String, &str)) {
    if let Some(day) = card.due.filter(|day| *day < today) {
        say(NoticeKind::Overdue, format!("was due on {day}"), "finish it, or move `due_date`");
    }
    if let Some(day) = card.expected.filter(|day| *day < today) {
        say(
            NoticeKind::Overdue,
            format!("waits for something that was expected on {day}"),
            "ask for it, or move `expected_date`",
        );
    }
    let days = card.updated.map_or(0, |day| (today - day).get_days());
    if card.status() == Status::OnHold && days > MAX_DAYS_ON_HOLD {
        say(NoticeKind::Stalled, format!("has been On Hold for {days} days"), "resume it, or renew `updated_date`");
    }
    if matches!(card.status(), Status::OnHold | Status::Blocked) && !card.has_reason {
        say(
            NoticeKind::Stalled,
            format!("is {} with no reason", super::write::spelling(card.status())),
            "say why under `notes`",
        );
    }
}

fn open_decisions(tree: &Tree, problems: &mut Vec<Problem>) -> HashSet<String> {
    let mut open = HashSet::new();
    for path in
        tree.list(DECISIONS).iter().filter(|path| file_name(path).starts_with("decision-") && path.ends_with(".md"))
    {
        let Ok(Some(text)) = tree.text(path) else { continue };
        // Only these two lines, since titles in front matter are often not valid YAML.
        let front = text.body().lines().skip(1).take_while(|line| line.trim_end() != "---");
        let fields: Vec<&str> =
            front.filter(|line| ["id:", "status:"].iter().any(|key| line.to_lowercase().starts_with(key))).collect();
        let root = Document::parse(Text::new(path, fields.join("\n"))).ok().map(|document| document.root);
        match root.as_ref().and_then(|root| root.text_at("id").zip(root.text_at("status"))) {
            Some((id, status)) => open.extend(matches!(fold(status).as_str(), "draft" | "proposed").then(|| key(id))),
            None => problems.push(
                Problem::warning("the decision has no `id` and `status`", "add both to its front matter").in_file(path),
            ),
        }
    }
    open
}
