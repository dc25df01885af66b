//! Tests that now need a switch of the build, which the project's checks or its CI may set.

use std::cell::LazyCell;

use crate::guard::ProjectDiff;
use crate::lang::outline::{Skip, When, is_switched_on};
use crate::lang::shell;
use crate::lang::tools::{JUSTFILES, MAKEFILES};

const CI_FILES: [&str; 2] = [".gitlab-ci.yml", ".circleci/config.yml"];
const WORKFLOWS: &str = ".github/workflows/";

/// Tells whether the test behind a skip, in a file, still runs in some command.
pub fn reader<'a>(change: &'a ProjectDiff) -> impl Fn(&str, &Skip) -> bool + 'a {
    let commands = LazyCell::new(|| commands(change));
    move |path, skip| skip.when == When::Sometimes && is_switched_on(path, &skip.marker.text, &commands)
}

fn commands(change: &ProjectDiff) -> Vec<String> {
    let of_tasks = change.after.specs.iter().flat_map(|spec| &spec.tasks).map(|task| task.checks());
    let checks = [&change.after.config.checks].into_iter().chain(of_tasks).flat_map(|checks| checks.all_commands());
    let mut lines: Vec<String> = checks.map(|check| check.command.line.clone()).collect();
    let read = |path: &str| {
        let text = String::from_utf8_lossy(&change.content_after(path).unwrap_or_default()).into_owned();
        text.lines().filter(|line| !line.trim_start().starts_with('#')).map(str::to_owned).collect::<Vec<_>>()
    };
    lines.extend(change.files_in(WORKFLOWS).iter().map(String::as_str).chain(CI_FILES).flat_map(read));
    let calls = |program: &str| lines.iter().any(|line| shell::mentions(line).any(|word| word == program));
    let called = [("make", &MAKEFILES[..]), ("just", &JUSTFILES[..])].into_iter().filter(|(program, _)| calls(program));
    let recipes: Vec<String> = called.flat_map(|(_, files)| files).flat_map(|file| read(file)).collect();
    [lines, recipes].concat()
}
