//! What a check of the whole run means for each task: it fails those whose lines it names, and holds the others.

use std::collections::{BTreeSet, HashMap, HashSet};

use crate::change::Change;
use crate::lang::{is_source, is_test_file};
use crate::model::pattern::Pattern;
use crate::model::{
    CheckOutcome, CheckResult, Finding, Observation, Rule, Severity, Task, TaskFiles, TaskKey, TestOutcome, TestRun,
};

/// A check of the run that every selected task depends on.
pub struct RunCheck {
    pub result: CheckResult,
    /// Whether passing it says something about a task's work.
    pub verifies: bool,
    blame: Blame,
}

enum Blame {
    ByPlace {
        /// Any task that has one of these files is blamed.
        files: HashSet<String>,
        /// Changed files in which the change brought a finding. Only their owners are blamed.
        changed: BTreeSet<String>,
    },
    /// What it has to say to each task that it concerns.
    ByTask(HashMap<TaskKey, Finding>),
}

impl RunCheck {
    /// It blames by the places of its findings.
    pub fn new(result: CheckResult, change: Option<&Change>) -> Self {
        let (mut files, mut changed) = (HashSet::new(), BTreeSet::new());
        // Beside old findings, the others are known to be new, wherever they are.
        let was_compared = result.findings.iter().any(|finding| finding.old);
        for finding in result.findings.iter().filter(|it| !it.old && (it.is_critical() || !result.required)) {
            let Some(file) = &finding.file else { continue };
            match change.filter(|_| finding.rule == Rule::LintFinding) {
                Some(change) if was_compared || is_on_a_changed_line(finding, file, change) => {
                    changed.insert(file.clone());
                }
                Some(_) => {}
                None => {
                    files.insert(file.clone());
                }
            }
        }
        Self { result, verifies: true, blame: Blame::ByPlace { files, changed } }
    }

    /// It knows which tasks it concerns, and says nothing about their work.
    pub fn of_tasks(result: CheckResult, findings: HashMap<TaskKey, Finding>) -> Self {
        Self { result, verifies: false, blame: Blame::ByTask(findings) }
    }

    /// Where the command's failure is not split into findings, it blames by the files that its output names.
    pub fn of_command(
        result: CheckResult,
        observation: &Observation,
        tasks: &[TaskFiles],
        change: Option<&Change>,
    ) -> Self {
        let mut check = Self::new(result, change);
        let result = &check.result;
        let is_split = result.findings.iter().any(|finding| finding.rule == Rule::LintFinding || finding.old);
        if let Blame::ByPlace { files, changed } = &mut check.blame
            && result.failed()
            && !result.blameless
            && !is_split
        {
            let named = named_files(observation, tasks);
            match observation.test_run.as_deref().zip(change) {
                Some((run, change)) => {
                    files.extend(places_of_failures(run, named));
                    changed.extend(only_file_reached(run, change));
                }
                None => files.extend(named),
            }
        }
        check
    }

    /// `Skipped` when it holds the task back without blaming it.
    pub fn on_task(&self, task: &Task, own_files: &[String], change: Option<&Change>) -> CheckResult {
        let (result, findings) = match &self.blame {
            Blame::ByTask(findings) => self.of_finding(findings.get(&task.key())),
            Blame::ByPlace { .. } if self.result.is_only_old() => (CheckOutcome::Pass, Vec::new()),
            Blame::ByPlace { files, changed } if self.result.failed() => {
                let owned =
                    || changed.iter().find(|file| change.is_some_and(|it| answers_for(task, own_files, file, it)));
                let is_its_own = |file: &&String| change.is_none_or(|change| has_in_earnest(task, file, change));
                self.of_failure(own_files.iter().filter(|file| files.contains(*file)).find(is_its_own).or_else(owned))
            }
            Blame::ByPlace { .. } => {
                let flaky = self.result.findings.iter().filter(|finding| finding.rule == Rule::Flaky);
                (self.result.result, flaky.cloned().collect())
            }
        };
        self.result.on_task(result, findings)
    }

    fn of_failure(&self, blamed_for: Option<&String>) -> (CheckOutcome, Vec<Finding>) {
        let (name, required) = (&self.result.name, self.result.required);
        let message = match blamed_for {
            Some(file) => format!("the run's {name} check failed, and names {file}"),
            None if required => return (CheckOutcome::Skipped, Vec::new()),
            None => format!("the run's optional {name} check failed"),
        };
        (CheckOutcome::Fail, vec![Finding::new(Rule::ProjectCheck, message).minor_unless(required)])
    }

    fn of_finding(&self, finding: Option<&Finding>) -> (CheckOutcome, Vec<Finding>) {
        let outcome = match finding.map(|finding| finding.severity) {
            Some(Severity::Critical) => CheckOutcome::Fail,
            _ if self.result.blocks() => CheckOutcome::Skipped,
            Some(Severity::Minor) => self.result.result,
            None => CheckOutcome::Pass,
        };
        (outcome, Vec::from_iter(finding.cloned()))
    }
}

fn is_on_a_changed_line(finding: &Finding, file: &str, change: &Change) -> bool {
    match finding.line.zip(change.diff(file)) {
        Some((line, diff)) => diff.lines.contains(&line),
        None => change.has_changed(file),
    }
}

/// Changed source belongs to the task that owns its lines. Any other file belongs to each task that has it.
fn answers_for(task: &Task, own_files: &[String], file: &String, change: &Change) -> bool {
    let has_owner =
        change.work.contains(file) && is_source(file) && !is_test_file(file) && !change.left_to_run.contains(file);
    if has_owner {
        return change.of(task).owned.contains(file);
    }
    own_files.binary_search(file).is_ok() && has_in_earnest(task, file, change)
}

/// For one of the task's files. "Create `tests/`" does not make a task answer for all that is ever put there.
fn has_in_earnest(task: &Task, file: &String, change: &Change) -> bool {
    !task.rules.hints_are_prose
        || change.of(task).owned.contains(file)
        || task.paths().any(|path| path.text == *file)
        || task.declared_files().any(|path| Pattern::new(&path.text).matches(file))
}

/// A backtrace names every file that a call went through. Where the failures themselves name some, only those count.
fn places_of_failures(run: &TestRun, named: Vec<String>) -> Vec<String> {
    let is_place = |file: &&String| {
        run.failures().any(|failure| failure.file.as_ref() == Some(file) || failure.message.contains(file.as_str()))
    };
    let places: Vec<String> = named.iter().filter(is_place).cloned().collect();
    if places.is_empty() { named } else { places }
}

/// The changed file whose lines the failed tests executed. Of several, nothing tells which is at fault.
fn only_file_reached(run: &TestRun, change: &Change) -> Option<String> {
    let is_red = |position: &usize| run.tests.get(*position).is_some_and(|test| test.outcome == TestOutcome::Failed);
    let mut reached = run.lines.iter().filter(|(file, measured)| {
        let mut of_red = measured.reaches.iter().filter(|reach| reach.tests.iter().any(is_red));
        change.diff(file).is_some_and(|diff| of_red.any(|reach| !reach.lines.is_disjoint(&diff.lines)))
    });
    reached.next().filter(|_| reached.next().is_none()).map(|(file, _)| file.clone())
}

/// The tasks' files that the output names. The end of a path counts when exactly one file fits.
fn named_files(observation: &Observation, tasks: &[TaskFiles]) -> Vec<String> {
    let files: HashSet<&String> = tasks.iter().flat_map(|files| files.all.iter()).collect();
    let (mut named, mut by_ending) = (Vec::new(), HashMap::<&str, Vec<&String>>::new());
    for file in files {
        let endings = file.match_indices('/').map(|(at, _)| &file[at + 1..]);
        for ending in endings.filter(|ending| observation.names.contains(*ending)) {
            by_ending.entry(ending).or_default().push(file);
        }
        // The output is read by words, which a name with spaces is not.
        if observation.names.contains(&format!("/{file}")) || (file.contains(' ') && observation.output.contains(file))
        {
            named.push(file.clone());
        }
    }
    named.extend(by_ending.into_values().filter(|fits| fits.len() == 1).map(|fits| fits[0].clone()));
    named
}
