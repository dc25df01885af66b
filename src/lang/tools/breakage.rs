//! Failures of a test command that are not those of a test.

use super::all;

/// What make, the shell and the system say.
const SURRENDERS: [&str; 4] = ["] Error 127", "] Error 126", ": command not found", "No space left on device"];

/// Whether `output` tells of code that does not compile or load, in words that a passing run lacks.
pub fn failed_to_build(output: &str, passing: &str) -> bool {
    newly_says(all(|tooling| tooling.build_errors), output, passing)
}

/// Whether the runner ran out of time or room, or a program behind it is missing.
pub fn gave_up(output: &str, passing: &str) -> bool {
    newly_says(all(|tooling| tooling.timeouts).chain(&SURRENDERS), output, passing)
}

fn newly_says(mut phrases: impl Iterator<Item = &'static &'static str>, output: &str, passing: &str) -> bool {
    phrases.any(|phrase| output.contains(phrase) && !passing.contains(phrase))
}
