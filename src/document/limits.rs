//! How large a tree may be. Each parser asks as it goes, so that a refusal is quick and takes little memory.

use super::Text;
use crate::model::Problem;

/// Deeper files are refused, so that nothing that walks a tree can overflow the stack.
const MAX_DEPTH: usize = 100;
const MAX_ITEMS: usize = 100_000;
const MAX_VALUES: usize = 5_000_000;

/// Counts a file's keys and values.
#[derive(Default)]
pub struct ParseBudget {
    values: usize,
}

impl ParseBudget {
    /// One more key or value, at offset `at`, in the list or mapping's item of this number.
    pub fn count(&mut self, text: &Text, at: usize, item: usize) -> Result<(), Problem> {
        self.values += 1;
        let message = match () {
            () if item > MAX_ITEMS => format!("a list or mapping is too long: the limit is {MAX_ITEMS} items"),
            () if self.values > MAX_VALUES => format!("the file has too many values: the limit is {MAX_VALUES}"),
            () => return Ok(()),
        };
        Err(text.error(at..at + 1, message, "this passes the limit", "split it into several specs"))
    }
}

pub fn check_depth(text: &Text, at: usize, depth: usize) -> Result<(), Problem> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(text.error(at..at, format!("values are nested more than {MAX_DEPTH} deep"), "too deep", "flatten this value"))
}
