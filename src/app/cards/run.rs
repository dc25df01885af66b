//! Runs checks for a door that serves many requests.

use serde::Serialize;
use serde_json::json;

use super::{Detail, detail, with_task};
use crate::app::review::Target;
use crate::app::{Options, Project, last_run, verify};
use crate::config::Level;
use crate::error::{Error, Result};
use crate::exec::Events;
use crate::model::{Conclusion, Verdict};
use crate::sys::signals::Turn;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Ran {
    conclusion: Conclusion,
    /// Why the task got no result.
    skipped_because: Option<String>,
    #[serde(flatten)]
    pub task: Detail,
}

/// One run at a time, since two would write the same report files.
pub fn verify_in_turn(options: &Options, events: Events) -> Result<Verdict> {
    let _turn = Turn::wait()?;
    let verdict = verify(options, events)?.verdict;
    if verdict.errors.is_empty() { Ok(verdict) } else { Err(Error::Invalid(verdict.errors)) }
}

/// As `--task` does.
pub fn run_checks(project: &Project, target: &Target, level: Option<Level>, events: Events) -> Result<Ran> {
    let options =
        Options { spec: Some(target.source.file.clone()), tasks: vec![target.id.clone()], level, ..Options::default() };
    let verdict = verify_in_turn(&options, events)?;
    let judged = verdict.tasks().find(|task| task.id == target.id);
    // A plain run keeps output only where review is on, but here someone is looking.
    with_task(project, target, |spec, task| {
        let recorded = judged.zip(task.state.record.ours()).filter(|(judged, record)| judged.result == record.result);
        last_run::save(&project.root, spec, &verdict.checks, recorded.into_iter());
    })?;
    let mut task = detail(project, target)?;
    task.last_run = judged.map(|judged| json!(last_run::checks_behind(judged, &verdict.checks)));
    Ok(Ran { conclusion: verdict.conclusion, skipped_because: judged.and_then(|judged| judged.reason.clone()), task })
}
