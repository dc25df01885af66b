//! Go modules.

use std::collections::BTreeSet;

use crate::lang::is_test_file;
use crate::lang::project::{Commands, Subproject, Toolchain, split, with_paths};
use crate::model::CheckKind;

use super::Go;

/// Without its caps on findings, since a list that was cut short cannot be compared with the base's.
const GOLANGCI_LINT: &str = "golangci-lint run --max-issues-per-linter=0 --max-same-issues=0";

impl Toolchain for Go {
    fn name(&self) -> &'static str {
        "Go"
    }

    fn manifests(&self) -> &'static [&'static str] {
        &["go.mod"]
    }

    fn extensions(&self) -> &'static [&'static str] {
        &["go"]
    }

    fn programs(&self) -> &'static [&'static str] {
        &["go", "golangci-lint", "staticcheck", "gotestsum"]
    }

    fn test_globs(&self) -> &'static [&'static str] {
        &["**/*_test.go", "**/testdata"]
    }

    fn is_workspace(&self, _: &Subproject) -> bool {
        false
    }

    fn project_commands(&self, project: &Subproject) -> Commands {
        self.static_checks(project, &["./".to_owned()])
    }

    fn tests_of(&self, project: &Subproject, source: &str) -> Vec<String> {
        let test = source.strip_suffix(".go").map(|stem| format!("{stem}_test.go"));
        test.into_iter().filter(|test| project.has(test)).collect()
    }

    fn all_tests(&self, _: &Subproject) -> String {
        "go test ./...".to_owned()
    }

    fn narrow_tests(&self, project: &Subproject, paths: &[String]) -> Option<String> {
        let packages = packages(paths.iter());
        let is_named_safely =
            |package: &String| !package.trim_end_matches("/...").contains("...") && !package.contains('@');
        let can_run = packages.iter().all(is_named_safely) && packages.iter().any(|it| has_plain_tests(project, it));
        can_run.then(|| with_paths("go test", &packages))
    }

    fn static_checks(&self, project: &Subproject, paths: &[String]) -> Commands {
        let lint = if uses_golangci_lint(project) { GOLANGCI_LINT } else { "go vet" };
        let mut commands = Commands::from([(CheckKind::Lint, with_paths(lint, packages(paths.iter())))]);
        // `go build` refuses a package that has only tests.
        let built: Vec<&String> = paths.iter().filter(|p| !p.ends_with("_test.go")).collect();
        if !built.is_empty() {
            let build = if may_leave_a_binary(project, &built) { "go build -o /dev/null" } else { "go build" };
            commands.insert(CheckKind::Types, with_paths(build, packages(built.into_iter())));
        }
        commands
    }

    fn ci_steps(&self, project: &Subproject, commands: &str) -> Vec<String> {
        let module = project.ci_path("go.mod");
        let mut steps = vec![format!("- uses: actions/setup-go@v6\n  with:\n    go-version-file: {module}")];
        if commands.contains("golangci-lint") {
            let action = "golangci/golangci-lint-action@v9";
            steps.push(format!("- uses: {action}\n  with:\n    install-only: true"));
        }
        steps
    }
}

/// Its defaults would fail code that was never held to them, and version 2 refuses older settings.
fn uses_golangci_lint(project: &Subproject) -> bool {
    let files = [".golangci.yml", ".golangci.yaml", ".golangci.toml"];
    let is_current = |settings: &str| settings.lines().any(|line| line.starts_with("version"));
    let is_configured = project.outward().any(|holder| files.iter().any(|file| is_current(&holder.read(file))));
    is_configured && project.can_run("golangci-lint")
}

/// Whether the package has a test file that needs no build tag.
fn has_plain_tests(project: &Subproject, package: &str) -> bool {
    let folder = package.trim_end_matches("/...").strip_prefix("./").unwrap_or(".");
    let is_inside = |file: &&str| package.ends_with("/...") || split(file).0 == folder;
    let mut tests = project.sources(folder).filter(is_inside).filter(|file| file.ends_with("_test.go"));
    tests.any(|file| !project.read(file).contains("//go:build"))
}

fn packages<'a>(paths: impl Iterator<Item = &'a String>) -> BTreeSet<String> {
    // A file under `testdata` stands for the package whose tests read it.
    let package = |path: &String| match format!("./{path}").split_once("/testdata/") {
        Some((owner, _)) => owner.to_owned(),
        None if path == "./" => "./...".to_owned(),
        None if path.ends_with('/') => format!("./{path}..."),
        None => split(&format!("./{path}")).0.to_owned(),
    };
    paths.map(package).collect()
}

/// Building one `main` package, and nothing else, writes its binary to the current folder.
fn may_leave_a_binary(project: &Subproject, paths: &[&String]) -> bool {
    let files = |path: &&String| -> Vec<String> {
        match path.strip_suffix('/') {
            Some(folder) => project.sources(folder).map(str::to_owned).collect(),
            None => vec![path.to_string()],
        }
    };
    let mut files: Vec<String> = paths.iter().flat_map(files).collect();
    files.retain(|file| !is_test_file(file));
    let folders: BTreeSet<&str> = files.iter().map(|file| split(file).0).collect();
    let is_library = |file: &String| {
        let text = project.read(file);
        let name = text.lines().find_map(|line| line.strip_prefix("package "));
        name.is_some_and(|name| name.split_whitespace().next() != Some("main"))
    };
    folders.len() <= 1 && !files.iter().any(is_library)
}
