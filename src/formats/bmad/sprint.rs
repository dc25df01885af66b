//! `sprint-status.yaml`, which has the status of each story under the name of its file.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use super::{status, story};
use crate::document::Text;
use crate::formats::front_matter::FrontMatter;
use crate::formats::task_files::Mark;
use crate::formats::{Source, file_name, join, parent};
use crate::model::Problem;
use crate::workspace::Tree;

const NAMES: [&str; 2] = ["sprint-status.yaml", "sprint-status.yml"];

#[derive(Default)]
pub struct Sprint {
    /// By key, until a story takes them. Agents sometimes repeat a key.
    marks: HashMap<String, Vec<Mark>>,
    /// The first key that has each story's id.
    keys: HashMap<String, String>,
}

/// It lies with the stories, or one folder up.
pub fn is_at(path: &str, source: &Source) -> bool {
    NAMES.contains(&file_name(path)) && [&*source.folder, parent(&source.folder)].contains(&parent(path))
}

/// A word, and its bytes in the file.
type Spelled = (String, Range<usize>);

/// Each key under `development_status`, with its status and where that is spelled.
/// BMAD's own template has `story_location: {project-root}/…`, so the file as a whole is often no YAML.
fn statuses(text: &Text) -> Vec<(String, Option<Spelled>)> {
    let (file, mut found) = (FrontMatter::of_whole(text), Vec::new());
    let is_wanted = |key: &str| key.eq_ignore_ascii_case("development_status");
    for ((_, value), (_, below)) in file.values().zip(file.mappings()).filter(|((key, _), _)| is_wanted(key)) {
        let Some(value) = value else {
            for (key, status) in below.line_by_line() {
                match found.last_mut() {
                    Some((_, of_story)) if key == "status" => *of_story = status,
                    _ => found.push((key.to_owned(), status)),
                }
            }
            continue;
        };
        for entry in value.node.entries().unwrap_or_default() {
            // An alias is spelled elsewhere, for other stories too.
            let own = entry.value.get("status").filter(|_| !entry.value.alias).unwrap_or(&entry.value);
            found.push((entry.key.to_string(), value.scalar(own).filter(|_| !entry.merged)));
        }
    }
    found
}

impl Sprint {
    pub fn read(tree: &Tree, source: &Source, problems: &mut Vec<Problem>) -> Self {
        let mut sprint = Self::default();
        let folders = [&*source.folder, parent(&source.folder)];
        let mut paths = folders.into_iter().flat_map(|folder| NAMES.map(|name| join(folder, name)));
        let Some(text) = paths.find_map(|path| tree.text(&path).map_err(|problem| problems.push(problem)).ok()?) else {
            return sprint;
        };
        problems.extend(text.conflict_marker());
        let (statuses, vocabulary) = (statuses(&text), Arc::new(status::vocabulary(status::Version::Six)));
        if statuses.is_empty() {
            let help = "list each story's status under `development_status`";
            problems.push(Problem::warning("no status was found in this file", help).in_file(&text.name));
        }
        for (key, status) in statuses {
            let is_story = !key.starts_with("epic-") && !key.ends_with("-retrospective");
            let Some((word, span)) = status.filter(|_| is_story) else { continue };
            if let Some(id) = story::id_in_name(&key) {
                sprint.keys.entry(id).or_insert_with(|| key.clone());
            }
            let mark = Mark { text: text.clone(), span, word, is_yaml: true, vocabulary: vocabulary.clone() };
            sprint.marks.entry(key).or_default().push(mark);
        }
        sprint
    }

    pub fn lists(&self, key: &str) -> bool {
        self.marks.contains_key(key)
    }

    /// By the name of the story's file or, since agents shorten names, by its id.
    pub fn take(&mut self, stem: &str, id: &str) -> Vec<Mark> {
        self.marks.remove(stem).or_else(|| self.marks.remove(self.keys.get(id)?)).unwrap_or_default()
    }

    /// To be asked when each story has taken its mark.
    pub fn claims_without_story(&self) -> Option<Problem> {
        let is_claim = |mark: &&Mark| mark.vocabulary.read(&mark.word).claims_done();
        let claims = || self.marks.iter().filter_map(|(key, marks)| Some((key, marks.iter().find(is_claim)?)));
        let (key, first) = claims().min_by_key(|(_, mark)| mark.span.start)?;
        let others = match claims().count() - 1 {
            0 => String::new(),
            more => format!("; the same goes for {more} more"),
        };
        let message = format!("{key} is marked `{}` but has no story file, so it is not checked{others}", first.word);
        let help = format!("add {key}.md to the stories");
        Some(Problem::warning(message, help).at(&first.text.place(first.span.start)))
    }
}
