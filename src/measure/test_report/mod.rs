//! Test results from JUnit XML: one file, a folder of them, or those that a glob matches.

mod junit;
mod place;

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use junit::JunitReport;
pub use junit::{JunitCase, JunitFailure, read as read_junit};
use place::CasePlacer;
pub use place::failure;

use crate::model::TestRun;
use crate::model::pattern::Pattern;

const MAX_REPORT_BYTES: u64 = 1 << 30;
const RUNNER: &str = "JUnit report";

/// The files that the pattern names now. Of a folder, those are the XML files at any depth.
pub fn files(root: &Path, pattern: &str) -> Vec<PathBuf> {
    if root.join(pattern).is_file() {
        return vec![root.join(pattern)];
    }
    let pattern = Pattern::new(pattern);
    let is_report = |file: &PathBuf| {
        let is_xml = file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
        let relative = file.strip_prefix(root).unwrap_or(file).to_string_lossy();
        is_xml && pattern.matches(&relative) && file.is_file()
    };
    let mut walk = ignore::WalkBuilder::new(root.join(pattern.base()));
    walk.standard_filters(false).sort_by_file_name(Ord::cmp).filter_entry(|entry| entry.file_name() != ".git");
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(is_report).collect()
}

/// Reads those of the pattern's files that are fresh. Tools leave the reports of tests that are gone,
/// and put other XML beside their reports, so both are passed over where a fresh report is there.
pub fn read_all(root: &Path, pattern: &str, is_fresh: &dyn Fn(&Path) -> bool) -> Result<TestRun, String> {
    let found = files(root, pattern);
    if found.is_empty() {
        return Err(format!("the command wrote no report at {pattern}"));
    }
    let fresh: Vec<&PathBuf> = found.iter().filter(|file| is_fresh(file)).collect();
    if fresh.is_empty() {
        return Err(format!("{pattern} is stale: it is older than the command that should write it"));
    }
    let mut placer = CasePlacer::new(root);
    let mut run = TestRun::default();
    for file in fresh {
        let with_name = |cause| format!("{}: {cause}", file.strip_prefix(root).unwrap_or(file).display());
        let Some(report) = read_file(file).map_err(with_name)? else { continue };
        placer.start(file);
        run.runners.insert(RUNNER.to_owned());
        run.tests.extend(report.cases.into_iter().map(|case| placer.result(case)));
        run.load_errors.extend(report.suite_errors.into_iter().map(|error| place::failure(error, None, None)));
    }
    if run.runners.is_empty() {
        return Err(format!("{pattern}: not a JUnit report: it has no <testsuite>"));
    }
    Ok(run)
}

fn read_file(path: &Path) -> Result<Option<JunitReport>, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    match file.metadata().map_err(|error| error.to_string())?.len() {
        0 => Err("the report is empty".into()),
        1..=MAX_REPORT_BYTES => junit::read(BufReader::new(file)),
        _ => Err("the report is over the limit of 1 GiB".into()),
    }
}

#[cfg(test)]
mod tests;
