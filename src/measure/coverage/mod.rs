//! Coverage reports, told apart by content, as figures for each file of the project.

mod cobertura;
mod go_profile;
mod hits;
mod istanbul;
mod jacoco;
mod lcov;
mod locate;
mod text;
mod xml;

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

pub use hits::{Hits, Measured};
use locate::Locator;

use crate::model::{Coverage, NoCoverage};

const MAX_REPORT_BYTES: u64 = 1 << 30;
const UNKNOWN_FORMAT: &str = "not a Go profile, LCOV, Cobertura, JaCoCo or Istanbul JSON report";

/// Reads the report of a command that ran in `cwd`. A file outside `root`, or one that the report
/// names ambiguously, gets a key that no file of the project has.
pub fn read(report: &Path, root: &Path, cwd: &Path) -> Result<Coverage, NoCoverage> {
    let mut measured = Measured::default();
    read_into(&mut measured, report, root, cwd).map_err(|cause| {
        let shown = report.strip_prefix(root).unwrap_or(report);
        NoCoverage::BadReport(format!("{}: {cause}", shown.display()))
    })?;
    Ok(measured.into_coverage())
}

/// Like [`read`], for one report among several: what any of them covers is covered.
pub fn read_into(measured: &mut Measured, report: &Path, root: &Path, cwd: &Path) -> Result<(), String> {
    let mut reader = open(report)?;
    let locator = Locator::new(report, root, cwd);
    let head = reader.fill_buf().map_err(|error| error.to_string())?;
    if head.starts_with(b"\xef\xbb\xbf") {
        reader.consume(3);
    }
    match reader.buffer().trim_ascii_start() {
        [] => Err("the report is empty".into()),
        [b'<', ..] => xml::read(reader, &locator, measured),
        [b'{', ..] => istanbul::read(reader, &locator, measured),
        head if head.starts_with(b"mode:") => go_profile::read(reader, &locator, measured),
        [b'T', b'N', b':', ..] | [b'S', b'F', b':', ..] | [b'#', ..] => lcov::read(reader, &locator, measured),
        _ => Err(UNKNOWN_FORMAT.into()),
    }
}

fn open(report: &Path) -> Result<BufReader<File>, String> {
    let describe = |error: std::io::Error| match error.kind() {
        std::io::ErrorKind::NotFound => "the report is missing".to_owned(),
        _ => error.to_string(),
    };
    let metadata = report.metadata().map_err(describe)?;
    if !metadata.is_file() {
        return Err("the report is not a file".into());
    }
    if metadata.len() > MAX_REPORT_BYTES {
        return Err("the report is over the limit of 1 GiB".into());
    }
    let file = File::open(report).map_err(describe)?;
    Ok(BufReader::with_capacity(1 << 16, file))
}

#[cfg(test)]
mod tests;
