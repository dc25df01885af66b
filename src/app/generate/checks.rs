//! The commands that suit a task's files, where the project's checks lack them.

use serde_json::{Map, Value, json};

use super::paths::expand;
use crate::config::Config;
use crate::lang::project::{KINDS, Listing, Subproject};
use crate::model::pattern::Pattern;
use crate::model::words::shell_word;
use crate::model::{CheckKind, CommandCheck};

/// A project, and the task's paths in it as its toolchain takes them.
type Share<'a> = (Subproject<'a>, Vec<String>);

/// Only paths that exist go into a command: a missing one is the `files` check's to report.
pub fn commands(paths: &[String], is_done: bool, listing: &Listing, config: &Config) -> Map<String, Value> {
    let present: Vec<String> = paths.iter().filter(|path| listing.has(path)).cloned().collect();
    let present = shares(&present, listing);
    let projects: Vec<Subproject> = shares(paths, listing).into_iter().map(|(project, _)| project).collect();
    let line = |project: &Subproject, kind: CheckKind| {
        let own = present.iter().find(|(holder, _)| holder == project).map(|(_, own)| own.as_slice());
        // Where the files of an open task will be is not known yet.
        let own = own.filter(|_| is_done);
        let covering = covering_check(project, kind, config);
        match kind {
            CheckKind::Tests => tests(project, own, is_done, covering),
            _ if covering.is_some() => None,
            _ => static_check(project, own, kind),
        }
    };
    let check = |kind: CheckKind| {
        let lines = projects.iter().filter_map(|project| Some((project.folder.as_str(), line(project, kind)?)));
        Some((kind.name().to_owned(), joined(&lines.collect::<Vec<_>>())?))
    };
    KINDS.into_iter().filter_map(check).collect()
}

/// A task's own tests tie a failure to it, which the project's check cannot. All of them are
/// taken, whether they pass or not.
fn tests(
    project: &Subproject,
    paths: Option<&[String]>,
    is_done: bool,
    covering: Option<&CommandCheck>,
) -> Option<String> {
    let toolchain = project.toolchain;
    let narrow = paths.and_then(|paths| toolchain.narrow_tests(project, paths));
    match covering {
        // A command of the user's own may have flags or a set-up that ours would lack.
        Some(check) => {
            narrow.filter(|line| *line != check.command.line && toolchain.all_tests(project) == check.command.line)
        }
        None if narrow.is_some() => narrow,
        None => (!is_done || project.has_tests()).then(|| toolchain.all_tests(project)),
    }
}

fn static_check(project: &Subproject, paths: Option<&[String]>, kind: CheckKind) -> Option<String> {
    let line = project.toolchain.static_checks(project, paths?).remove(&kind)?;
    project.toolchain.lacks(project, &line).is_none().then_some(line)
}

fn shares<'a>(paths: &[String], listing: &'a Listing) -> Vec<Share<'a>> {
    let mut shares: Vec<Share> = Vec::new();
    for path in paths {
        let pattern = Pattern::new(path);
        for file in expand(path, listing) {
            let Some(project) = Subproject::of(listing, file) else { continue };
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

fn covering_check<'a>(project: &Subproject, kind: CheckKind, config: &'a Config) -> Option<&'a CommandCheck> {
    config.checks.commands.iter().find(|check| {
        check.must_pass && check.kind == kind && project.is_checked_by(&check.command.line, &check.command.cwd)
    })
}

/// One check from the command of each project.
fn joined(lines: &[(&str, String)]) -> Option<Value> {
    let in_folder = |(folder, line): &(&str, String)| match *folder {
        "." => line.clone(),
        _ => format!("(cd {} && {line})", shell_word(&format!("./{folder}"))),
    };
    match lines {
        [] => None,
        [(folder, line)] if *folder != "." => Some(json!({"command": line, "cwd": folder})),
        _ => Some(json!({"command": lines.iter().map(in_folder).collect::<Vec<_>>().join(" && ")})),
    }
}
