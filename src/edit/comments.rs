//! The comments inside a YAML value, which the tree does not hold.

use std::ops::Range;

use crate::document::{Entry, Kind, Node, Text};

/// Those within `range`, which is all or part of the text of `entry`. Each starts with its `#`.
pub fn within<'t>(text: &'t Text, entry: &Entry, range: Range<usize>) -> Vec<&'t str> {
    let mut spelled = vec![entry.key_span.clone(), range.end..range.end];
    collect_scalars(&entry.value, &mut spelled);
    spelled.sort_by_key(|span| span.start);
    let (mut comments, mut from) = (Vec::new(), range.start);
    for span in spelled {
        // Between keys and scalars there is only punctuation, so a `#` there is no part of a value.
        let gap = text.content.get(from..span.start.min(range.end)).unwrap_or_default();
        comments.extend(gap.lines().filter_map(|line| Some(line[line.find('#')?..].trim_end())));
        from = from.max(span.end);
    }
    comments
}

fn collect_scalars(node: &Node, spans: &mut Vec<Range<usize>>) {
    match &node.kind {
        Kind::List(items, _) if !node.alias => items.iter().for_each(|item| collect_scalars(item, spans)),
        Kind::Map(entries, _) if !node.alias => {
            for entry in entries.iter().filter(|entry| !entry.merged) {
                spans.push(entry.key_span.clone());
                collect_scalars(&entry.value, spans);
            }
        }
        _ if node.span.is_empty() => {}
        _ => spans.push(node.span.clone()),
    }
}
