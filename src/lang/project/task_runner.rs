//! The make or just targets that a project already has for its checks.

use std::collections::BTreeSet;
use std::path::Path;

use super::is_installed;
use crate::lang::shell::mentions;
use crate::lang::toolchains;
use crate::lang::tools::{JUSTFILES, MAKEFILES, Recipes};
use crate::model::CheckKind;

pub struct TaskRunner {
    program: &'static str,
    recipes: Recipes,
}

impl TaskRunner {
    /// The installed runner that has a file in `folder`.
    pub fn at(folder: &Path) -> Option<Self> {
        let runners = [("just", JUSTFILES), ("make", MAKEFILES)].into_iter();
        let mut installed = runners.filter(|(program, _)| is_installed(program));
        installed.find_map(|(program, files)| {
            let recipes = Recipes::read(folder, &files)?;
            Some(Self { program, recipes })
        })
    }

    /// The command for `kind`, unless its target rewrites files, or needs containers or a tool that is missing.
    pub fn command(&self, kind: CheckKind) -> Option<String> {
        let names: &[&str] = match kind {
            CheckKind::Types => &["typecheck", "type-check", "types", "check-types", "mypy"],
            CheckKind::Tests => &["test", "tests"],
            CheckKind::Lint => &["lint"],
            _ => &[],
        };
        let target = names.iter().find(|name| self.recipes.has_target(name))?;
        let words = self.recipes.reach(std::iter::once(*target));
        let needs_containers = words.contains("docker") || words.contains("docker-compose");
        // These bring the tools that follow them.
        let provided = ["uv", "poetry", "pdm", "npx", "pnpm", "yarn"];
        let provider = provided.iter().find(|program| words.contains(*program));
        let mut tools = toolchains().flat_map(|toolchain| toolchain.programs());
        let installed = provider.map_or_else(
            || tools.all(|tool| !words.contains(tool) || is_installed(tool)),
            |provider| is_installed(provider),
        );
        (installed && !needs_containers && !rewrites(&words)).then(|| format!("{} {target}", self.program))
    }

    /// `command`, followed by the words of the recipes that it leads to.
    pub fn expand(&self, command: &str) -> String {
        let words = self.recipes.reach(mentions(command));
        words.into_iter().fold(command.to_owned(), |text, word| text + " " + word)
    }
}

/// A formatter rewrites files unless it is told only to look.
fn rewrites(words: &BTreeSet<&str>) -> bool {
    let has_any = |wanted: &[&str]| wanted.iter().any(|word| words.contains(word));
    let formats = has_any(&["fmt", "format", "black", "isort", "gofmt", "goimports", "gofumpt"]);
    let only_looks = has_any(&["--check", "--check-only", "--diff", "-l", "-d"]) && !words.contains("-w");
    has_any(&["--fix", "--write"]) || (formats && !only_looks)
}

/// Runs the program of a package that `manager` installed, and never downloads one.
pub fn package_program(manager: &str, command: &str) -> String {
    match manager {
        "npm" => format!("npx --no -- {command}"),
        "pnpm" => format!("pnpm exec {command}"),
        manager => format!("{manager} run {command}"),
    }
}
