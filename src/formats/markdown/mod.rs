//! The `tasks.md` of spec-kit, Kiro and OpenSpec, with blocks and results in `verification.yaml` beside it.

mod guess;
mod head;
mod ids;
mod items;
mod notation;
mod outline;
mod paths;
mod references;
mod requirements;
mod siblings;
mod sidecar;
mod tasks;
#[cfg(test)]
mod tests;
mod ticks;

use std::collections::HashSet;

use super::{Change, Format, Source, file_name, graph, parent};
use crate::document::{Reader, Text};
use crate::edit::Rewrite;
use crate::error::Result;
use crate::model::{Problem, Spec, Task};
use crate::workspace::Tree;

const TASK_FILE: &str = "tasks.md";
const KIRO_HOME: &str = ".kiro/specs";
const OPENSPEC_HOME: &str = "openspec/changes";
/// Lower than for other files, since the parser can take sixty times a file's size in memory.
const MAX_BYTES: usize = 8 << 20;

pub struct Markdown;

impl Format for Markdown {
    fn discover(&self, tree: &Tree, specs_dir: &str) -> Vec<Source> {
        let folders = homes(specs_dir).into_iter().flat_map(|home| tree.list(home));
        folders.filter_map(|folder| Source::in_folder(tree, &folder, &[TASK_FILE], &Self)).collect()
    }

    fn source_at(&self, tree: &Tree, path: &str) -> Option<Source> {
        if path.ends_with(".md") {
            return Source::in_folder(tree, parent(path), &[file_name(path)], &Self);
        }
        Source::in_folder(tree, path, &[TASK_FILE], &Self)
    }

    fn load(&self, tree: &Tree, source: &Source, problems: &mut Vec<Problem>) -> Spec {
        let (requirements_file, requirements) = requirements::read(tree, source, problems);
        let mut spec = Spec { requirements_file, requirements, ..Spec::default() };
        let Some(text) = read_text(tree, &source.file, problems) else { return spec };
        let mut reader = Reader::new(&text, problems);
        let items = items::read(&text, &mut reader);
        if let Some(problem) = graph::too_many(items.len(), &source.file) {
            problems.push(problem);
            return spec;
        }
        spec.tasks = tasks::read(&items, &references::Catalog::new(&spec.requirements), tree, source, &mut reader);
        let sidecar = siblings::sidecar(tree, source).map_err(|problem| problems.push(problem));
        if let Some(document) = sidecar.ok().and_then(|path| tree.read(&path, problems)) {
            let mut reader = Reader::new(&document.text, problems);
            let titles: HashSet<&str> = items.iter().map(|item| &*item.head.title).collect();
            for (at, entry) in sidecar::entries(&document.root, &items, &mut reader) {
                let task = &mut spec.tasks[at];
                sidecar::read_into(task, entry, &titles, &mut reader);
                task.rules.needs_command = task.block.is_none();
                task.digest = blake3::hash(&[task.digest, entry.value.digest()].concat()).into();
            }
        }
        drop_uncited(&mut spec);
        spec
    }

    fn edit(&self, tree: &Tree, source: &Source, changes: &[(&Task, Change)]) -> Result<Vec<Rewrite>> {
        ticks::rewrite(tree, source, changes)
    }

    fn writes(&self, path: &str, specs_dir: &str) -> bool {
        let is_ours = file_name(path) == TASK_FILE || siblings::is_sidecar(path);
        is_ours && homes(specs_dir).contains(&parent(parent(path)))
    }
}

fn homes(specs_dir: &str) -> [&str; 3] {
    [specs_dir, KIRO_HOME, OPENSPEC_HOME]
}

/// Markdown has no syntax errors, so both sides of a merge conflict would be read as one.
fn read_text(tree: &Tree, path: &str, problems: &mut Vec<Problem>) -> Option<Text> {
    let text = tree.text(path).map_err(|problem| problems.push(problem)).ok()??;
    if text.content.len() > MAX_BYTES {
        let message = format!("the file is too large: the limit for Markdown is {} MiB", MAX_BYTES >> 20);
        problems.push(Problem::error(message, "split it into several specs").in_file(path));
        return None;
    }
    let is_conflict = |line: &outline::Line| !line.is_verbatim() && line.text.starts_with("<<<<<<< ");
    problems.extend(text.conflict_marker().filter(|_| outline::lines(&text).iter().any(is_conflict)));
    Some(text)
}

/// Success criteria and their like may be cited, but no task has to address them.
fn drop_uncited(spec: &mut Spec) {
    let links = spec.tasks.iter().flat_map(Task::requirement_links);
    let cited: HashSet<String> = links.map(|link| link.text.to_lowercase()).collect();
    spec.requirements.retain(|requirement| {
        notation::code_prefix(&requirement.id)
            .is_none_or(|prefix| prefix == "R" || requirements::PREFIXES.contains(&prefix))
            || cited.contains(&requirement.id.to_lowercase())
    });
}
