//! What a check of the whole run means for each task: its failure lands on the tasks that it names.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use crate::model::{CheckOutcome, CheckResult, Finding, Rule, Severity, Task, TaskFiles};

/// A task's file and id.
pub type TaskKey = (Arc<str>, String);

pub fn task_key(task: &Task) -> TaskKey {
    (task.place.file.clone(), task.id.clone())
}

/// A check of the run that every selected task depends on.
pub struct RunCheck {
    pub result: CheckResult,
    /// Whether passing it says something about a task's work.
    pub verifies: bool,
    /// The files that its failure names.
    named: HashSet<String>,
    /// In place of files: what it has to say to each task that it concerns.
    landed: Option<HashMap<TaskKey, Finding>>,
}

impl RunCheck {
    /// It names the files of its findings.
    pub fn new(result: CheckResult, verifies: bool) -> Self {
        let failing =
            result.findings.iter().filter(|finding| finding.severity == Severity::Critical || !result.required);
        let named = failing.filter_map(|finding| finding.file.clone()).collect();
        Self { result, verifies, named, landed: None }
    }

    /// It knows which tasks it concerns, and says nothing about their work.
    pub fn of_tasks(result: CheckResult, landed: HashMap<TaskKey, Finding>) -> Self {
        Self { result, verifies: false, named: HashSet::new(), landed: Some(landed) }
    }

    /// It names what its command's output does. The end of a path counts when exactly one file fits.
    pub fn of_command(result: CheckResult, names: &BTreeSet<String>, tasks: &[TaskFiles]) -> Self {
        let mut check = Self::new(result, true);
        let Some(run) = check.result.run.as_ref().filter(|_| check.result.failed() && !check.result.blameless) else {
            return check;
        };
        let files: HashSet<&String> = tasks.iter().flat_map(|files| files.all.iter()).collect();
        let mut by_ending: HashMap<&str, Vec<&String>> = HashMap::new();
        for file in files {
            let endings =
                file.match_indices('/').map(|(at, _)| &file[at + 1..]).filter(|ending| names.contains(*ending));
            endings.for_each(|ending| by_ending.entry(ending).or_default().push(file));
            // The output is read by words, which a name with spaces is not.
            if names.contains(&format!("/{file}")) || (file.contains(' ') && run.output.contains(file)) {
                check.named.insert(file.clone());
            }
        }
        check.named.extend(by_ending.into_values().filter(|fits| fits.len() == 1).map(|fits| fits[0].clone()));
        check
    }

    /// `Skipped` when it holds the task back without blaming it.
    pub fn on_task(&self, task: &Task, files: &[String]) -> CheckResult {
        let (name, required) = (&self.result.name, self.result.required);
        let named = || files.iter().find(|file| self.named.contains(*file));
        let failure =
            |message| (CheckOutcome::Fail, vec![Finding::new(Rule::ProjectCheck, message).minor_unless(required)]);
        let (result, findings) = match (&self.landed, self.result.result) {
            (Some(landed), _) => self.landing(landed.get(&task_key(task))),
            (None, CheckOutcome::Fail) => match named() {
                Some(file) => failure(format!("the run's {name} check failed, and names {file}")),
                None if required => (CheckOutcome::Skipped, Vec::new()),
                None => failure(format!("the run's optional {name} check failed")),
            },
            (None, outcome) => {
                (outcome, self.result.findings.iter().filter(|finding| finding.rule == Rule::Flaky).cloned().collect())
            }
        };
        self.result.on_task(result, findings)
    }

    fn landing(&self, finding: Option<&Finding>) -> (CheckOutcome, Vec<Finding>) {
        let outcome = match finding.map(|finding| finding.severity) {
            Some(Severity::Critical) => CheckOutcome::Fail,
            _ if self.result.blocks() => CheckOutcome::Skipped,
            Some(Severity::Minor) => self.result.result,
            None => CheckOutcome::Pass,
        };
        (outcome, Vec::from_iter(finding.cloned()))
    }
}
