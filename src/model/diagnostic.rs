//! What a command that failed said about the code.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

/// One complaint of a linter, a type checker or a compiler.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// From the root, where the file was found. Else as the tool printed it.
    pub file: String,
    pub line: Option<u32>,
    /// One line, with the tool's code for the rule.
    pub message: String,
    /// False for a warning that does not fail its tool.
    pub fails: bool,
}

/// A failed command's output, split into diagnostics.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct LintReport {
    pub diagnostics: Vec<Diagnostic>,
    /// The lines that are neither a diagnostic nor a known tool's routine talk.
    pub other_lines: Vec<String>,
    /// Why the command may have left problems unreported.
    pub stopped_early: Option<String>,
    /// Files that a tool could not parse, and so did not check.
    pub unparsed: BTreeSet<String>,
    /// The build targets that failed, as their tool names them. What depends on one was not checked.
    pub failed_targets: BTreeSet<String>,
}
