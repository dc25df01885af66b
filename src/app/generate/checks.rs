//! The checks that suit a task's files.

use serde_json::{Map, Value, json};

use crate::config::Config;
use crate::lang::is_source;
use crate::lang::is_test_file;
use crate::model::pattern::Pattern;
use crate::model::words::shell_word;
use crate::toolchains::{Kind, Listing, Project};

const MAX_CYCLOMATIC: u32 = 15;
const MAX_LINES: u32 = 60;

/// A project, and the task's paths in it as its toolchain takes them.
type Share<'a> = (Project<'a>, Vec<String>);

pub fn commands(paths: &[String], listing: &Listing, config: &Config) -> Map<String, Value> {
    let shares = shares(paths, listing);
    let offers: Vec<_> =
        (shares.iter()).map(|(project, paths)| (project, project.toolchain.task_commands(project, paths))).collect();
    let check = |kind: Kind| {
        let lines = offers.iter().filter_map(|(project, commands)| {
            let line = commands.get(&kind)?;
            let runs = || project.toolchain.lacks(project, line).is_none();
            let wanted = kind == Kind::Tests || (!is_covered(project, kind, config) && runs());
            wanted.then_some((project.folder.as_str(), line.as_str()))
        });
        Some((kind.name().to_owned(), joined(&lines.collect::<Vec<_>>())?))
    };
    Kind::ALL.into_iter().filter_map(check).collect()
}

/// Limits for the source among `files`, or None if they are all tests or no source.
pub fn complexity(files: &[String], listing: &Listing, config: &Config) -> Option<Value> {
    let mut has_source = false;
    let mut exclude: Vec<String> = Vec::new();
    for path in files {
        let sources = expand(path, listing).into_iter().filter(|file| is_source(file));
        let (tests, product): (Vec<&str>, Vec<&str>) = sources.partition(|file| is_test_file(file));
        has_source |= !product.is_empty();
        for test in tests {
            let pattern = exclusion(test, test != path, listing);
            if !exclude.iter().any(|known| known == pattern) {
                exclude.push(pattern.to_owned());
            }
        }
    }
    let mut limits = json!({
        "max_cyclomatic": config.complexity_max.unwrap_or(MAX_CYCLOMATIC),
        "max_lines_per_function": MAX_LINES,
    });
    if !exclude.is_empty() {
        limits["exclude"] = exclude.into();
    }
    has_source.then_some(limits)
}

/// A test inside a folder is excluded by its language's glob, which holds for later tests too.
fn exclusion<'a>(test: &'a str, in_folder: bool, listing: &Listing) -> &'a str {
    let project = in_folder.then(|| Project::of(listing, test)).flatten();
    let mut globs = project.iter().flat_map(|project| project.toolchain.test_globs());
    globs.find(|glob| Pattern::new(glob).matches(test)).map_or(test, |glob| glob)
}

/// The files of a folder or glob. Anything else stands for itself.
fn expand<'a>(path: &'a str, listing: &'a Listing) -> Vec<&'a str> {
    Some(listing.matching(path)).filter(|files| !files.is_empty()).unwrap_or_else(|| vec![path])
}

fn shares<'a>(paths: &[String], listing: &'a Listing) -> Vec<Share<'a>> {
    let mut shares: Vec<Share> = Vec::new();
    for path in paths {
        let pattern = Pattern::new(path);
        for file in expand(path, listing) {
            let Some(project) = Project::of(listing, file) else { continue };
            let is_many = file != path || (pattern.is_glob() && !listing.has_file(path));
            let own = match project.own_path(if is_many { pattern.base() } else { file }) {
                Some(own) if !is_many => own.to_owned(),
                folder => format!("{}/", folder.unwrap_or(".")),
            };
            match shares.iter_mut().find(|(known, _)| *known == project) {
                Some((_, paths)) if paths.contains(&own) => {}
                Some((_, paths)) => paths.push(own),
                None => shares.push((project, vec![own])),
            }
        }
    }
    shares
}

fn is_covered(project: &Project, kind: Kind, config: &Config) -> bool {
    config.checks.commands.iter().any(|check| {
        check.must_pass && kind.names(&check.name) && project.is_checked_by(&check.command.line, &check.command.cwd)
    })
}

/// One check from the command of each project.
fn joined(lines: &[(&str, &str)]) -> Option<Value> {
    let in_folder = |(folder, line): &(&str, &str)| match *folder {
        "." => line.to_string(),
        _ => format!("(cd {} && {line})", shell_word(&format!("./{folder}"))),
    };
    match lines {
        [] => None,
        [(folder, line)] if *folder != "." => Some(json!({"command": line, "cwd": folder})),
        _ => Some(json!({"command": lines.iter().map(in_folder).collect::<Vec<_>>().join(" && ")})),
    }
}
