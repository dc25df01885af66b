//! Source maps: which piece of generated JavaScript stands for which place in a source.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::places::TextPosition;

const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

#[derive(PartialEq, Eq, Hash, Deserialize)]
pub struct SourceMap {
    /// Absolute.
    pub sources: Vec<PathBuf>,
    mappings: String,
}

impl SourceMap {
    /// Each mapped position in one source, with the position in the generated text. `None` for a broken map.
    pub fn segments(&self, source: &Path) -> Option<Vec<(TextPosition, TextPosition)>> {
        let is_wanted: Vec<bool> = self.sources.iter().map(|it| it == source).collect();
        let mut segments = Vec::new();
        // Generated column, source, source line, source column: each is relative to the one before.
        let mut at = [0i64; 4];
        for (line, text) in (0..).zip(self.mappings.split(';')) {
            at[0] = 0;
            for segment in text.split(',') {
                let steps = numbers(segment)?;
                at.iter_mut().zip(&steps).for_each(|(value, step)| *value += step);
                let field = |index: usize| u32::try_from(at[index]).ok();
                if steps.len() >= 4 && *is_wanted.get(field(1)? as usize)? {
                    let original = TextPosition { line: field(2)?, column: field(3)? };
                    segments.push((original, TextPosition { line, column: field(0)? }));
                }
            }
        }
        Some(segments)
    }
}

/// Decodes base-64 VLQ.
fn numbers(segment: &str) -> Option<Vec<i64>> {
    let mut numbers = Vec::new();
    let (mut value, mut shift) = (0i64, 0);
    for byte in segment.bytes() {
        let digit = BASE64.iter().position(|known| *known == byte)? as i64;
        value |= (digit & 31) << shift;
        shift += 5;
        if digit & 32 == 0 {
            numbers.push(if value & 1 == 1 { -(value >> 1) } else { value >> 1 });
            (value, shift) = (0, 0);
        } else if shift > 30 {
            return None;
        }
    }
    Some(numbers)
}
