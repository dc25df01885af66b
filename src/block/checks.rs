//! Reads `checks`, of a task or of the project.

use std::collections::HashSet;

use super::key::{Key, names, read_keys};
use super::keys;
use crate::document::{Entry, Node, Reader};
use crate::model::words::{clip, nearest};
use crate::model::{
    ChangedCoverageCheck, CheckKind, Checks, CommandCheck, ComplexityCheck, CoverageCheck, MutationCheck, Place,
};

/// The checks that may be written in any letter case.
const KNOWN_CHECKS: [&str; 5] = ["types", "tests", "lint", "coverage", "complexity"];
/// With a command, one of these is a plain command.
const MEASURES: [&str; 2] = ["changed_coverage", "mutation"];

pub fn read_checks(node: &Node, reader: &mut Reader) -> Checks {
    let mut checks = Checks::default();
    let mut seen = HashSet::new();
    for entry in reader.entries(node, "checks", "{tests: make test}").unwrap_or_default() {
        let value = &entry.value;
        let is_measure =
            value.whole_number().is_some() || (value.entries().is_some() && value.entry("command").is_none());
        let mut known = KNOWN_CHECKS.into_iter().chain(MEASURES.into_iter().filter(|_| is_measure));
        let name = known.find(|known| known.eq_ignore_ascii_case(&entry.key)).unwrap_or(&entry.key);
        if !seen.insert(name) {
            let message = format!("duplicate key `{name}`");
            reader.report(&entry.key_span, message, "in another letter case", "keep one of the two");
        }
        let place = reader.text.place(entry.key_span.start);
        match name {
            "proof" if value.flag().is_some() => {}
            "complexity" => {
                let check = ComplexityCheck { must_pass: true, place, ..ComplexityCheck::default() };
                checks.complexity = read_measure(name, value, keys::COMPLEXITY, check, "{max_cyclomatic: 10}", reader);
            }
            "changed_coverage" if is_measure => {
                let check = ChangedCoverageCheck { min: None, must_pass: true, place };
                checks.changed_coverage = read_measure(name, value, keys::CHANGED_COVERAGE, check, "{min: 80}", reader);
            }
            "mutation" if is_measure => {
                let check = MutationCheck { place, ..MutationCheck::default() };
                checks.mutation = read_measure(name, value, keys::MUTATION, check, "{min: 80}", reader);
            }
            "coverage" if is_measure || value.entries().is_some() => read_coverage(entry, place, &mut checks, reader),
            "tests" => read_main_tests(entry, &mut checks, reader),
            _ => checks.commands.extend(read_command(name, entry, &[], reader)),
        }
    }
    checks
}

/// A check that runs no command of its own. `check` holds its defaults.
fn read_measure<T>(
    name: &str,
    node: &Node,
    keys: &[Key<T>],
    mut check: T,
    example: &str,
    reader: &mut Reader,
) -> Option<T> {
    reader.entries(node, name, example)?;
    reader.only_keys(node, &names(keys));
    read_keys(keys, node, &mut check, reader);
    Some(check)
}

/// The caller reads `more_keys`.
fn read_command(name: &str, entry: &Entry, more_keys: &[&str], reader: &mut Reader) -> Option<CommandCheck> {
    let node = &entry.value;
    let line = node.text().map(str::trim).unwrap_or_default();
    let mut check = CommandCheck::new(name, line, reader.text.place(entry.key_span.start));
    let lacks_command = line.is_empty() && node.get("command").is_none();
    let meant = || nearest(name, KNOWN_CHECKS.into_iter().chain(MEASURES)).filter(|known| *known != name);
    if let Some(meant) = lacks_command.then(meant).flatten() {
        let help = format!("did you mean `{meant}`? A check of any other name needs a `command`");
        reader.report(&entry.key_span, format!("unknown check `{}`", clip(name, 60)), "it has no command", help);
        return None;
    }
    let of_tests = if check.kind == CheckKind::Tests { keys::TESTS } else { &[] };
    reader.only_keys(node, &[&names(keys::COMMAND), &names(of_tests), more_keys].concat());
    if lacks_command && !has_misspelled_command(node) {
        let name = clip(name, 60);
        let example = if MEASURES.contains(&&*name) { "min: 80".to_owned() } else { format!("command: make {name}") };
        let help = format!("write it like `{name}: {{{example}}}`");
        reader.report(&entry.key_span, format!("check `{name}` has no command"), "this check", help);
    }
    read_keys(keys::COMMAND, node, &mut check, reader);
    read_keys(of_tests, node, &mut check, reader);
    (!check.command.line.is_empty()).then_some(check)
}

/// That is reported as an unknown key already.
fn has_misspelled_command(node: &Node) -> bool {
    let is_near = |entry: &Entry| *entry.key != *"command" && nearest(&entry.key, ["command"]).is_some();
    node.entries().unwrap_or_default().iter().any(is_near)
}

fn read_main_tests(entry: &Entry, checks: &mut Checks, reader: &mut Reader) {
    let node = &entry.value;
    let more_keys = [names(keys::MAIN_TESTS), names(keys::COVERAGE_IN_TESTS)].concat();
    let Some(mut tests) = read_command("tests", entry, &more_keys, reader) else { return };
    read_keys(keys::MAIN_TESTS, node, &mut tests, reader);
    if let Some(min) = node.get("coverage_min") {
        let mut coverage =
            CoverageCheck { must_pass: tests.must_pass, place: reader.place(min), ..CoverageCheck::default() };
        read_keys(keys::COVERAGE_IN_TESTS, node, &mut coverage, reader);
        set_coverage(checks, coverage, entry, reader);
    }
    checks.commands.push(tests);
}

fn read_coverage(entry: &Entry, place: Place, checks: &mut Checks, reader: &mut Reader) {
    let node = &entry.value;
    if reader.entries(node, "coverage", "{min: 80}").is_none() {
        return;
    }
    let mut coverage = CoverageCheck { must_pass: true, place, ..CoverageCheck::default() };
    read_keys(keys::COVERAGE, node, &mut coverage, reader);
    let command = if node.entry("command").is_some() {
        read_command("coverage", entry, &names(keys::COVERAGE), reader)
    } else {
        reader.only_keys(node, &[names(keys::COVERAGE), vec!["command"]].concat());
        None
    };
    if node.get("min").is_none() {
        match command.filter(|_| coverage.report.is_none()) {
            // A command that enforces its own threshold.
            Some(command) => checks.commands.push(command),
            None => {
                let help = "add a minimum, like `min: 80`";
                reader.report(&entry.key_span, "check `coverage` has no `min`", "this check", help);
            }
        }
        return;
    }
    if let Some(command) = command {
        let coverage_report = coverage.report.take();
        coverage.command = Some(CommandCheck { kind: CheckKind::Coverage, coverage_report, ..command });
    }
    set_coverage(checks, coverage, entry, reader);
}

fn set_coverage(checks: &mut Checks, check: CoverageCheck, entry: &Entry, reader: &mut Reader) {
    if checks.coverage.replace(check).is_some() {
        let help = "keep either `tests.coverage_min` or `coverage.min`";
        reader.report(&entry.key_span, "the coverage minimum is set twice", "set again in this check", help);
    }
}
