//! The names and values in a piece of code. They outlast a rename, a move and a new layout.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use crate::syntax::{self, Node};

/// How often each occurs.
pub type Bag = HashMap<String, u32>;

#[derive(Default)]
pub struct Words {
    pub names: Bag,
    pub values: Bag,
    /// Kept apart from the names.
    commonplace: HashSet<&'static str>,
}

/// Nearly every test has these, so they tell none from another.
const COMMONPLACE: &str = "t T testing self this Run Error Errorf Fatal Fatalf err error got want expected actual \
    result it test Test describe done pytest mark unwrap equal strictEqual deepEqual deepStrictEqual require \
    Equal Exception String string int";

const MAX_VALUE_CHARS: usize = 200;

impl Words {
    pub fn add_name(&mut self, name: &str) {
        static COMMON: LazyLock<HashSet<&str>> = LazyLock::new(|| COMMONPLACE.split(' ').collect());
        let is_matcher = ["assert", "expect", "toBe", "toEqual", "toStrict"].iter().any(|it| name.starts_with(it));
        if let Some(common) = COMMON.get(name) {
            self.commonplace.insert(common);
        } else if !is_matcher {
            *self.names.entry(name.to_owned()).or_default() += 1;
        }
    }

    /// A commonplace one too, such as Go's `String`.
    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains_key(name) || self.commonplace.contains(name)
    }

    pub fn add_value(&mut self, node: Node, is_row: bool, text: &[u8]) {
        let value = plain_value(&syntax::text_of(node, text));
        // JUnit writes a row as one string.
        let cells = if is_row { value.split([',', '|']).collect() } else { vec![&*value] };
        for cell in cells {
            *self.values.entry(cell.trim_start_matches('-').to_owned()).or_default() += 1;
        }
    }

    pub fn absorb(&mut self, other: Self) {
        for (mine, theirs) in [(&mut self.names, other.names), (&mut self.values, other.values)] {
            theirs.into_iter().for_each(|(word, count)| *mine.entry(word).or_default() += count);
        }
    }
}

/// A literal without quotes, spacing and letter case, which do not tell one test from another.
pub fn plain_value(written: &str) -> String {
    let inner = written.find(['"', '\'', '`']).filter(|at| *at < 4).map_or(written, |at| &written[at..]);
    let kept = inner.chars().filter(|c| !c.is_whitespace() && !matches!(c, '"' | '\'' | '`' | '\\'));
    kept.take(MAX_VALUE_CHARS).collect::<String>().to_lowercase()
}

/// The `legacy` of `options.legacy`, but not of `options.legacy()`.
pub fn is_field(node: Node, ancestors: &[Node]) -> bool {
    let [.., user, access] = ancestors else { return false };
    ["member_expression", "attribute", "selector_expression", "field_expression", "field_access"]
        .contains(&access.kind())
        && node.kind().contains("identifier")
        && node.end_byte() == access.end_byte()
        && user.child_by_field_name("function") != Some(*access)
}
