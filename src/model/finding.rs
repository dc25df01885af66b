//! One thing that a check found, and where.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Rule;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub file: Arc<str>,
    pub line: u32,
}

/// A path or an id, as a file names it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mention {
    pub text: String,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Critical,
    Minor,
}

impl Severity {
    pub fn when_required(required: bool) -> Self {
        if required { Self::Critical } else { Self::Minor }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, JsonSchema)]
pub struct Finding {
    pub rule: Rule,
    pub severity: Severity,
    /// The base has it too, so it does not block.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub old: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub function: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub limit: Option<u32>,
    /// Goes into task files, so it holds no command output and nothing that varies between runs.
    pub message: String,
    /// More lines, such as a diff. Reported, but never written to a task file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
}

impl Finding {
    /// With the severity that the table of rules gives.
    pub fn new(rule: Rule, message: impl Into<String>) -> Self {
        Self {
            rule,
            severity: rule.severity(),
            old: false,
            file: None,
            line: None,
            function: None,
            value: None,
            limit: None,
            message: message.into(),
            detail: None,
        }
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// For a check that need not pass, or a rule that fails only at some level.
    pub fn minor_unless(self, required: bool) -> Self {
        if required { self } else { self.with_severity(Severity::Minor) }
    }

    pub fn mark_old(&mut self) {
        (self.old, self.severity) = (true, Severity::Minor);
    }

    pub fn into_old(mut self) -> Self {
        self.mark_old();
        self
    }

    pub fn is_critical(&self) -> bool {
        self.severity == Severity::Critical
    }

    pub fn at(self, place: &Place) -> Self {
        self.in_file(&place.file, Some(place.line))
    }

    pub fn in_file(mut self, file: &str, line: Option<u32>) -> Self {
        (self.file, self.line) = (Some(file.to_owned()), line);
        self
    }

    pub fn with_detail(mut self, detail: Option<String>) -> Self {
        self.detail = detail;
        self
    }

    /// `cart.go:12 Total has complexity 14, limit 10`.
    pub fn located_message(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line} {}", self.message),
            (Some(file), None) => format!("{file} {}", self.message),
            (None, _) => self.message.clone(),
        }
    }
}
