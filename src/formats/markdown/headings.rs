//! Tasks that are numbered headings, such as `### Task 1: Sum`. Most numbered headings only group boxes.

use std::collections::HashSet;

use super::head::{self, Head};
use super::outline::{Line, Role};

/// Their positions. `heads` has the tasks that were found so far, one for each line.
pub fn numbered_tasks(lines: &[Line], heads: &[Option<Head>]) -> Vec<usize> {
    let known: HashSet<&str> = heads.iter().flatten().filter_map(|head| head.id).collect();
    let is_task = |at: &usize| {
        let line = &lines[*at];
        if !matches!(line.role, Role::Heading(2..)) || heads[*at].is_some() {
            return false;
        }
        if head::read_any(line).id.is_none_or(|id| known.contains(id)) {
            return false;
        }
        let is_called_task = line.text.trim_start_matches(['*', '_']).starts_with("Task ");
        let (has_status, holds_tasks) = (status_below(lines, *at).is_some(), holds_tasks(lines, heads, *at));
        (is_called_task && has_status) || ((is_called_task || has_status) && !holds_tasks)
    };
    (0..lines.len()).filter(is_task).collect()
}

/// What a `Status:` line says between this heading and the next.
pub fn status_below<'a>(lines: &[Line<'a>], heading: usize) -> Option<&'a str> {
    let own = lines[heading + 1..].iter().take_while(|line| !matches!(line.role, Role::Heading(_)));
    own.into_iter().find_map(head::stated_status)
}

pub fn holds_tasks(lines: &[Line], heads: &[Option<Head>], heading: usize) -> bool {
    let Role::Heading(level) = lines[heading].role else { return false };
    let is_inside = |at: &usize| !matches!(lines[*at].role, Role::Heading(other) if other <= level);
    (heading + 1..lines.len()).take_while(is_inside).any(|at| heads[at].is_some())
}
