//! One text that holds all the mutants of a file, each behind a call of the switch.
//!
//! The expression around a mutant is written once for each of its mutants, and once as it was:
//! `(switch(4) ? (a - b) : (a + b))`.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::model::Replacement;
use crate::syntax::{self, Node, Parsed, Step};

pub const SWITCH: &str = "__autospecMutant";

/// An expression that is written once for each of its mutants.
#[derive(Default)]
struct SwitchSite<'a> {
    /// An opening parenthesis would join it to a line before that has no semicolon.
    is_statement: bool,
    mutants: Vec<(usize, &'a Replacement)>,
}

/// `mutants` have the number by which the switch knows them. `None` if the result would not parse.
pub fn build(file: &Parsed, mutants: &[(usize, &Replacement)]) -> Option<String> {
    let source = std::str::from_utf8(file.text()).ok()?;
    let mut sites: BTreeMap<(usize, Reverse<usize>), SwitchSite> = BTreeMap::new();
    for (id, replacement) in mutants {
        let (range, is_statement) = site_of(file.root().ok()?, &replacement.range)?;
        let site = sites.entry((range.start, Reverse(range.end))).or_default();
        site.is_statement = is_statement;
        site.mutants.push((*id, replacement));
    }
    let mut text = String::new();
    let mut copied = 0;
    // The sites that have begun, with their ends and what closes them.
    let mut open: Vec<(usize, &str)> = Vec::new();
    let mut copy_to = |text: &mut String, open: &mut Vec<(usize, &str)>, place: usize| {
        while let Some((end, closing)) = open.pop_if(|(end, _)| *end <= place) {
            text.extend([&source[copied..end], closing]);
            copied = end;
        }
        text.push_str(&source[copied..place]);
        copied = place;
    };
    for ((start, Reverse(end)), site) in sites {
        copy_to(&mut text, &mut open, start);
        text.push_str(if site.is_statement { "" } else { "(" });
        for (id, Replacement { range, text: new }) in site.mutants {
            let (before, after) = (&source[start..range.start], &source[range.end..end]);
            text.push_str(&format!("{SWITCH}({id}) ? ({before}{new}{after}) : "));
        }
        text.push('(');
        open.push((end, if site.is_statement { ")" } else { "))" }));
    }
    copy_to(&mut text, &mut open, source.len());
    let text = unchecked(&text);
    let is_sound = !crate::lang::parse(file.path(), text.as_bytes()).root().ok()?.has_error();
    is_sound.then_some(text)
}

/// A runner that checks types would know no switch.
fn unchecked(text: &str) -> String {
    let text = text.trim_start_matches('\u{feff}');
    let shebang = text.split_inclusive('\n').next().filter(|line| line.starts_with("#!")).unwrap_or_default();
    // A component's markup has no such comments.
    let comment = if text.trim_start().starts_with('<') { "" } else { "// @ts-nocheck\n" };
    [shebang, comment, &text[shebang.len()..]].concat()
}

/// The smallest expression around the bytes whose meaning does not depend on what stands next to it.
fn site_of(root: Node, bytes: &Range<usize>) -> Option<(Range<usize>, bool)> {
    let mut path = Vec::new();
    syntax::walk(root, |node, _| {
        if node.start_byte() > bytes.start || node.end_byte() < bytes.end {
            return Step::Over;
        }
        path.push(node);
        Step::Into
    });
    let mut site = path.pop()?;
    while let Some(parent) = path.pop_if(|parent| !site.is_named() || is_bound_to(site, *parent)) {
        site = parent;
    }
    Some((site.byte_range(), path.last()?.kind() == "expression_statement"))
}

fn is_bound_to(node: Node, parent: Node) -> bool {
    let comes_first = node.start_byte() == parent.start_byte();
    match parent.kind() {
        "binary_expression" | "unary_expression" | "update_expression" | "member_expression" => true,
        "await_expression" | "as_expression" | "non_null_expression" | "satisfies_expression" => true,
        kind => comes_first && kind.ends_with("_expression"),
    }
}
