//! `no_change`: a task was ticked, and nothing was done for it.

use std::collections::HashSet;

use crate::change::{Change, intent};
use crate::model::{Finding, Rule, Severity, Strength, Task};

/// What a change did besides editing lists and specs.
pub struct Changes<'a> {
    pub change: &'a Change,
    product: HashSet<&'a String>,
    /// Some task names each of those files.
    is_all_named: bool,
}

impl<'a> Changes<'a> {
    pub fn new<'t>(change: &'a Change, every_task: impl Iterator<Item = &'t Task>) -> Self {
        let product: HashSet<&String> = change.product().collect();
        let is_all_named = change.unnamed(every_task).iter().all(|path| !product.contains(path));
        Self { change, product, is_all_named }
    }

    /// Whether it is a fact that nothing changed for the task.
    pub fn pass_over(&self, task: &Task) -> bool {
        let changed = self.change.of(task);
        if changed.has_unknown_base || changed.has_unseen_files {
            return false;
        }
        let names_a_change = changed.named.iter().any(|path| self.product.contains(path));
        let nothing_else = self.product.is_empty() && self.change.beyond_product().next().is_none();
        let only_others = !changed.is_newly_done || (self.is_all_named && intent::names_source(task));
        !names_a_change && (nothing_else || only_others)
    }

    /// `None` for a task that owes no change.
    pub fn findings(&self, task: &Task, strength: Option<&Strength>, full: bool) -> Option<Vec<Finding>> {
        let changed = self.change.of(task);
        let worded = self.change.earlier(task).unwrap_or(task);
        if !changed.is_newly_done || task.is_parent || intent::only_runs_checks(worded) {
            return None;
        }
        let finding = |message: &str| Finding::new(Rule::NoChange, message).at(&task.place);
        let doubt = |message: &str| Some(vec![finding(message).with_severity(Severity::Minor)]);
        if changed.has_unknown_base {
            return doubt("git lacks this list, so nothing shows whether the task was done by this change");
        }
        if self.pass_over(task) {
            let message = if self.product.is_empty() {
                "is newly done, but only lists and specs changed"
            } else {
                "is newly done, but none of its files changed, and every other change belongs to another task"
            };
            return Some(vec![finding(message).minor_unless(full)]);
        }
        let owns_source = strength.is_some_and(|strength| !strength.code.files.is_empty());
        if !intent::asks_for_code(task) || (owns_source && !(changed.takes_the_rest && intent::names_source(task))) {
            return Some(Vec::new());
        }
        doubt(if owns_source {
            "is newly done, but none of the source that it names changed"
        } else {
            "is newly done and asks for code, but no source changed for it"
        })
    }
}
