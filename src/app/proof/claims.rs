//! Which tasks owe a proof.

use std::collections::BTreeSet;

use super::reverts::Reverts;
use crate::app::session::Work;
use crate::change::Change;
use crate::model::{Depth, Proof, Task};
use crate::plan::Step;

/// A newly done task that changed source.
pub struct Claim<'a> {
    pub task: &'a Task,
    pub files: BTreeSet<String>,
    /// The tests to try it with, or else what is known without a run.
    pub tests: Result<Step<'a>, Proof>,
}

pub fn claims<'a>(work: &Work<'a>, change: &Change, reverts: &Reverts) -> Vec<Claim<'a>> {
    let tasks = work.tasks.iter().zip(&work.plan.tasks).filter(|((_, task), _)| task.rules.depth == Depth::Everything);
    let claims = tasks.filter_map(|(&(_, task), planned)| {
        let changed = Some(change.of(task)).filter(|changed| changed.is_newly_done)?;
        let step = planned.tests().or(work.plan.project.tests());
        let files = reverts.files(changed.named.iter().collect(), step.map(|step| &step.check.command));
        let tests = match reverts.unknown(&files) {
            _ if is_exempt(task) => Err(Proof::Exempt),
            Some(file) => Err(Proof::TooLarge(file.clone())),
            None => step.ok_or(Proof::NoTests),
        };
        (!files.is_empty()).then_some(Claim { task, files, tests })
    });
    claims.collect()
}

fn is_exempt(task: &Task) -> bool {
    task.block.as_ref().is_some_and(|block| block.waives_proof) || task.behaviour_keeping_kind().is_some()
}
