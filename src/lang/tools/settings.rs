//! The files that configure test runners, linters and type checkers.

use std::collections::BTreeSet;

use serde_json::Value;

use super::{JUSTFILES, MAKEFILES, Tool, all, file_name};
use crate::lang::{is_source, is_test_file};

fn is_own_file(tool: &Tool, path: &str) -> bool {
    tool.files.iter().any(|start| file_name(path).starts_with(start))
}

fn is_shared(path: &str) -> bool {
    all(|tooling| tooling.shared_settings).any(|name| *name == file_name(path))
}

pub fn is_config(path: &str) -> bool {
    is_shared(path) || all(|tooling| tooling.tools).any(|tool| is_own_file(tool, path))
}

/// A file that builds or tools read without being told to.
pub fn is_manifest(path: &str) -> bool {
    let name = file_name(path);
    // A spec's `requirements.md` is none.
    let is_listed = !is_source(name)
        && !name.ends_with(".md")
        && all(|tooling| tooling.manifests).any(|start| name.starts_with(start));
    is_listed || has_recipes(name) || is_config(path)
}

/// A test, its data, or a runner's settings.
pub fn serves_tests(path: &str) -> bool {
    let name = file_name(path);
    is_test_file(path)
        || name.ends_with(".snap")
        || all(|tooling| tooling.test_settings).any(|start| name.starts_with(start))
}

/// A file that is not source, and may say which tests run, or how.
pub fn configures_tests(path: &str) -> bool {
    let name = file_name(path);
    let is_for_tests = all(|tooling| tooling.test_settings).any(|start| name.starts_with(start));
    !is_source(path) && (is_for_tests || is_shared(path) || has_recipes(name))
}

fn has_recipes(name: &str) -> bool {
    MAKEFILES.contains(&name) || JUSTFILES.contains(&name) || name.ends_with(".mk")
}

/// Tools look for settings both above and below the folder that they run in.
pub fn applies(path: &str, folders: &BTreeSet<String>) -> bool {
    let home = path.rsplit_once('/').map_or("", |(folder, _)| folder);
    folders.iter().any(|folder| folder == "." || folder.starts_with(home) || home.starts_with(folder))
}

/// What the file says to the tools that `words` start.
pub fn for_tools(path: &str, text: &str, words: &BTreeSet<String>) -> String {
    let is_started = |tool: &&Tool| words.iter().any(|word| tool.programs.contains(&file_name(word)));
    let tools: Vec<&Tool> = all(|tooling| tooling.tools).filter(is_started).collect();
    let sections: Vec<&str> = tools.iter().flat_map(|tool| tool.sections).copied().collect();
    if tools.iter().any(|tool| is_own_file(tool, path)) {
        text.to_owned()
    } else if !is_shared(path) {
        String::new()
    } else if path.ends_with(".json") {
        let document: Value = serde_json::from_str(text.trim_start_matches('\u{feff}')).unwrap_or_default();
        sections.iter().filter_map(|key| document.get(key)).map(|value| format!("{value:#}\n")).collect()
    } else {
        in_sections(text, &sections)
    }
}

/// For TOML and INI. It goes by lines, since those are what a finding shows.
fn in_sections(text: &str, sections: &[&str]) -> String {
    let (mut kept, mut is_inside) = (Vec::new(), false);
    for line in text.lines() {
        if line.starts_with('[') {
            is_inside = line.split(['[', ']', '.', ':', '-']).any(|part| sections.contains(&part));
        }
        if is_inside || all(|tooling| tooling.test_switches).any(|start| line.starts_with(start)) {
            kept.push(line);
        }
    }
    kept.join("\n")
}
