//! `sprint-status.yaml`, which has the status of each story under the name of its file.

use std::collections::HashMap;
use std::sync::Arc;

use super::{status, story};
use crate::document::Entry;
use crate::formats::task_files::Mark;
use crate::formats::{Source, file_name, join, parent};
use crate::model::Problem;
use crate::model::words::count;
use crate::workspace::Tree;

const NAMES: [&str; 2] = ["sprint-status.yaml", "sprint-status.yml"];

#[derive(Default)]
pub struct Sprint {
    /// By key, until a story takes it.
    marks: HashMap<String, Mark>,
    /// The first key that has each story's id.
    keys: HashMap<String, String>,
}

/// It lies with the stories, or one folder up.
pub fn is_at(path: &str, source: &Source) -> bool {
    NAMES.contains(&file_name(path)) && [&*source.folder, parent(&source.folder)].contains(&parent(path))
}

impl Sprint {
    pub fn read(tree: &Tree, source: &Source, problems: &mut Vec<Problem>) -> Self {
        let mut sprint = Self::default();
        let folders = [&*source.folder, parent(&source.folder)];
        let mut paths = folders.into_iter().flat_map(|folder| NAMES.map(|name| join(folder, name)));
        let Some(document) = paths.find(|path| tree.is_file(path)).and_then(|path| tree.read(&path, problems)) else {
            return sprint;
        };
        let vocabulary = Arc::new(status::vocabulary(status::Version::Six));
        let entries = document.root.get("development_status").and_then(|node| node.entries()).unwrap_or_default();
        let is_story = |entry: &&Entry| !entry.key.starts_with("epic-") && !entry.key.ends_with("-retrospective");
        for entry in entries.iter().filter(is_story) {
            let node = entry.value.get("status").unwrap_or(&entry.value);
            // An alias is spelled elsewhere, for other stories too.
            let Some(word) = node.text().filter(|_| !entry.value.alias || node.alias) else { continue };
            let (text, vocabulary) = (document.text.clone(), vocabulary.clone());
            let mark = Mark { text, span: node.span.clone(), word: word.trim().to_owned(), is_yaml: true, vocabulary };
            sprint.marks.insert(entry.key.to_string(), mark);
            if let Some(id) = story::id_in_name(&entry.key) {
                sprint.keys.entry(id).or_insert_with(|| entry.key.to_string());
            }
        }
        sprint
    }

    pub fn lists(&self, key: &str) -> bool {
        self.marks.contains_key(key)
    }

    /// By the name of the story's file or, since agents shorten names, by its id.
    pub fn take(&mut self, stem: &str, id: &str) -> Option<Mark> {
        self.marks.remove(stem).or_else(|| self.marks.remove(self.keys.get(id)?))
    }

    /// To be asked when each story has taken its mark.
    pub fn claims_without_story(&self) -> Option<Problem> {
        let claims = || self.marks.iter().filter(|(_, mark)| mark.vocabulary.read(&mark.word).claims_done());
        let (key, first) = claims().min_by_key(|(_, mark)| mark.span.start)?;
        let others = match claims().count() - 1 {
            0 => String::new(),
            more => format!(", nor {}", count(more, "other")),
        };
        let message = format!("{key} is marked `{}` but has no story file, so it is not checked{others}", first.word);
        let help = format!("add {key}.md to the stories");
        Some(Problem::warning(message, help).at(&first.text.place(first.span.start)))
    }
}
