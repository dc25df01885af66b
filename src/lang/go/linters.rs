//! `go vet`, the compiler and golangci-lint.

use std::collections::HashMap;

use serde_json::Value;

use crate::lang::linter::{Found, Linter, Reading, Tool, caret_excerpt, pattern};

const GOLANGCI: &[Tool] = &["golangci-lint"];
/// All of these print `file.go:line:column: message`.
const VET: &[Tool] = &["go vet", "go build", "staticcheck", "revive"];
const DOES_NOT_COMPILE: &str = "a package does not compile, so it and those that import it were not checked";

pub struct Linters;

impl Linter for Linters {
    fn tools(&self) -> Vec<Tool> {
        [GOLANGCI, VET].concat()
    }

    fn read_text(&self, lines: &[&str], reading: &mut Reading) -> Option<usize> {
        let line = lines[0];
        if pattern!(r#"^(# \[?[\w./-]+( ?\[?[\w./-]*\])?$|go: downloading |\* \w+: [0-9]+$|level=warning |WARN )"#)
            .is_match(line)
        {
            return Some(1);
        }
        let diagnostic =
            pattern!(r"^(?<vet>vet: )?(?<file>[^\s:][^:]*\.go):(?<line>[0-9]+)(:[0-9]+)?: (?<message>.*)$");
        let found = diagnostic.captures(line)?;
        let linter = linter_of(&found["message"]).filter(|_| reading.steps.start("golangci-lint"));
        let only_builds = reading.steps.start("go build") && !reading.steps.start("go vet") && linter.is_none();
        if found.name("vet").is_some()
            || only_builds
            || matches!(linter_of(&found["message"]), Some("typecheck" | "compile"))
        {
            reading.stopped_early(DOES_NOT_COMPILE);
        }
        reading.add(if linter.is_some() { GOLANGCI } else { VET }, Found::from_captures(&found));
        Some(1 + caret_excerpt(&lines[1..]))
    }

    fn read_json(&self, document: &Value, reading: &mut Reading) -> Option<()> {
        for issue in document.get("Issues")?.as_array()? {
            let (place, linter) = (&issue["Pos"], issue["FromLinter"].as_str()?);
            let found = Found::from_json(&place["Filename"], &place["Line"], &Value::Null, &issue["Text"])?;
            if linter == "typecheck" {
                reading.stopped_early(DOES_NOT_COMPILE);
            }
            reading.add(GOLANGCI, Found { message: format!("{} ({linter})", found.message), ..found });
        }
        Some(())
    }

    /// golangci-lint hides the findings beyond its caps, and does not say so.
    fn finish(&self, reading: &mut Reading) {
        if !reading.tools.contains(GOLANGCI) {
            return;
        }
        let messages = || reading.report.diagnostics.iter().map(|diagnostic| diagnostic.message.as_str());
        let is_capped = reaches(most_of_one(messages()), cap(reading, "max-same-issues").unwrap_or(3))
            || reaches(
                most_of_one(messages().filter_map(linter_of)),
                cap(reading, "max-issues-per-linter").unwrap_or(50),
            );
        if is_capped {
            reading.stopped_early(
                "golangci-lint is at its cap of findings; add `--max-same-issues 0 --max-issues-per-linter 0`",
            );
        }
    }
}

/// golangci-lint ends each message with the linter's name.
fn linter_of(message: &str) -> Option<&str> {
    Some(pattern!(r" \((\w+)\)$").captures(message)?.get(1)?.as_str())
}

fn most_of_one<'a>(texts: impl Iterator<Item = &'a str>) -> usize {
    let mut counts: HashMap<&str, usize> = HashMap::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts.into_values().max().unwrap_or(0)
}

/// A cap of 0 is none.
fn reaches(count: usize, cap: usize) -> bool {
    cap > 0 && count >= cap
}

/// From the command line, or else from the nearest configuration.
fn cap(reading: &Reading, name: &str) -> Option<usize> {
    if let Some(value) = reading.steps.flag(&format!("--{name}")) {
        return value.parse().ok();
    }
    let named = reading.steps.flag("--config").or(reading.steps.flag("-c"));
    let usual = [".golangci.yml", ".golangci.yaml", ".golangci.toml", ".golangci.json"];
    let files: Vec<&str> = named.map_or(usual.into(), |file| vec![file]);
    let folders = reading.steps.folders();
    let mut paths =
        folders.iter().flat_map(|folder| files.iter().map(move |file| reading.root.join(folder).join(file)));
    let text = paths.find_map(|path| std::fs::read_to_string(path).ok())?;
    let mut settings = pattern!(r#"(?m)^[^#\n]*?(max-[a-z-]+)"?\s*[:=]\s*([0-9]+)"#).captures_iter(&text);
    settings.find(|setting| &setting[1] == name)?[2].parse().ok()
}
