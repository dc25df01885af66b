//! The report that a person reads: task by task, each failure with its cause, and a summary.

use std::collections::{HashMap, HashSet};

use super::style::{ACCENT, BAD, BOLD, DIM, GOOD, PLAIN, Page, WARN, paint};
use super::summary;
use crate::model::words::{clip, duration, last_lines};
use crate::model::{
    CheckKind, CheckOutcome, CheckResult, CommandRun, Outcome, Severity, SpecVerdict, TaskVerdict, Verdict,
};

const FINDINGS_SHOWN: usize = 8;
const OUTPUT_LINES: usize = 15;
/// Past this many tasks, those that did not fail are counted and not listed.
const TASKS_LISTED: usize = 50;

struct Writer {
    page: Page,
    verbose: bool,
    lists_passes: bool,
    /// Who first showed each job's output.
    shown: HashMap<usize, String>,
}

/// `command` starts the same kind of run again.
pub fn render(verdict: &Verdict, verbose: bool, command: &str) -> String {
    let lists_passes = verbose || verdict.summary.passed <= TASKS_LISTED;
    let mut writer = Writer { page: Page::default(), verbose, lists_passes, shown: HashMap::new() };
    if !verdict.checks.is_empty() {
        writer.page.line(0, paint(BOLD, "Project"));
        verdict.checks.iter().for_each(|check| writer.check(check, 2, "Project"));
    }
    for spec in verdict.specs.iter().filter(|spec| verbose || spec.tasks.iter().any(|task| !task.checks.is_empty())) {
        writer.spec(spec);
    }
    writer.page.gap();
    summary::write(&mut writer.page, verdict, command);
    writer.page.finish()
}

impl Writer {
    fn spec(&mut self, spec: &SpecVerdict) {
        self.page.gap();
        self.page.line(0, format!("{}  {}", paint(BOLD, &spec.spec), paint(DIM, &spec.file)));
        let mut groups: Vec<(String, Vec<&str>)> = Vec::new();
        for task in &spec.tasks {
            let group = match task.result {
                Outcome::Skipped => format!("skipped, {}", task.reason.as_deref().unwrap_or_default()),
                Outcome::Pass if !self.lists_passes => "passed".to_owned(),
                Outcome::PassWithIssues if !self.lists_passes => {
                    "passed with minor issues (--verbose shows them)".to_owned()
                }
                _ => {
                    self.task(task);
                    continue;
                }
            };
            match groups.iter().position(|(name, _)| *name == group) {
                Some(at) => groups[at].1.push(&task.id),
                None => groups.push((group, vec![&task.id])),
            }
        }
        for (group, ids) in groups {
            let mark = if group.starts_with("passed") { paint(GOOD, "✓") } else { paint(DIM, "-") };
            self.page.line(
                2,
                format!("{mark} {}", paint(DIM, format!("{} {group}: {}", ids.len(), clip(&ids.join(" "), 60)))),
            );
        }
    }

    fn task(&mut self, task: &TaskVerdict) {
        let mark = match task.result {
            Outcome::Fail => paint(BAD, "✗"),
            Outcome::PassWithIssues => paint(WARN, "✓"),
            _ => paint(GOOD, "✓"),
        };
        let waits = task.awaiting_review.then_some("awaits review");
        let note = task
            .change
            .as_deref()
            .into_iter()
            .chain(waits)
            .map(|note| paint(ACCENT, format!("  → {note}")))
            .collect::<String>();
        self.page.line(2, format!("{mark} {} {}{note}", paint(BOLD, &task.id), paint(PLAIN, clip(&task.title, 80))));
        let (quiet, loud): (Vec<_>, Vec<_>) =
            task.checks.iter().partition(|check| check.findings.is_empty() && !self.verbose);
        let mut names = HashSet::new();
        let passed = quiet.into_iter().filter(|check| check.result == CheckOutcome::Pass && names.insert(&check.name));
        let passed: Vec<String> = passed
            .map(|check| [Some(check.name.clone()), figure(check)].into_iter().flatten().collect::<Vec<_>>().join(" "))
            .collect();
        if !passed.is_empty() {
            self.page.line(4, paint(DIM, format!("✓ {}", passed.join(" · "))));
        }
        loud.into_iter().for_each(|check| self.check(check, 4, &task.id));
    }

    fn check(&mut self, check: &CheckResult, indent: usize, owner: &str) {
        let mark = match check.result {
            CheckOutcome::Skipped => paint(DIM, "-"),
            _ if check.blocks() => paint(BAD, "✗"),
            _ if !check.findings.is_empty() => paint(WARN, "!"),
            _ => paint(GOOD, "✓"),
        };
        let time =
            check.run.as_ref().filter(|run| run.attempts > 0 && !run.cached).map(|run| duration(run.duration_ms));
        let facts: Vec<String> = [figure(check), time].into_iter().flatten().collect();
        self.page.line(
            indent,
            format!(
                "{mark} {}{}",
                paint(PLAIN, &check.name),
                facts.iter().map(|fact| paint(DIM, format!("  {fact}"))).collect::<String>()
            ),
        );
        let most = if self.verbose { usize::MAX } else { FINDINGS_SHOWN };
        self.page.some(indent + 2, &check.findings, most, |page, finding| {
            let style = if finding.severity == Severity::Critical { PLAIN } else { WARN };
            page.line(indent + 2, paint(style, finding.located_message()));
            for line in finding.detail.iter().flat_map(|detail| detail.lines()).take(most.saturating_mul(5)) {
                let style = [("+", GOOD), ("-", BAD)]
                    .into_iter()
                    .find(|(sign, _)| line.starts_with(sign))
                    .map_or(DIM, |(_, style)| style);
                page.line(indent + 4, paint(style, line));
            }
        });
        if let Some(run) = check.run.as_ref().filter(|_| check.failed() || self.verbose) {
            self.output(run, indent + 2, owner);
        }
    }

    fn output(&mut self, run: &CommandRun, indent: usize, owner: &str) {
        if let Some(first) = self.shown.get(&run.job) {
            return self.page.line(indent, paint(DIM, format!("same command as under {first}")));
        }
        self.shown.insert(run.job, owner.to_owned());
        let output = if self.verbose { run.output.trim_end() } else { last_lines(&run.output, OUTPUT_LINES, 3000) };
        for line in output.lines() {
            self.page.line(indent, format!("{} {}", paint(DIM, "│"), paint(PLAIN, line)));
        }
        for (number, line) in run.rerun.lines().enumerate() {
            self.page
                .line(indent, format!("{} {}", paint(DIM, if number == 0 { "$" } else { ">" }), paint(ACCENT, line)));
        }
    }
}

/// What a check measured, in a few characters.
fn figure(check: &CheckResult) -> Option<String> {
    let run = check.run.as_ref();
    let measured = match (check.kind, check.value, run.and_then(|run| run.tests.as_ref())) {
        (kind, Some(value), _) if kind.measures_a_share() => Some(format!("{value}%")),
        (CheckKind::Complexity, Some(value), _) => Some(format!("max {value}")),
        (_, _, Some(tests)) => {
            let counts = [(tests.passed, "passed"), (tests.failed, "failed"), (tests.skipped, "skipped")];
            Some(
                counts
                    .iter()
                    .filter(|(number, word)| *number > 0 || *word == "passed")
                    .map(|(number, word)| format!("{number} {word}"))
                    .collect::<Vec<_>>()
                    .join(", "),
            )
        }
        _ => None,
    };
    let parts: Vec<String> =
        measured.into_iter().chain(run.filter(|run| run.cached).map(|_| "cached".to_owned())).collect();
    (!parts.is_empty()).then(|| format!("({})", parts.join(", ")))
}
