//! The keys of the `verification` block. Those of the settings are in `config/keys.rs`.

use super::key::{Field, Guard, Key, lowered, raised, turned_off, went};
use crate::model::pattern::Pattern;
use crate::model::words::duration;
use crate::model::{
    Block, ChangedCoverageCheck, CommandCheck, ComplexityCheck, CoverageCheck, Mention, MutationCheck, Rule, VerifiedBy,
};

/// Every check has this key.
macro_rules! must_pass {
    () => {
        Key {
            name: "must_pass",
            about: "With `false`, a failure of the check is a minor issue.",
            default: "`true`",
            field: Field::Flag(|check, on| check.must_pass = on),
            guard: Guard::Weakened(Rule::OptionalCheck, |old, new| turned_off(old.must_pass, new.must_pass)),
        }
    };
}

pub const BLOCK: &[Key<Block>] = &[
    Key {
        name: "files",
        about: "The task's files, folders or globs, from the root.",
        default: "",
        field: Field::Paths(|block, paths| block.files = paths),
        guard: Guard::InContext,
    },
    Key {
        name: "checks",
        about: "The task's checks, by name. Any name with a command is a check.",
        default: "",
        field: Field::Checks(|block, checks| block.checks = checks),
        guard: Guard::InContext,
    },
    Key {
        name: "addresses_requirements",
        about: "The ids of the requirements that the task addresses.",
        default: "",
        field: Field::Ids(|block, ids| block.requirements = ids),
        guard: Guard::InContext,
    },
    Key {
        name: "verified_by",
        about: "For each requirement's id, the names of its tests. A `*` stands for any text.",
        default: "",
        field: Field::TestsByRequirement(|block, links| block.verified_by = links),
        guard: Guard::Weakened(Rule::ChangedLink, |old, new| relinked(&old.verified_by, &new.verified_by)),
    },
    Key {
        name: "proof",
        about: "With `false`, the task's tests need not fail without its change.",
        default: "`true`",
        field: Field::Flag(|block, on| block.waives_proof = !on),
        guard: Guard::Weakened(Rule::RemovedCheck, |old, new| turned_off(!old.waives_proof, !new.waives_proof)),
    },
];

pub const COMMAND: &[Key<CommandCheck>] = &[
    Key {
        name: "command",
        about: "A shell line that must exit 0.",
        default: "",
        field: Field::ShellLine(|check, line| check.command.line = line),
        guard: Guard::Changed(Rule::ChangedCommand, |check| check.command.evenly_spaced()),
    },
    must_pass!(),
    Key {
        name: "timeout",
        about: "Seconds, or a duration such as `90s` or `5m`.",
        default: "`10m`",
        field: Field::Timeout(|check, timeout| check.timeout = timeout),
        guard: Guard::Harmless,
    },
    Key {
        name: "cwd",
        about: "The folder to run in, from the root.",
        default: "the root",
        field: Field::Path(|check, folder| check.command.cwd = folder),
        guard: Guard::Changed(Rule::ChangedCommand, |check| check.command.cwd.clone()),
    },
    Key {
        name: "env",
        about: "More environment variables.",
        default: "",
        field: Field::Environment(|check, env| check.command.env = env),
        guard: Guard::Changed(Rule::ChangedCommand, |check| check.command.exports().join("\n")),
    },
    Key {
        name: "serial",
        about: "Run while no other command does.",
        default: "`false`",
        field: Field::Flag(|check, on| check.serial = on),
        guard: Guard::Harmless,
    },
    Key {
        name: "retries",
        about: "How often to try again after a failure. A pass after one is reported as flaky.",
        default: "`0`",
        field: Field::Retries(|check, retries| check.retries = retries),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| raised(Some(old.retries), Some(new.retries))),
    },
    Key {
        name: "inputs",
        about: "The paths that decide the result, for the cache.",
        default: "every file",
        field: Field::Paths(|check, paths| check.inputs = Some(texts(paths)).filter(|inputs| !inputs.is_empty())),
        guard: Guard::Weakened(Rule::FewerInputs, |old, new| narrowed(old.inputs.as_deref(), new.inputs.as_deref()?)),
    },
];

/// Beside `COMMAND`, in every check that runs tests.
pub const TESTS: &[Key<CommandCheck>] = &[Key {
    name: "test_report",
    about: "The JUnit reports that the command writes: a file, a folder or a glob, from the root.",
    default: "",
    field: Field::Path(|check, path| check.test_report = Some(path)),
    guard: Guard::Weakened(Rule::ChangedReport, |old, new| {
        let before = old.test_report.as_ref()?;
        (new.test_report.as_ref() != Some(before)).then(|| went(before, new.test_report.as_ref()))
    }),
}];

/// Beside `TESTS`, in `tests` itself, which coverage measures.
pub const MAIN_TESTS: &[Key<CommandCheck>] = &[Key {
    name: "coverage_report",
    about: "The coverage report that the command writes, from the root.",
    default: "",
    field: Field::Path(|check, path| check.coverage_report = Some(path)),
    guard: Guard::Changed(Rule::ChangedReport, |check| check.coverage_report.clone().unwrap_or_default()),
}];

/// The short way to declare `coverage`, inside `tests`. The guard compares it as `COVERAGE`.
pub const COVERAGE_IN_TESTS: &[Key<CoverageCheck>] = &[Key {
    name: "coverage_min",
    about: "The least coverage of the task's source files, in percent.",
    default: "`coverage_threshold`",
    field: Field::Percentage(|check, min| check.min = min),
    guard: Guard::InContext,
}];

pub const COVERAGE: &[Key<CoverageCheck>] = &[
    Key {
        name: "min",
        about: "The least coverage of the task's source files, in percent.",
        default: "",
        field: Field::Percentage(|check, min| check.min = min),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| lowered(Some(old.min), Some(new.min))),
    },
    Key {
        name: "report",
        about: "The coverage report to read. With neither this nor a `command`, `tests` is measured.",
        default: "",
        field: Field::Path(|check, path| check.report = Some(path)),
        guard: Guard::Changed(Rule::ChangedReport, |check| check.report.clone().unwrap_or_default()),
    },
    must_pass!(),
];

pub const COMPLEXITY: &[Key<ComplexityCheck>] = &[
    Key {
        name: "max_cyclomatic",
        about: "The highest cyclomatic complexity of a function.",
        default: "`complexity_max`",
        field: Field::Limit(|check, limit| check.max_cyclomatic = Some(limit)),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| raised(old.max_cyclomatic, new.max_cyclomatic)),
    },
    Key {
        name: "max_lines_per_function",
        about: "The most lines, from a function's first to its last.",
        default: "",
        field: Field::Limit(|check, limit| check.max_lines = Some(limit)),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| raised(old.max_lines, new.max_lines)),
    },
    Key {
        name: "exclude",
        about: "Globs of files to leave out. One without a `/` also matches a file's name alone.",
        default: "",
        field: Field::Paths(|check, globs| check.exclude = texts(globs)),
        guard: Guard::Weakened(Rule::NewExclude, |old, new| widened(&old.exclude, &new.exclude)),
    },
    must_pass!(),
];

pub const CHANGED_COVERAGE: &[Key<ChangedCoverageCheck>] = &[
    Key {
        name: "min",
        about: "The least share of the changed executable lines that must run, in percent.",
        default: "",
        field: Field::Percentage(|check, min| check.min = Some(min)),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| lowered(old.min, new.min)),
    },
    must_pass!(),
];

pub const MUTATION: &[Key<MutationCheck>] = &[
    Key {
        name: "min",
        about: "The least share of mutants that the tests must kill, in percent.",
        default: "",
        field: Field::Percentage(|check, min| check.min = Some(min)),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| lowered(old.min, new.min)),
    },
    Key {
        name: "max_mutants",
        about: "The most mutants to try.",
        default: "`50`",
        field: Field::Limit(|check, limit| check.max_mutants = limit),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| lowered(Some(old.max_mutants), Some(new.max_mutants))),
    },
    Key {
        name: "timeout",
        about: "The time for all mutants together.",
        default: "`5m`",
        field: Field::Timeout(|check, timeout| check.timeout = timeout),
        guard: Guard::Weakened(Rule::LooserThreshold, |old, new| {
            let shown = |check: &MutationCheck| duration(check.timeout.as_millis() as u64);
            (new.timeout < old.timeout).then(|| went(shown(old), Some(shown(new))))
        }),
    },
    must_pass!(),
];

fn texts(mentions: Vec<Mention>) -> Vec<String> {
    mentions.into_iter().map(|mention| mention.text).collect()
}

fn is_among(path: &str, patterns: &[String]) -> bool {
    patterns.iter().any(|pattern| pattern == path || Pattern::new(pattern).matches(path))
}

fn widened(before: &[String], after: &[String]) -> Option<String> {
    let added: Vec<&str> = after.iter().map(String::as_str).filter(|glob| !is_among(glob, before)).collect();
    (!added.is_empty()).then(|| format!("now has {}", added.join(", ")))
}

/// No list stands for every file.
fn narrowed(before: Option<&[String]>, after: &[String]) -> Option<String> {
    let watches_less = before.is_none_or(|before| before.iter().any(|input| !is_among(input, after)));
    watches_less.then(|| "were narrowed, so its cached pass lasts longer".to_owned())
}

fn relinked(before: &[VerifiedBy], after: &[VerifiedBy]) -> Option<String> {
    let has_other_tests = |new: &&VerifiedBy| {
        let old = before.iter().find(|old| old.requirement.text == new.requirement.text);
        old.is_some_and(|old| old.tests.iter().any(|test| !new.tests.contains(test)))
    };
    after.iter().find(has_other_tests).map(|link| format!("names other tests for {}", link.requirement.text))
}
