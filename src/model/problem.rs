//! What is wrong with an input file, as opposed to the work that it describes.

use std::ops::Range;

use schemars::JsonSchema;
use serde::Serialize;

use super::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemKind {
    Error,
    /// An error in declared checks, which counts only while verification is on.
    BlockError,
    Warning,
}

#[derive(Clone, Debug, Serialize, JsonSchema)]
pub struct Problem {
    #[serde(skip)]
    pub kind: ProblemKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    pub message: String,
    /// How to mend it.
    pub help: String,
    #[serde(skip)]
    pub excerpt: Option<Box<Excerpt>>,
}

/// The offending line, with the part to underline.
#[derive(Clone, Debug)]
pub struct Excerpt {
    pub text: String,
    pub span: Range<usize>,
    pub label: &'static str,
}

impl Problem {
    pub fn error(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self {
            kind: ProblemKind::Error,
            file: None,
            line: None,
            message: message.into(),
            help: help.into(),
            excerpt: None,
        }
    }

    pub fn warning(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self::error(message, help).with_gravity(ProblemKind::Warning)
    }

    pub fn with_gravity(mut self, kind: ProblemKind) -> Self {
        self.kind = kind;
        self
    }

    pub fn in_file(mut self, file: &str) -> Self {
        self.file = Some(file.to_owned());
        self
    }

    pub fn at(mut self, place: &Place) -> Self {
        self.line = Some(place.line);
        self.in_file(&place.file)
    }

    pub fn located_message(&self) -> String {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => format!("{file}:{line}: {}", self.message),
            (Some(file), None) => format!("{file}: {}", self.message),
            (None, _) => self.message.clone(),
        }
    }
}
