//! Makes a command tell more, without changing its text: which tests ran, and what they covered.
//!
//! Small wrappers around `go`, `cargo`, Python and Node go first on the command's PATH. Each run of
//! a test runner leaves a folder in the scratch folder's `runs`, holding `cwd` and one of `report`,
//! `missing` (what to install) and `broken` (what went wrong).

mod scratch;

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::{fs, io};

use scratch::Scratch;

use super::{command, is_test_file};
use crate::measure::coverage::{self, Measured};
use crate::model::{Coverage, NoCoverage};

const NOTHING_MEASURED: &str = "no coverage was measured: the command ran no go test, cargo test, \
    pytest or Node tests through PATH. Have it write a report, and name that in `coverage_report`";

pub struct ProbeRequest<'a> {
    pub root: &'a Path,
    pub cwd: &'a Path,
    pub command: &'a str,
    /// The check's own environment, on top of ours.
    pub env: &'a BTreeMap<String, String>,
    pub count_tests: bool,
    /// Measure coverage of these source files, or of the whole project if there are none.
    pub cover: Option<&'a [String]>,
}

/// Serves one attempt of one command.
pub struct Probe {
    root: PathBuf,
    scratch: Option<Scratch>,
}

impl Probe {
    pub fn new(request: &ProbeRequest, replaced: fn(&str) -> bool) -> io::Result<Self> {
        let wanted = request.count_tests || request.cover.is_some();
        let scratch =
            (wanted && !command::is_inert(request.command)).then(|| Scratch::new(request, replaced)).transpose()?;
        Ok(Self { root: request.root.to_owned(), scratch })
    }

    /// To be added to the command's environment last.
    pub fn env(&self) -> &[(OsString, OsString)] {
        self.scratch.as_ref().map_or(&[], Scratch::env)
    }

    /// What the command covered of the project's own source, once it has exited 0.
    pub fn coverage(self, mut measured: Measured) -> Result<Coverage, NoCoverage> {
        if let Some(scratch) = &self.scratch {
            for run in scratch.runs() {
                self.read_run(&run, &mut measured)?;
            }
            for dump in scratch.v8_dumps() {
                coverage::read_v8(&mut measured, &dump, &self.root);
            }
        }
        let mut coverage = measured.into_coverage();
        coverage.retain(|file, _| !is_test_file(file) && !file.starts_with(['/', '?']));
        if coverage.is_empty() {
            return Err(NoCoverage::BadReport(NOTHING_MEASURED.into()));
        }
        Ok(coverage)
    }

    fn read_run(&self, run: &Path, measured: &mut Measured) -> Result<(), NoCoverage> {
        let note = |name: &str| {
            let text = fs::read_to_string(run.join(name)).ok()?;
            Some(text.trim_end_matches('\n').to_owned())
        };
        if let Some(advice) = note("missing") {
            return Err(NoCoverage::ToolMissing(advice));
        }
        if let Some(cause) = note("broken") {
            return Err(NoCoverage::BadReport(cause));
        }
        let report = run.join("report");
        match note("cwd") {
            Some(cwd) if report.metadata().is_ok_and(|found| found.len() > 0) => {
                coverage::read_into(measured, &report, &self.root, Path::new(&cwd))
                    .map_err(|cause| NoCoverage::BadReport(format!("the coverage report: {cause}")))
            }
            _ => Ok(()),
        }
    }
}
