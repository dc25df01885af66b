//! Trees by their text, so that the steps of a run share one parse of a file.
//!
//! A tree takes some thirty times the memory of its text, so only the latest are kept. That is
//! room for both sides of nearly any change, and a pass over a whole repository stays small.

use std::collections::{HashMap, VecDeque};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use big_code_analysis::tree_sitter::Language;

use super::{Grammar, Tree};

const KEPT_TEXT_BYTES: usize = 1 << 20;

type TreeKey = (Language, blake3::Hash);

#[derive(Default)]
struct RecentTrees {
    trees: HashMap<TreeKey, Tree>,
    /// Oldest first, each with the length of its text.
    order: VecDeque<(TreeKey, usize)>,
    text_bytes: usize,
}

/// A new tree is kept only if it `is_shared`.
pub fn tree(grammar: Grammar, text: &[u8], is_shared: bool, parse: impl FnOnce() -> Option<Tree>) -> Option<Tree> {
    let key = (grammar.language()?, blake3::hash(text));
    if let Some(known) = recent().trees.get(&key) {
        return Some(known.clone());
    }
    let tree = parse()?;
    if is_shared {
        // Freeing a tree takes time, so it happens after the lock is released.
        let evicted = recent().insert(key, tree.clone(), text.len());
        drop(evicted);
    }
    Some(tree)
}

fn recent() -> MutexGuard<'static, RecentTrees> {
    static RECENT: LazyLock<Mutex<RecentTrees>> = LazyLock::new(Mutex::default);
    RECENT.lock().unwrap_or_else(PoisonError::into_inner)
}

impl RecentTrees {
    /// Returns the trees that made room for it.
    fn insert(&mut self, key: TreeKey, tree: Tree, text_bytes: usize) -> Vec<Tree> {
        let mut evicted = Vec::new();
        while self.text_bytes + text_bytes > KEPT_TEXT_BYTES {
            let Some((oldest, bytes)) = self.order.pop_front() else { break };
            self.text_bytes -= bytes;
            evicted.extend(self.trees.remove(&oldest));
        }
        self.trees.insert(key.clone(), tree);
        self.order.push_back((key, text_bytes));
        self.text_bytes += text_bytes;
        evicted
    }
}
