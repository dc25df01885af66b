//! What is asked of the owner of some lines, and what spares it a failure.

use crate::change::{Change, intent};
use crate::config::{Config, Level};
use crate::model::{ChangedCoverageCheck, CheckResult, Finding, MutationCheck, Percent, Place, Rule, Severity, Task};

pub struct Terms<'a> {
    /// `None` for the run.
    pub task: Option<&'a Task>,
    pub config: &'a Config,
    pub has_base: bool,
    /// It is known to be the task's work. The run's lines, and those of a task whose base is unknown, only warn.
    pub is_liable: bool,
    /// Its tests must pass.
    pub is_required: bool,
    /// What lets it off needing a test at all, such as "`proof: false`".
    pub waiver: Option<String>,
    /// What lets its tests pass without it.
    pub keeps_behaviour: bool,
    /// The reason given to `--accept-guard`.
    pub accepted: Option<&'a str>,
}

impl<'a> Terms<'a> {
    pub fn of_run(config: &'a Config, change: Option<&Change>, accepted: Option<&'a str>) -> Self {
        Self {
            task: None,
            config,
            has_base: change.is_some(),
            is_liable: false,
            is_required: true,
            waiver: None,
            keeps_behaviour: false,
            accepted,
        }
    }

    pub fn of_task(&self, task: &'a Task, change: Option<&Change>, is_required: bool) -> Self {
        // A task cannot reword itself out of a failure.
        let worded = change.and_then(|change| change.earlier(task)).unwrap_or(task);
        let changed = change.map(|change| change.of(task));
        let takes_the_rest = changed.is_some_and(|changed| changed.takes_the_rest);
        let owes_no_code = task.is_parent || intent::only_runs_checks(worded);
        let waiver = if task.block.as_ref().is_some_and(|block| block.waives_proof) {
            Some("`proof: false`".to_owned())
        } else if let Some(kind) = worded.behaviour_keeping_kind() {
            Some(format!("its type, `{kind}`,"))
        } else {
            (takes_the_rest && intent::is_beside_the_code(worded)).then(|| "its title".to_owned())
        };
        Self {
            task: Some(task),
            is_liable: changed.is_some_and(|changed| !changed.has_unknown_base) && !(takes_the_rest && owes_no_code),
            is_required,
            waiver,
            keeps_behaviour: intent::keeps_behaviour(worded),
            ..*self
        }
    }

    pub fn is_full(&self) -> bool {
        self.config.level == Level::Full
    }

    /// The task's own, or else the project's.
    pub fn changed_coverage(&self) -> Option<&ChangedCoverageCheck> {
        let own = self.task.and_then(|task| task.checks().changed_coverage.as_ref());
        own.or(self.config.checks.changed_coverage.as_ref())
    }

    /// The task's own, or else the project's. At `full` it runs without either.
    pub fn mutation(&self) -> Option<&MutationCheck> {
        self.task.and_then(|task| task.checks().mutation.as_ref()).or(self.config.checks.mutation.as_ref())
    }

    /// The least share of mutants to kill, with the setting that asks for it.
    pub fn mutation_minimum(&self) -> Option<(Percent, &'static str, &Place)> {
        let declared = self.mutation().and_then(|check| Some((check.min?, "mutation.min", &check.place)));
        let threshold = self.config.mutation_threshold.as_ref().filter(|_| self.is_full());
        declared.or(threshold.map(|threshold| (threshold.min, "mutation_threshold", &threshold.place)))
    }

    /// At the task's entry, where there is one.
    pub fn at_task(&self, finding: Finding) -> Finding {
        match self.task {
            Some(task) => finding.at(&task.place),
            None => finding,
        }
    }

    /// Makes minor the failures that the owner is spared, and tells the reviewer why.
    pub(super) fn soften(&self, check: &mut CheckResult) {
        let mut notes = Vec::new();
        for finding in check.findings.iter_mut().filter(|finding| finding.is_critical()) {
            if let Some(note) = self.excuse(finding.rule) {
                finding.severity = Severity::Minor;
                notes.extend(note.filter(|note| !notes.contains(note)));
            }
        }
        check.findings.extend(notes);
        if check.failed() {
            check.required &= check.findings.iter().any(Finding::is_critical);
        }
    }

    /// `None` when the failure stands. Otherwise, with what a reviewer should know of that.
    fn excuse(&self, rule: Rule) -> Option<Option<Finding>> {
        let wants_a_test = matches!(rule, Rule::Unexercised | Rule::ProvesNothing | Rule::Unnoticed);
        if wants_a_test && (!self.is_liable || !self.is_required) {
            return Some(None);
        }
        let by_title = (rule == Rule::ProvesNothing && self.keeps_behaviour).then_some("its title or type");
        if let Some(cause) = self.waiver.as_deref().or(by_title).filter(|_| wants_a_test) {
            let message = format!("{cause} spares this task the failure `{rule}`; check that it needs no proof");
            return Some(Some(self.at_task(Finding::new(Rule::OptedOut, message))));
        }
        let reason = self.accepted.filter(|_| !matches!(rule, Rule::ChangedCoverageMin | Rule::NoScratch))?;
        Some(Some(Finding::new(Rule::Accepted, format!("accepted: {reason}"))))
    }
}
