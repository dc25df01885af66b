//! What a task's words ask for. These are guesses, so they only ever soften a finding or add a minor one.

use std::collections::HashSet;

use crate::lang::{is_source, is_test_file};
use crate::model::Task;

const CHECKING: &str = "run rerun execute ensure verify validate confirm check checkpoint final make manual manually";
const CHECKS: &str = "test tests suite lint linter linters linting build builds typecheck checks checkpoint coverage \
                      ci quickstart validation verification manual manually formatter formatting pass passes green";
const MAKING: &str = "add implement create write build introduce define extend support integrate wire expose";
const CHANGING: &str = "fix update change replace handle enable modify move rename convert migrate refactor return";
const TIDYING: &str = "refactor refactors refactoring refactored tidy tidies cleanup cleanups clean simplify simplifies \
                       restructure reorganize reorganise rename extract deduplicate dedupe reformat modernize \
                       optimize optimise optimization speed speedup faster perf performance typo typos";
const REMOVING: &str = "remove removes removing removal delete deletes deleting drop drops retire revert deprecate";
const PROSE: &str = "document documentation docs doc readme changelog describe guide tutorial comments docstrings";
const ONLY_PROSE: &str = "documentation docs readme changelog";
const TESTING: &str = "test tests";
const SETTING_UP: &str = "config configuration configure setup install dependency dependencies directory \
                          directories folder folders structure workflow ci schema migration style styles css";

/// The title's words in lower case, without paths and tags such as `[P]`.
fn words(task: &Task) -> Vec<String> {
    let plain = task.title.split_whitespace().filter(|word| !word.contains(['/', '[', '_']));
    let words = plain.flat_map(|word| word.split(|c: char| !c.is_alphabetic()));
    words.filter(|word| !word.is_empty()).map(str::to_lowercase).collect()
}

fn any_of(list: &str, words: &[String]) -> bool {
    list.split(' ').any(|known| words.iter().any(|word| word == known))
}

fn first(words: &[String], number: usize) -> &[String] {
    &words[..words.len().min(number)]
}

/// As in "Checkpoint: ensure that all tests pass".
pub fn only_runs_checks(task: &Task) -> bool {
    let words = words(task);
    let makes_something = words.iter().any(|word| word != "build" && any_of(MAKING, std::slice::from_ref(word)));
    let runs_a_command = words.first().is_some_and(|verb| verb == "run") && task.title.contains('`');
    any_of(CHECKING, first(&words, 1)) && (any_of(CHECKS, &words) || runs_a_command) && !makes_something
}

pub fn names_source(task: &Task) -> bool {
    task.paths().any(|path| is_source(&path.text) && !is_test_file(&path.text))
}

/// It is about prose or tests, and names no source.
pub fn is_beside_the_code(task: &Task) -> bool {
    let words = words(task);
    !names_source(task) && (any_of(PROSE, opening(&words)) || any_of(TESTING, opening(&words)))
}

/// It asks for no code and for no test. `edits_only_prose` says so of the changed files that it names.
pub fn only_asks_for_prose(task: &Task, edits_only_prose: bool) -> bool {
    let words = words(task);
    let says_so = any_of("document describe", first(&words, 1)) || any_of(ONLY_PROSE, opening(&words));
    let has_it_in_title = task.paths().any(|path| task.title.contains(&path.text));
    !task.paths().any(|path| is_source(&path.text))
        && (says_so || (edits_only_prose && has_it_in_title && !joins_two_jobs(&words)))
}

fn joins_two_jobs(words: &[String]) -> bool {
    any_of("and with", words)
}

/// The words that say what the task is about.
fn opening(words: &[String]) -> &[String] {
    first(words, if joins_two_jobs(words) { 2 } else { 4 })
}

pub fn asks_for_code(task: &Task) -> bool {
    let words = words(task);
    let has_verb = any_of(MAKING, first(&words, 1)) || any_of(CHANGING, first(&words, 1));
    let is_other_work = [PROSE, TESTING, SETTING_UP].iter().any(|list| any_of(list, &words));
    let is_code = if task.paths().next().is_some() { names_source(task) } else { has_verb && !is_other_work };
    is_code && task.behaviour_keeping_kind().is_none_or(|kind| kind.starts_with("refactor"))
}

/// It refactors, tidies or speeds up. A title that first asks for something new does not.
pub fn keeps_behaviour(task: &Task) -> bool {
    let words = words(task);
    let is_typed = task.kind.as_ref().is_some_and(|kind| any_of(TIDYING, std::slice::from_ref(kind)));
    let is_chore = any_of("chore ci", first(&words, 1))
        || ["build:", "build(", "style:", "style("].iter().any(|prefix| task.title.starts_with(prefix));
    is_typed || is_chore || (any_of(TIDYING, &words) && !any_of(MAKING, first(&words, 1)))
}

pub fn asks_for_removal(task: &Task) -> bool {
    any_of(REMOVING, &words(task))
}

/// The words of a task that may be the names of its functions.
pub struct NamedFunctions(HashSet<String>);

impl NamedFunctions {
    /// The title's first word is its verb.
    pub fn of(task: &Task) -> Self {
        let prose = task.title.split_whitespace().skip(1).chain(task.description.split_whitespace());
        let prose = prose.filter(|word| !is_source(word.trim_matches(['`', ',', '.', ')', '('])));
        let words = prose.flat_map(|word| word.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let singular_too = words.flat_map(|word| [word, word.strip_suffix('s').unwrap_or(word)]);
        Self(singular_too.filter(|word| word.len() > 2).map(str::to_lowercase).collect())
    }

    /// `function` may start with its type.
    pub fn has(&self, function: &str) -> bool {
        self.0.contains(&function.rsplit(['.', ':']).next().unwrap_or(function).to_lowercase())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(test: fn(&Task) -> bool, yes: &[&str], no: &[&str]) {
        let titled = |title: &&&str| test(&Task { title: title.to_string(), ..Task::default() });
        assert_eq!(yes.iter().find(|title| !titled(title)), None);
        assert_eq!(no.iter().find(titled), None);
    }

    #[test]
    fn running_the_checks_is_told_from_code_that_checks_something() {
        holds(
            only_runs_checks,
            &["Checkpoint - Ensure all tests pass", "Run the linter and fix what it finds", "[P] Run `make all`"],
            &["Validate the email address", "Verify webhook signatures", "Run the import and add tests", "Add tests"],
        );
    }

    #[test]
    fn tidying_is_told_from_new_behaviour() {
        holds(
            keeps_behaviour,
            &[
                "Refactor the cart",
                "Speed up the search",
                "perf: cache the rates",
                "Clean up imports",
                "Minor cleanups",
                "chore: be strict",
                "CI: add a linter",
                "Fix typos",
            ],
            &["Add a performance report", "Fix the total", "Build the cart"],
        );
    }

    #[test]
    fn code_is_told_from_prose_tests_and_settings() {
        holds(
            asks_for_code,
            &["Add the tax", "Fix rounding"],
            &["Describe the cart", "Add tests", "Update the README"],
        );
        holds(is_beside_the_code, &["Write unit tests for the cart", "Update README"], &["Add tax with tests"]);
    }
}
