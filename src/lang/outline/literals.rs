//! The literals that product code compares its values with.

use super::{Site, calls};
use crate::syntax::{self, Node};

const MAX_LITERAL_BYTES: usize = 80;

#[derive(Clone, Debug)]
pub struct ComparedLiteral {
    /// As it is written.
    pub text: String,
    pub line: u32,
    /// What it is compared with.
    pub subject: String,
    /// The outermost function around it.
    pub function: String,
    /// The literal that the code gives at once when the two are equal.
    pub answer: Option<String>,
}

/// For a node that is a literal, or a list that may hold only literals.
pub fn compared(site: &Site, is_value: impl Fn(Node) -> bool) -> Option<ComparedLiteral> {
    let wrappers =
        ["expression_list", "match_pattern", "case_pattern", "switch_label", "unary_expression", "unary_operator"];
    let mut above = site.within.iter().rev().copied().skip_while(|node| wrappers.contains(&node.kind()));
    let holder = above.next()?;
    if site.node.byte_range().len() > MAX_LITERAL_BYTES {
        return None;
    }
    let (subject, branch) = match holder.kind() {
        "comparison_operator" | "binary_expression" => (other_side(site, holder)?, above.find(is_branch)),
        "argument_list" => {
            let call =
                above.next().filter(|call| calls::call(*call, site.text).is_some_and(|it| it.name == "equals"))?;
            (call.child_by_field_name("object")?, above.find(is_branch))
        }
        "expression_case" | "switch_case" | "match_arm" | "case_clause" | "switch_rule"
            if is_label(site.node, holder) =>
        {
            let fields = ["value", "subject", "condition"];
            let subject = above.take(2).find_map(|it| fields.iter().find_map(|field| it.child_by_field_name(field)));
            (subject?, Some(holder))
        }
        _ => return None,
    };
    let answer = branch.and_then(|branch| answer_of(branch, &is_value));
    let short = |node: Node| crate::model::words::clip(&site.text_of(node), MAX_LITERAL_BYTES);
    Some(ComparedLiteral {
        text: short(site.node),
        line: syntax::line(site.node),
        subject: short(subject),
        function: site.scope.name.clone(),
        answer: answer.map(short),
    })
}

pub fn is_list(node: Node) -> bool {
    matches!(node.kind(), "list" | "tuple" | "array_expression" | "tuple_expression")
}

fn is_branch(node: &Node) -> bool {
    matches!(
        node.kind(),
        "if_statement" | "elif_clause" | "if_expression" | "ternary_expression" | "conditional_expression"
    )
}

fn is_label(literal: Node, case: Node) -> bool {
    case.named_child(0).is_some_and(|label| label.byte_range().contains(&literal.start_byte()))
}

fn other_side<'a>(site: &Site, comparison: Node<'a>) -> Option<Node<'a>> {
    let is_equality = comparison.child(1).is_some_and(|sign| matches!(sign.kind(), "==" | "==="));
    let mut sides = syntax::children(comparison).into_iter().filter(|_| is_equality);
    sides.find(|side| !side.byte_range().contains(&site.node.start_byte()))
}

fn answer_of<'a>(branch: Node<'a>, is_value: impl Fn(Node) -> bool) -> Option<Node<'a>> {
    let mut result = match branch.kind() {
        "conditional_expression" => branch.named_child(0)?,
        _ => branch.child_by_field_name("consequence").or_else(|| syntax::children(branch).pop())?,
    };
    while !is_value(result) {
        let holds_result = ["block", "return", "expression_list", "expression_statement", "statement_list"];
        let parts = syntax::children(result);
        // Go returns an error beside its result.
        if !holds_result.iter().any(|kind| result.kind().contains(kind))
            || (parts.len() > 1 && result.kind() != "expression_list")
        {
            return None;
        }
        result = *parts.first()?;
    }
    Some(result)
}
