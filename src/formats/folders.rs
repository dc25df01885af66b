//! The folders in which lists are looked for. The search is shallow, since every command makes it.

use super::{FORMATS, file_name};
use crate::lang::folders::holds_installed_packages;
use crate::workspace::Tree;

/// How far below a folder of specs a list may lie.
const SPEC_DEPTH: usize = 4;
/// How far below the root a member of a monorepo may lie.
const MEMBER_DEPTH: usize = 3;

/// These hold work that was put away, or lists that are no one's work.
const SHELVED: [&str; 7] = ["archive", "archived", "archives", "backup", "backups", "template", "templates"];
/// These hold no member of a monorepo: others' code, build output and samples.
const NO_MEMBERS: &str = "__pycache__ build coverage dist example examples fixtures out site-packages target test \
    test-data test_data testdata tests third_party tmp vendor venv";

/// The folder itself, all that is directly inside it, and the deeper folders that are not shelved.
pub fn of_specs(tree: &Tree, specs: &str) -> Vec<String> {
    let mut found = tree.list(specs);
    if found.is_empty() {
        return found;
    }
    let direct: Vec<String> = found.iter().filter(|folder| !is_shelved(folder)).cloned().collect();
    for folder in direct {
        add_below(tree, &folder, SPEC_DEPTH - 1, &mut found);
    }
    found.push(specs.to_owned());
    found
}

/// The folders below `folder`, without those that are shelved.
pub fn add_below(tree: &Tree, folder: &str, depth: usize, found: &mut Vec<String>) {
    if depth == 0 {
        return;
    }
    for inner in tree.contents(folder).folders.iter().filter(|inner| !is_shelved(inner)) {
        found.push(inner.clone());
        add_below(tree, inner, depth - 1, found);
    }
}

/// The folders below the root that show signs of a list. One with settings or a repository of its own is left to itself.
pub fn members(tree: &Tree) -> Vec<String> {
    let is_sign = |name: &str| {
        FORMATS.iter().any(|format| format.project_signs().contains(&name) || format.list_signs().contains(&name))
    };
    let (mut found, mut level) = (Vec::new(), vec![".".to_owned()]);
    for _ in 0..MEMBER_DEPTH {
        let inner = level.iter().flat_map(|folder| tree.contents(folder).folders.clone());
        level = inner.filter(|folder| may_hold_members(folder) && !is_separate(tree, folder)).collect();
        found.extend(level.iter().filter(|folder| has_name(tree, folder, is_sign)).cloned());
    }
    found
}

/// Whether a list here would be this project's own work, however deep it lies, and even in an archive.
pub fn is_own_work(tree: &Tree, path: &str) -> bool {
    let is_others = |folder: &str| {
        let name = file_name(folder);
        is_listed(name) || holds_installed_packages(name) || name.contains("template") || is_separate(tree, folder)
    };
    !path.match_indices('/').any(|(at, _)| is_others(&path[..at]))
}

fn is_listed(name: &str) -> bool {
    NO_MEMBERS.split_ascii_whitespace().any(|known| known == name)
}

fn is_separate(tree: &Tree, folder: &str) -> bool {
    has_name(tree, folder, |name| name == ".autospec" || name == ".git")
}

fn has_name(tree: &Tree, folder: &str, is_wanted: impl Fn(&str) -> bool) -> bool {
    let contents = tree.contents(folder);
    contents.folders.iter().chain(&contents.files).any(|path| is_wanted(file_name(path)))
}

fn may_hold_members(folder: &str) -> bool {
    let name = file_name(folder);
    // OpenSpec has `specs` folders of its own, which hold requirements.
    let is_tools_own = name.starts_with('_') || name == "openspec";
    !is_shelved(folder) && !is_tools_own && !is_listed(name)
}

fn is_shelved(folder: &str) -> bool {
    let name = file_name(folder);
    name.starts_with('.')
        || holds_installed_packages(name)
        || SHELVED.iter().any(|known| known.eq_ignore_ascii_case(name.trim_start_matches('_')))
}
