//! What `--dry-run` prints: the tasks with their checks, and each distinct command once.

use std::collections::BTreeMap;

use super::style::{ACCENT, BOLD, DIM, PLAIN, Page, paint};
use crate::model::words::{clip, count};
use crate::model::{CheckKind, CheckResult, Verdict};

pub fn render(verdict: &Verdict) -> String {
    let mut page = Page::default();
    let mut selected = 0;
    for spec in &verdict.specs {
        page.line(0, format!("{}  {}", paint(BOLD, &spec.spec), paint(DIM, &spec.file)));
        for task in &spec.tasks {
            let own: Vec<String> = task.checks.iter().map(describe).collect();
            let what = if own.is_empty() {
                format!("skipped, {}", task.reason.as_deref().unwrap_or_default())
            } else {
                own.join(" · ")
            };
            selected += usize::from(!own.is_empty());
            page.line(
                2,
                format!("{} {}  {}", paint(BOLD, &task.id), paint(PLAIN, clip(&task.title, 50)), paint(DIM, what)),
            );
        }
        page.gap();
    }
    let of_tasks = verdict.tasks().flat_map(|task| task.checks.iter().map(|check| (&*task.id, check)));
    let mut commands: BTreeMap<usize, (&str, Vec<&str>)> = BTreeMap::new();
    for (owner, check) in verdict.checks.iter().map(|check| ("project", check)).chain(of_tasks) {
        if let Some(run) = &check.run {
            commands.entry(run.job).or_insert((&run.rerun, Vec::new())).1.push(owner);
        }
    }
    for (line, owners) in commands.values() {
        page.line(
            0,
            format!(
                "{} {}  {}",
                paint(DIM, "$"),
                paint(ACCENT, line),
                paint(DIM, format!("# {}", clip(&owners.join(" "), 60)))
            ),
        );
    }
    let proofs = verdict.tasks().filter(|task| task.checks.iter().any(|check| check.kind == CheckKind::Proof)).count();
    if proofs > 0 {
        let tasks = count(proofs, "task");
        page.line(
            0,
            paint(DIM, format!("proof then runs the tests of {tasks} in a scratch copy, with and without the change")),
        );
    }
    page.gap();
    page.line(
        0,
        format!(
            "{} {} would run for {}. Nothing ran, and nothing was written.",
            paint(BOLD, "Valid:"),
            count(commands.len(), "command"),
            count(selected, "task")
        ),
    );
    page.finish()
}

fn describe(check: &CheckResult) -> String {
    match (check.name.as_str(), check.limit) {
        (name, _) if check.project => format!("project {name}"),
        (name, Some(limit)) if check.kind.measures_a_share() => format!("{name} ≥ {limit}%"),
        (name, Some(limit)) => format!("{name} ≤ {limit}"),
        (name, None) => name.to_owned(),
    }
}
