//! All that a command printed, kept so that its diagnostics can be read if it fails.

use std::path::Path;

use super::output::clean;
use crate::lang::linter;
use crate::model::{Command, Ending, LintReport};

const MAX_BYTES: usize = 8 << 20;

#[derive(Default)]
pub struct Transcript {
    bytes: Vec<u8>,
    is_cut: bool,
}

impl Transcript {
    pub fn push(&mut self, chunk: &[u8]) {
        let room = MAX_BYTES - self.bytes.len();
        self.is_cut |= chunk.len() > room;
        self.bytes.extend(&chunk[..chunk.len().min(room)]);
    }

    /// `None` unless the command ran to its end and failed.
    pub fn lint_report(self, ending: &Ending, root: &Path, command: &Command) -> Option<LintReport> {
        if !matches!(ending, Ending::Exited(1..=125)) {
            return None;
        }
        let mut report = linter::read(&clean(&self.bytes), root, command);
        if self.is_cut {
            report.stopped_early =
                Some(format!("it printed more than {} MiB, and the rest was not read", MAX_BYTES >> 20));
        }
        Some(report)
    }
}
