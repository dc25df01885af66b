//! What could not be read is an answer of its own, so that it is never taken for "nothing found".

pub type Support<T> = Result<T, Unsupported>;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unsupported {
    pub line: u32,
    /// Reads on from "cannot be measured:".
    pub reason: String,
}

impl Unsupported {
    pub fn new(line: u32, reason: impl Into<String>) -> Self {
        Self { line, reason: reason.into() }
    }

    /// For a file whose language lacks what was asked for.
    pub fn file_type(path: &str) -> Self {
        let extension = std::path::Path::new(path).extension().unwrap_or_default();
        Self::new(1, format!(".{} files are not supported", extension.to_string_lossy().to_ascii_lowercase()))
    }
}
