//! The paths under `File List`, which is bullets or a table, with remarks, and with the files that were deleted.

use crate::formats::{Source, markdown};
use crate::workspace::Tree;

const REMARKS: [&str; 6] = [" - ", " -- ", " – ", " — ", " (", " | "];
const GONE: [&str; 5] = ["deleted", "removed", "renamed", "moved", "→"];

pub fn paths(lines: &[String], tree: &Tree, source: &Source) -> Vec<String> {
    let named_in = |text: &str| markdown::paths::named_in(&[text.to_owned()], tree, source);
    let (mut found, mut is_under_gone) = (Vec::new(), false);
    for line in lines {
        let lower = line.to_lowercase();
        let says_gone = GONE.iter().any(|word| lower.contains(word));
        // A remark may name other files.
        let before_remark = REMARKS.iter().filter_map(|start| line.find(start)).min().map_or(&**line, |at| &line[..at]);
        let mut paths = named_in(before_remark);
        if paths.is_empty() {
            paths.extend(named_in(line).into_iter().next());
        }
        if paths.is_empty() {
            is_under_gone = says_gone;
        }
        found.extend(paths.into_iter().filter(|path| !(says_gone || is_under_gone) || tree.has(path)));
    }
    found
}
