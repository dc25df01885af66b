//! Reads `checks`, of a task or of the project.

use std::collections::HashSet;
use std::time::Duration;

use super::values::{self, MAX_LIMIT};
use crate::document::{Entry, Node, Reader};
use crate::model::words::{clip, nearest};
use crate::model::{CheckKind, Checks, Command, CommandCheck, ComplexityCheck, CoverageCheck};

pub const COMMAND_KEYS: [&str; 8] = ["command", "must_pass", "timeout", "cwd", "env", "serial", "retries", "inputs"];
pub const TESTS_KEYS: [&str; 3] = ["coverage_min", "coverage_report", "test_report"];
pub const COVERAGE_KEYS: [&str; 2] = ["min", "report"];
pub const COMPLEXITY_KEYS: [&str; 4] = ["max_cyclomatic", "max_lines_per_function", "exclude", "must_pass"];

const KNOWN_CHECKS: [&str; 5] = ["types", "tests", "lint", "coverage", "complexity"];
const DEFAULT_TIMEOUT: Duration = Duration::from_secs(600);

pub fn read_checks(node: &Node, reader: &mut Reader) -> Checks {
    let mut checks = Checks::default();
    let mut names = HashSet::new();
    for entry in reader.entries(node, "checks", "{tests: make test}").unwrap_or_default() {
        let known = KNOWN_CHECKS.into_iter().find(|known| known.eq_ignore_ascii_case(&entry.key));
        let name = known.unwrap_or(&entry.key);
        if !names.insert(name) {
            reader.report(
                &entry.key_span,
                format!("duplicate key `{name}`"),
                "in another letter case",
                "keep one of the two",
            );
        }
        match name {
            "proof" if entry.value.flag().is_some() => {}
            "complexity" => checks.complexity = read_complexity(entry, reader),
            "coverage" if entry.value.entries().is_some() => read_coverage(entry, &mut checks, reader),
            "coverage" if entry.value.whole_number().is_some() => {
                reader.expected::<()>(&entry.value, name, "a mapping", "{min: 80}");
            }
            "tests" => read_tests(entry, &mut checks, reader),
            _ => checks.commands.extend(read_command(name, entry, &[], reader)),
        }
    }
    checks
}

fn read_command(name: &str, entry: &Entry, more_keys: &[&str], reader: &mut Reader) -> Option<CommandCheck> {
    let node = &entry.value;
    let short = node.text().map(str::trim).filter(|line| !line.is_empty());
    let line = short.or_else(|| reader.text(node, "command", "make test"));
    let meant = nearest(name, KNOWN_CHECKS).filter(|known| *known != name);
    if let Some(meant) = meant.filter(|_| line.is_none()) {
        let help = format!("did you mean `{meant}`? A check of any other name needs a `command`");
        reader.report(&entry.key_span, format!("unknown check `{}`", clip(name, 60)), "it has no command", help);
        return None;
    }
    reader.only_keys(node, &[&COMMAND_KEYS, more_keys].concat());
    let misspelled = || {
        node.entries()
            .unwrap_or_default()
            .iter()
            .any(|entry| *entry.key != *"command" && nearest(&entry.key, ["command"]).is_some())
    };
    if line.is_none() && node.get("command").is_none() && !misspelled() {
        let name = clip(name, 60);
        reader.report(
            &entry.key_span,
            format!("check `{name}` has no command"),
            "this check",
            format!("write it like `{name}: {{command: make {name}}}`"),
        );
    }
    let cwd = values::path(node, "cwd", reader).unwrap_or_else(|| ".".to_owned());
    let check = CommandCheck {
        name: name.to_owned(),
        kind: CheckKind::of_command(name),
        command: Command { line: line.unwrap_or_default().to_owned(), cwd, env: values::env(node, reader) },
        must_pass: reader.flag(node, "must_pass").unwrap_or(true),
        timeout: values::timeout(node, reader).unwrap_or(DEFAULT_TIMEOUT),
        serial: reader.flag(node, "serial").unwrap_or(false),
        retries: reader.number(node, "retries", 0..=100).unwrap_or(0),
        inputs: Some(values::path_texts(node, "inputs", reader)).filter(|inputs| !inputs.is_empty()),
        coverage_report: None,
        test_report: None,
        place: reader.text.place(entry.key_span.start),
    };
    line.and(Some(check))
}

fn read_tests(entry: &Entry, checks: &mut Checks, reader: &mut Reader) {
    let node = &entry.value;
    let command = read_command("tests", entry, &TESTS_KEYS, reader);
    let coverage_report = values::path(node, "coverage_report", reader);
    let test_report = values::path(node, "test_report", reader);
    let min = node
        .get("coverage_min")
        .and_then(|min| Some((values::percent(min, "coverage_min", reader)?, reader.place(min))));
    let Some(command) = command else { return };
    if let Some((min, place)) = min {
        let check = CoverageCheck { min, must_pass: command.must_pass, command: None, report: None, place };
        set_coverage(checks, check, entry, reader);
    }
    checks.commands.push(CommandCheck { coverage_report, test_report, ..command });
}

fn read_coverage(entry: &Entry, checks: &mut Checks, reader: &mut Reader) {
    let node = &entry.value;
    let mut report = values::path(node, "report", reader);
    let command = if node.entry("command").is_some() {
        read_command("coverage", entry, &COVERAGE_KEYS, reader)
    } else {
        reader.only_keys(node, &["min", "report", "command", "must_pass"]);
        None
    };
    let Some(min) = node.get("min") else {
        match command.filter(|_| report.is_none()) {
            // A command that enforces its own threshold.
            Some(command) => checks.commands.push(command),
            None => reader.report(
                &entry.key_span,
                "check `coverage` has no `min`",
                "this check",
                "add a minimum, like `min: 80`",
            ),
        }
        return;
    };
    let Some(min) = values::percent(min, "min", reader) else { return };
    let command =
        command.map(|command| CommandCheck { kind: CheckKind::Coverage, coverage_report: report.take(), ..command });
    let must_pass =
        command.as_ref().map_or_else(|| reader.flag(node, "must_pass").unwrap_or(true), |command| command.must_pass);
    let place = reader.text.place(entry.key_span.start);
    set_coverage(checks, CoverageCheck { min, must_pass, command, report, place }, entry, reader);
}

fn set_coverage(checks: &mut Checks, check: CoverageCheck, entry: &Entry, reader: &mut Reader) {
    if checks.coverage.replace(check).is_some() {
        let help = "keep either `tests.coverage_min` or `coverage.min`";
        reader.report(&entry.key_span, "the coverage minimum is set twice", "set again in this check", help);
    }
}

fn read_complexity(entry: &Entry, reader: &mut Reader) -> Option<ComplexityCheck> {
    let node = &entry.value;
    reader.entries(node, "complexity", "{max_cyclomatic: 10}")?;
    reader.only_keys(node, &COMPLEXITY_KEYS);
    Some(ComplexityCheck {
        max_cyclomatic: reader.number(node, "max_cyclomatic", 1..=MAX_LIMIT),
        max_lines: reader.number(node, "max_lines_per_function", 1..=MAX_LIMIT),
        exclude: values::path_texts(node, "exclude", reader),
        must_pass: reader.flag(node, "must_pass").unwrap_or(true),
        place: reader.text.place(entry.key_span.start),
    })
}
