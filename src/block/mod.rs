//! Reads the `verification` block. Every unknown key is an error, since a typo would switch a check off.

mod checks;
pub mod key;
pub mod keys;
mod values;

use checks::read_checks;
pub use values::{MAX_LIMIT, MAX_RETRIES};

use crate::document::{Node, Reader};
use crate::model::words::clip;
use crate::model::{Block, ProblemKind, Task};

pub const KEY: &str = "verification";

/// Gives a task the block that its entry holds.
pub fn read_into(task: &mut Task, entry: &Node, reader: &mut Reader) {
    let mut reader = reader.with_gravity(ProblemKind::BlockError);
    let Some(node) = entry.get(KEY) else { return report_misspelling(entry, &mut reader) };
    task.has_verification_key = true;
    if node.entries().is_some() {
        let mut block = read_block(node, &mut reader);
        block.waives_proof |= entry.flag_at("proof") == Some(false);
        task.block = Some(block);
    } else if node.one_or_many().iter().all(|item| item.text().is_some()) {
        let message = format!("`verification` of task {} is prose, so nothing in it is checked", clip(&task.id, 40));
        reader.warn(&node.span, message, "make it a block with `checks`, and move the prose to `notes`");
    } else {
        reader.expected::<()>(node, KEY, "a mapping", "{checks: {tests: make test}}");
    }
}

fn read_block(node: &Node, reader: &mut Reader) -> Block {
    let mut block = Block { digest: node.digest(), ..Block::default() };
    reader.only_keys(node, &key::names(keys::BLOCK));
    key::read_keys(keys::BLOCK, node, &mut block, reader);
    block.waives_proof |= node.get("checks").and_then(|checks| checks.flag_at("proof")) == Some(false);
    block
}

/// A block under a misspelled key would never run.
fn report_misspelling(entry: &Node, reader: &mut Reader) {
    for near in entry.entries().unwrap_or_default() {
        let like_a_block = keys::BLOCK.iter().any(|key| near.value.entry(key.name).is_some());
        if like_a_block && near.key.len() < 20 && strsim::damerau_levenshtein(&near.key.to_lowercase(), KEY) <= 2 {
            reader.report(
                &near.key_span,
                format!("unknown key `{}`", near.key),
                "this holds a block",
                "did you mean `verification`?",
            );
        }
    }
}
