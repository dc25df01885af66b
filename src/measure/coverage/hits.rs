//! Which parts of a file ran, kept by place so that repeated records merge.

use std::collections::{BTreeMap, HashMap};

use crate::model::{Coverage, Tally};

/// Start line and column, then end line and column. A line has only the first.
pub type SourceSpan = [u32; 4];

#[derive(Clone, Copy)]
struct Part {
    weight: u32,
    ran: bool,
}

#[derive(Clone, Default)]
pub struct Hits {
    parts: HashMap<SourceSpan, Part>,
    /// The tool's own total, which holds only until another record is merged in.
    summary: Option<Tally>,
}

impl Hits {
    pub fn line(&mut self, number: u32, ran: bool) {
        self.block([number, 0, 0, 0], 1, ran);
    }

    pub fn block(&mut self, place: SourceSpan, weight: u32, ran: bool) {
        self.parts.entry(place).or_insert(Part { weight, ran }).ran |= ran;
    }

    /// Prefers the tool's own total, unless it hides a line or a miss that the details show.
    /// LLVM counts a line once for each function on it, so its total can be the larger.
    pub fn summarize(&mut self, summary: Tally) {
        let details = self.tally();
        let missed = summary.total.checked_sub(summary.covered);
        if summary.total >= details.total && missed >= Some(details.total - details.covered) {
            self.summary = Some(summary);
        }
    }

    pub fn merge(&mut self, other: Self) {
        if self.parts.is_empty() && self.summary.is_none() {
            *self = other;
        } else if !other.parts.is_empty() {
            self.summary = None;
            for (place, part) in other.parts {
                self.block(place, part.weight, part.ran);
            }
        }
    }

    fn tally(&self) -> Tally {
        self.summary.unwrap_or_else(|| {
            let weight = |part: &Part| u64::from(part.weight);
            Tally {
                covered: self.parts.values().filter(|p| p.ran).map(weight).sum(),
                total: self.parts.values().map(weight).sum(),
            }
        })
    }
}

/// Hits by file name.
#[derive(Default)]
pub struct Measured(BTreeMap<String, Hits>);

impl Measured {
    pub fn add(&mut self, file: String, hits: Hits) {
        self.0.entry(file).or_default().merge(hits);
    }

    pub fn names(&self) -> Vec<&str> {
        self.0.keys().map(String::as_str).collect()
    }

    /// Moves every file into `target`, under the key that `locate` gives its name.
    pub fn move_into(self, target: &mut Self, locate: impl Fn(&str) -> String) {
        for (name, hits) in self.0 {
            target.add(locate(&name), hits);
        }
    }

    pub fn into_coverage(self) -> Coverage {
        let tallied = |(file, hits): (String, Hits)| (file, hits.tally());
        self.0.into_iter().map(tallied).collect()
    }
}
