//! How CI installs a Python project, and the tools that its checks run.

use std::collections::BTreeSet;

use serde_json::Value;

use super::checkers::CHECKERS;
use super::environment::{MANIFEST, manager, optional_list_of, requirement_files};
use crate::lang::project::Subproject;
use crate::lang::shell::mentions;
use crate::model::words::shell_word;

const TEST_LISTS: [&str; 3] = ["test", "tests", "dev"];

/// `commands` are those of the project's checks.
pub fn line(project: &Subproject, commands: &str) -> String {
    let is_run = |program: &&str| mentions(commands).any(|word| word.rsplit('/').next() == Some(program));
    let known = ["pytest"].into_iter().chain(CHECKERS.iter().map(|checker| checker.program));
    let tools: Vec<&str> = known.filter(is_run).collect();
    // A make target may call a manager that has no lock file.
    let Some(manager) =
        manager(project).or(["uv", "poetry"].into_iter().find(is_run).filter(|_| project.has(MANIFEST)))
    else {
        return with_pip(project, commands, &tools);
    };
    let lists: BTreeSet<_> = tools.iter().filter_map(|tool| optional_list_of(project, tool)).collect();
    let flags: String = lists.iter().map(|list| list.flag(manager)).collect();
    match manager {
        "uv" => format!("pip install uv && uv sync{flags}"),
        _ => format!("pipx install {manager} && {manager} install{flags}"),
    }
}

fn with_pip(project: &Subproject, commands: &str, tools: &[&str]) -> String {
    let venv = [".venv", "venv"].into_iter().find(|venv| commands.contains(&format!("{venv}/bin/")));
    let pip = venv.map_or("pip".to_owned(), |venv| format!("python -m venv {venv} && {venv}/bin/pip"));
    let manifest = project.data(MANIFEST);
    let mut arguments: Vec<String> = tools.iter().map(|tool| (*tool).to_owned()).collect();
    if project.read(MANIFEST).contains("--cov") || project.read("pytest.ini").contains("--cov") {
        arguments.push("pytest-cov".to_owned());
    }
    arguments.extend(requirement_files(project).iter().map(|file| format!("-r {file}")));
    arguments.extend(test_lists(&manifest["dependency-groups"]).iter().map(|name| format!("--group {name}")));
    let optional = &manifest["project"]["optional-dependencies"];
    let extras = test_lists(optional);
    if project.has("setup.py") || manifest["build-system"].is_object() {
        arguments.push(if extras.is_empty() { "-e .".to_owned() } else { format!("-e '.[{}]'", extras.join(",")) });
    } else {
        // An application that is no package cannot be installed, but what it needs can.
        let lists = [&manifest["project"]["dependencies"]].into_iter().chain(extras.iter().map(|name| &optional[name]));
        arguments.extend(lists.filter_map(Value::as_array).flatten().filter_map(Value::as_str).map(shell_word));
    }
    if arguments.is_empty() {
        arguments.push("pytest".to_owned());
    }
    format!("{pip} install {}", arguments.join(" "))
}

fn test_lists(table: &Value) -> Vec<&'static str> {
    TEST_LISTS.into_iter().filter(|name| table[name].is_array()).collect()
}
