//! `deno test`, and a `deno task` that is nothing else.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::{ReportingCall, Runtime, flag_value, has_flag, result};
use crate::lang::runner::Event;
use crate::lang::shell;
use crate::measure::test_report::JunitCase;

const REPORT_FLAG: &str = "--junit-path";

pub(super) const DENO: Runtime = Runtime { program: "deno", report_flag: REPORT_FLAG, prepare, events };

fn prepare(mut words: Vec<String>, ours: &Path) -> Option<ReportingCall> {
    let here = std::env::current_dir().ok()?;
    let (all_words, cwd, place) = match &words[..] {
        [verb, ..] if verb == "test" => (words.clone(), here, 1),
        // A task's `deno` is never looked for on PATH, but the task takes more words.
        [verb, name, rest @ ..] if verb == "task" => {
            let (script, cwd) = test_task(name, &here)?;
            ([&script, rest].concat(), cwd, 2)
        }
        _ => return None,
    };
    let users = flag_value(&all_words, REPORT_FLAG);
    if has_flag(&all_words, &["--help", "-h", "--watch", "--no-run"]) || users == Some("-") {
        return None;
    }
    if users.is_none() {
        words.insert(place, format!("{REPORT_FLAG}={}", ours.to_str()?));
    }
    Some(ReportingCall { words, report: cwd.join(users.map_or(ours, Path::new)), cwd })
}

/// The words of the task, and the folder in which it runs.
fn test_task(name: &str, here: &Path) -> Option<(Vec<String>, PathBuf)> {
    let mut files = here.ancestors().flat_map(|folder| ["deno.json", "deno.jsonc"].map(|file| folder.join(file)));
    let file = files.find(|file| file.is_file())?;
    let text = std::fs::read_to_string(&file).ok()?;
    let settings: Value = jsonc_parser::parse_to_serde_value(&text, &Default::default()).ok()?;
    let task = Some(settings.get("tasks")?.get(name)?).filter(|task| task.get("dependencies").is_none())?;
    let words = shell::only_command(task.get("command").unwrap_or(task).as_str()?)?;
    let takes_flags = words.get(..2)? == ["deno", "test"] && !words.iter().any(|it| it == "--" || it.contains('>'));
    takes_flags.then_some((words, file.parent()?.to_owned()))
}

fn events(cases: Vec<JunitCase>, cwd: &Path) -> Vec<Event> {
    // The suite is the file that ran. A case's class is where it was registered, which may be a library.
    let file_of = |case: &JunitCase| cwd.join(case.suites.first().unwrap_or(&case.class));
    let parent = |case: &JunitCase| Some((file_of(case), case.name.rsplit_once(" > ")?.0.to_owned()));
    let parents: HashSet<(PathBuf, String)> = cases.iter().filter_map(parent).collect();
    let only_holds_steps = |case: &JunitCase| {
        let blames_steps =
            case.failure.as_ref().is_none_or(|it| it.message.ends_with(" failed") && it.message.contains(" test step"));
        blames_steps && parents.contains(&(file_of(case), case.name.clone()))
    };
    let event = |mut case: JunitCase| {
        let (name, file) = (case.name.clone(), file_of(&case));
        case.line = case.line.filter(|_| cwd.join(&case.class) == file);
        if let Some(failure) = &mut case.failure {
            failure.message = failure.message.trim_start_matches("Uncaught ").to_owned();
        }
        Event::Test(result(case, name, &file))
    };
    cases.into_iter().filter(|case| !only_holds_steps(case)).map(event).collect()
}
