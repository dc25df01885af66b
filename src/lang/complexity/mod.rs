//! The cyclomatic complexity and length of each function in a file.
//!
//! Languages whose functions are plain from their braces are read as tokens: that is many times
//! faster than parsing, and neither macros nor new syntax get in its way. The rest need a tree.

mod scopes;
#[cfg(test)]
mod tests;

use std::borrow::Cow;

pub(super) use scopes::Scopes;

use super::{Language, Parsed, Support, Unsupported};
use crate::model::{Complexity, Function};

/// Measures a file for which `is_source` holds. Functions come in the order of their lines.
pub fn complexity(file: &Parsed) -> Complexity {
    let language = super::of(file.path());
    let decoded = String::from_utf8_lossy(file.text());
    let text = decoded.trim_start_matches('\u{feff}');
    if language.is_some_and(|language| language.is_generated(text)) {
        return Complexity::Generated;
    }
    let measured = match (language, &decoded) {
        (None, _) => Err(Unsupported::file_type(file.path())),
        (Some(language), Cow::Borrowed(_)) => functions(language, file, text),
        // A grammar may stumble on bytes that are not UTF-8.
        (Some(language), Cow::Owned(_)) => {
            file.check_readable().and_then(|()| functions(language, &super::parse(file.path(), text), text))
        }
    };
    match measured {
        Ok(mut functions) => {
            functions.sort_by_key(|function| function.line);
            Complexity::Functions(functions)
        }
        Err(Unsupported { line, reason }) => Complexity::Unmeasurable { line, reason },
    }
}

fn functions(language: &dyn Language, file: &Parsed, text: &str) -> Support<Vec<Function>> {
    if language.only_declares(file.path()) {
        return Ok(Vec::new());
    }
    file.check_readable()?;
    language.complexity(file, text)
}

/// A function with no branch yet.
pub(super) fn function(name: impl Into<String>, first_line: u32, last_line: u32) -> Function {
    Function {
        name: name.into(),
        line: first_line,
        lines: last_line.saturating_sub(first_line) + 1,
        cyclomatic: 1,
        exempt: false,
    }
}
