//! clippy and the compiler, behind cargo.

use std::fs;
use std::path::Path;

use serde_json::Value;

use crate::lang::linter::{Found, Linter, Reading, Steps, Tool, arrow_block, pattern};
use crate::model::LintReport;

const CARGO: &[Tool] = &["cargo clippy", "cargo check", "cargo build"];

pub struct Linters;

impl Linter for Linters {
    fn tools(&self) -> Vec<Tool> {
        CARGO.to_vec()
    }

    fn read_text(&self, lines: &[&str], reading: &mut Reading) -> Option<usize> {
        let line = lines[0];
        if let Some(found) = pattern!(r"^error: could not compile `([^`]+)` \(([^)]+)\)").captures(line) {
            reading.report.failed_targets.insert(format!("{} ({})", &found[1], &found[2]));
            return Some(1);
        }
        let short = pattern!(r"^([^\s:][^:]*\.rs):([0-9]+):[0-9]+: ((error|warning).*)$").captures(line);
        let (file, number, heading, length) = match (arrow_block(lines), short) {
            (Some((file, number, length)), _) if file.ends_with(".rs") || file.ends_with("Cargo.toml") => {
                (file, number, line, length)
            }
            (_, Some(found)) => (found.get(1)?.as_str(), found[2].parse().ok(), found.get(3)?.as_str(), 1),
            _ => return is_routine(line).then_some(1),
        };
        let found = pattern!(r"^(error|warning)(?:\[(\w+)\])?: (.*)$").captures(heading)?;
        let code = found.get(2).map(|code| code.as_str());
        add(Found::new(file, number, &found[3]).failing_if(&found[1] == "error"), code, reading);
        Some(length)
    }

    fn read_json(&self, document: &Value, reading: &mut Reading) -> Option<()> {
        if document["reason"].as_str()? != "compiler-message" {
            return Some(());
        }
        let message = &document["message"];
        if let Some(span) = message["spans"].as_array()?.iter().find(|span| span["is_primary"] == true) {
            let found = Found::from_json(&span["file_name"], &span["line_start"], &Value::Null, &message["message"])?;
            add(found.failing_if(message["level"] == "error"), message["code"]["code"].as_str(), reading);
        }
        Some(())
    }

    /// Cargo starts no target after one has failed, so only the failed ones are known to have been checked.
    fn why_unchecked(&self, file: &str, report: &LintReport, root: &Path, steps: &Steps) -> Option<String> {
        let failed = report.failed_targets.first()?;
        let checks_tests = steps.flag("--all-targets").or(steps.flag("--tests")).is_some();
        let target = target_of(file, root, checks_tests)?;
        (!report.failed_targets.iter().any(|failed| failed.starts_with(&target)))
            .then(|| format!("cargo stopped at {failed}, and may not have checked {file}"))
    }
}

/// Lints have names, and the errors that end a compilation have numbers.
fn add(found: Found, code: Option<&str>, reading: &mut Reading) {
    let is_numbered = code.is_some_and(|code| pattern!(r"^E[0-9]+$").is_match(code));
    let is_syntax = found.fails
        && pattern!(r"^ ?(expected |unexpected |mismatched closing|this file contains an unclosed|cannot find )")
            .is_match(&found.message);
    if is_numbered || is_syntax {
        reading.stopped_early("a crate does not compile, so its lints did not run");
    }
    reading.add(CARGO, found);
}

fn is_routine(line: &str) -> bool {
    let routine = pattern!(
        r"^( +(Checking|Compiling|Downloading|Downloaded|Updating|Locking|Adding|Blocking|Finished|Fresh) |warning: (build failed, waiting|`[^`]+` \([^)]+\) generated ))"
    );
    routine.is_match(line)
}

/// The start of the name under which cargo reports the file's target. `None` for one that the command leaves out.
fn target_of(file: &str, root: &Path, checks_tests: bool) -> Option<String> {
    let (folder, package) = Path::new(file).ancestors().skip(1).find_map(|folder| {
        let manifest: toml::Table = fs::read_to_string(root.join(folder).join("Cargo.toml")).ok()?.parse().ok()?;
        Some((folder, manifest.get("package")?.get("name")?.as_str()?.to_owned()))
    })?;
    let inside = Path::new(file).strip_prefix(folder).ok()?.with_extension("");
    let parts: Vec<&str> = inside.iter().filter_map(|part| part.to_str()).collect();
    let library = fs::read_to_string(root.join(folder).join("src/lib.rs")).ok();
    let declares =
        |module: &str| library.as_ref().is_some_and(|text| module == "lib" || text.contains(&format!("mod {module};")));
    let kind = match parts[..] {
        ["tests" | "benches" | "examples", ..] if !checks_tests => return None,
        ["tests", name, ..] => format!("test \"{name}\""),
        ["benches", name, ..] => format!("bench \"{name}\""),
        ["examples", name, ..] => format!("example \"{name}\""),
        ["src", "bin", name, ..] => format!("bin \"{name}\""),
        ["src", module, ..] if declares(module) => "lib".to_owned(),
        ["build"] => return None,
        _ => "bin".to_owned(),
    };
    Some(format!("{package} ({kind}"))
}
