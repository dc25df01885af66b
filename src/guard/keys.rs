//! One mapping before and after, by its table of keys.

use super::replaced;
use crate::block::key::{Guard, Key};
use crate::model::Finding;

/// Each finding starts with its key's name, and comes beside it.
pub fn weakened<T>(keys: &[Key<T>], old: &T, new: &T) -> Vec<(&'static str, Finding)> {
    keys.iter().filter_map(|key| Some((key.name, finding(key, old, new)?))).collect()
}

fn finding<T>(key: &Key<T>, old: &T, new: &T) -> Option<Finding> {
    match key.guard {
        Guard::Changed(rule, text) => {
            let (before, after) = (text(old), text(new));
            let finding = Finding::new(rule, format!("`{}` changed", key.name));
            (before != after).then(|| finding.with_detail(replaced(&before, &after)))
        }
        Guard::Weakened(rule, how) => Some(Finding::new(rule, format!("`{}` {}", key.name, how(old, new)?))),
        Guard::InContext | Guard::Harmless => None,
    }
}
