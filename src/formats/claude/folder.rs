//! All task files at once, with their ids resolved.

use std::collections::{BTreeMap, HashMap};

use super::card::TaskFile;
use super::drift::SpecTexts;
use super::{HOME, archive, is_task_file};
use crate::document::Reader;
use crate::model::Problem;
use crate::model::words::natural_order;
use crate::workspace::{Tree, map_many};

pub struct Folder {
    pub cards: Vec<TaskFile>,
    /// Archived ids as spelled, by their key.
    pub archived: BTreeMap<String, String>,
    positions: HashMap<String, usize>,
}

/// Files say `task-006` and `006` for the same task.
pub fn key(id: &str) -> String {
    let id = id.trim().to_lowercase();
    id.strip_prefix("task-").unwrap_or(&id).to_owned()
}

impl Folder {
    pub fn read(tree: &Tree, problems: &mut Vec<Problem>) -> Self {
        let mut paths: Vec<String> = tree.list(HOME).into_iter().filter(|path| is_task_file(path)).collect();
        paths.sort_by_cached_key(|path| natural_order(path));
        let mut cards = Vec::with_capacity(paths.len());
        for (card, found) in map_many(&paths, |path| read_card(tree, path)) {
            cards.extend(card);
            problems.extend(found);
        }
        let mut folder = Self { cards, archived: archive::ids(tree, problems), positions: HashMap::new() };
        folder.index();
        let mut specs = SpecTexts::new(tree);
        for at in 0..folder.cards.len() {
            let mut dependencies = std::mem::take(&mut folder.cards[at].task.dependencies);
            for dependency in &mut dependencies {
                dependency.text = folder.spelling(&dependency.text).unwrap_or(&dependency.text).to_owned();
            }
            let card = &mut folder.cards[at];
            card.task.dependencies = dependencies;
            card.task.spec_fingerprints = card.origin.fingerprints();
            card.task.drift = specs.drift(&card.origin);
        }
        folder
    }

    /// To be called when `cards` has lost or gained any.
    pub fn index(&mut self) {
        self.positions = self.cards.iter().enumerate().map(|(at, card)| (key(&card.task.id), at)).collect();
    }

    pub fn position(&self, id: &str) -> Option<usize> {
        self.positions.get(&key(id)).copied()
    }

    /// The id as its own task spells it, if there is such a task, active or archived.
    pub fn spelling(&self, id: &str) -> Option<&str> {
        let active = self.position(id).map(|at| &self.cards[at].task.id);
        active.or_else(|| self.archived.get(&key(id))).map(String::as_str)
    }
}

fn read_card(tree: &Tree, path: &str) -> (Option<TaskFile>, Vec<Problem>) {
    let mut problems = Vec::new();
    let document = tree.read(path, &mut problems);
    let card =
        document.and_then(|document| TaskFile::read(&document.root, &mut Reader::new(&document.text, &mut problems)));
    (card, problems)
}
