//! `bun test`.

use std::path::{Path, PathBuf};

use super::{ReportingCall, Runtime, flag_value, has_flag, result};
use crate::lang::runner::Event;
use crate::measure::test_report::JunitCase;
use crate::model::{Failure, FailureKind};

pub(super) const BUN: Runtime = Runtime { program: "bun", report_flag: "--reporter-outfile", prepare, events };

fn prepare(mut words: Vec<String>, ours: &Path) -> Option<ReportingCall> {
    if words.first()? != "test" || has_flag(&words, &["--help", "-h", "--watch", "--config", "-c"]) {
        return None;
    }
    let cwd = std::env::current_dir().ok()?.join(flag_value(&words, "--cwd").unwrap_or_default());
    let users = flag_value(&words, "--reporter-outfile").map(PathBuf::from).or_else(|| configured_report(&cwd));
    if users.is_none() {
        // Ours would replace the user's reporter.
        if has_flag(&words, &["--reporter"]) {
            return None;
        }
        words.splice(1..1, ["--reporter=junit".to_owned(), format!("--reporter-outfile={}", ours.to_str()?)]);
    }
    Some(ReportingCall { words, report: cwd.join(users.as_deref().unwrap_or(ours)), cwd })
}

fn configured_report(cwd: &Path) -> Option<PathBuf> {
    let settings: toml::Table = std::fs::read_to_string(cwd.join("bunfig.toml")).ok()?.parse().ok()?;
    Some(settings.get("test")?.get("reporter")?.get("junit")?.as_str()?.into())
}

fn events(cases: Vec<JunitCase>, cwd: &Path) -> Vec<Event> {
    let event = |case: JunitCase| {
        // The first suite is the file.
        let titles: Vec<&str> = case.suites.iter().skip(1).chain([&case.name]).map(String::as_str).collect();
        let (name, file) = (titles.join(" > "), cwd.join(case.file.as_deref().unwrap_or_default()));
        let test = result(case, name, &file);
        match test.failure {
            Some(failure) if test.id.name == "(unhandled error)" => {
                Event::LoadError(Failure { kind: FailureKind::NotLoaded, ..failure })
            }
            _ => Event::Test(test),
        }
    };
    cases.into_iter().map(event).collect()
}
