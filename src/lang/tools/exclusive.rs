//! Tools that refuse to run twice at once.

use std::path::Path;

use super::{JUSTFILES, MAKEFILES, Recipes, all};
use crate::lang::shell::mentions;

/// The tool that `command` runs, directly or through make or just. Commands that give one name take turns.
pub fn exclusive_tool(command: &str, cwd: &Path) -> Option<&'static str> {
    let tool_in = |text: &str| all(|tooling| tooling.exclusive).find(|tool| text.contains(**tool)).copied();
    let behind = |runner: &str, files: &[&str]| {
        let at = mentions(command).position(|word| word == runner)?;
        let folder = mentions(command).skip_while(|word| !["-C", "cd"].contains(word)).nth(1);
        let recipes = Recipes::read(&cwd.join(folder.unwrap_or(".")), files)?;
        // A variable may spell the tool's name in capitals.
        let reached = recipes.reach(mentions(command).skip(at));
        reached.into_iter().find_map(|word| tool_in(&word.to_lowercase().replace('_', "-")))
    };
    tool_in(command).or_else(|| behind("make", &MAKEFILES)).or_else(|| behind("just", &JUSTFILES))
}

#[cfg(test)]
mod tests {
    use super::exclusive_tool;

    #[test]
    fn finds_the_tool_behind_make() {
        let folder = tempfile::tempdir().unwrap();
        let makefile = "LINT ?= bin/golangci-lint\ncheck: lint test\nlint:\n\t@$(LINT) run\ntest:\n\tgo test\n";
        std::fs::write(folder.path().join("Makefile"), makefile).unwrap();
        let takes_turns = |command| exclusive_tool(command, folder.path()).is_some();

        assert!(takes_turns("golangci-lint run ./a") && takes_turns("make -j2 check"));
        assert!(!takes_turns("make test") && !takes_turns("go vet ./lint"));
    }
}
