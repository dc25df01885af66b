//! What makes a set of tasks invalid in any format: too many, a repeated id, a cycle.

use std::collections::{HashMap, HashSet};

use crate::model::words::clip;
use crate::model::{Place, Problem, Spec};
use crate::workspace::Tree;

const MAX_TASKS: usize = 100_000;

pub fn too_many(tasks: usize, file: &str) -> Option<Problem> {
    let message = || format!("the spec has {tasks} tasks: the limit is {MAX_TASKS}");
    (tasks > MAX_TASKS).then(|| Problem::error(message(), "split it into several specs").in_file(file))
}

/// For tools that let ids repeat. The second task with an id goes by `ID~2`.
#[derive(Default)]
pub struct UniqueIds(HashMap<String, (Place, usize)>);

impl UniqueIds {
    pub fn take(&mut self, id: &str, place: &Place) -> (String, Option<Problem>) {
        let (first, times) = self.0.entry(id.to_lowercase()).or_insert_with(|| (place.clone(), 0));
        *times += 1;
        if *times == 1 {
            return (id.to_owned(), None);
        }
        let unique = format!("{id}~{times}");
        let message = format!("duplicate task id `{id}`, so this task goes by `{unique}`");
        let help = format!("{}:{} has it too; give each task its own id", first.file, first.line);
        (unique, Some(Problem::warning(message, help).at(place)))
    }
}

pub fn validate(spec: &Spec, tree: &Tree, problems: &mut Vec<Problem>) {
    if let Some(problem) = too_many(spec.tasks.len(), &spec.file) {
        return problems.push(problem);
    }
    let mut index = HashMap::with_capacity(spec.tasks.len());
    for (position, task) in spec.tasks.iter().enumerate() {
        let first = &spec.tasks[*index.entry(task.id.as_str()).or_insert(position)];
        if !std::ptr::eq(first, task) {
            let help = format!("{}:{} has it too; give each task its own id", first.place.file, first.place.line);
            problems.push(error_at(
                tree,
                &task.place,
                format!("duplicate task id `{}`", task.id),
                "used again here",
                help,
            ));
        }
    }
    let archived: HashSet<&String> = spec.archived.iter().collect();
    for (task, dependency) in spec.tasks.iter().flat_map(|task| task.dependencies.iter().map(move |on| (task, on))) {
        if !index.contains_key(dependency.text.as_str()) && !archived.contains(&dependency.text) {
            let message = format!("{} depends on `{}`, which is no task", task.id, clip(&dependency.text, 60));
            problems.push(
                Problem::warning(message, "name a task's id there, or move the text to the notes")
                    .at(&dependency.place),
            );
        }
    }
    if let Some(cycle) = find_cycle(spec, &index) {
        let ids: Vec<&str> = cycle.iter().chain(&cycle[..1]).map(|at| spec.tasks[*at].id.as_str()).collect();
        let message = format!("dependency cycle: {}", clip(&ids.join(" → "), 300));
        problems.push(error_at(
            tree,
            &spec.tasks[cycle[0]].place,
            message,
            "it starts here",
            "remove one of these dependencies",
        ));
    }
}

pub fn error_at(tree: &Tree, place: &Place, message: String, label: &'static str, help: impl Into<String>) -> Problem {
    match tree.text(&place.file) {
        Ok(Some(text)) => text.error_on_line(place.line, message, label, help),
        _ => Problem::error(message, help).at(place),
    }
}

/// Depth first with a stack of its own, since a chain may be as long as the spec.
fn find_cycle(spec: &Spec, index: &HashMap<&str, usize>) -> Option<Vec<usize>> {
    let (mut seen, mut on_path) = (vec![false; spec.tasks.len()], vec![false; spec.tasks.len()]);
    for start in 0..spec.tasks.len() {
        let mut path = if seen[start] { Vec::new() } else { vec![(start, 0)] };
        while let Some((at, next)) = path.last_mut() {
            (seen[*at], on_path[*at]) = (true, true);
            let Some(dependency) = spec.tasks[*at].dependencies.get(*next) else {
                on_path[*at] = false;
                path.pop();
                continue;
            };
            *next += 1;
            match index.get(dependency.text.as_str()) {
                Some(&on) if on_path[on] => {
                    return Some(path.iter().map(|(at, _)| *at).skip_while(|at| *at != on).collect());
                }
                Some(&on) if !seen[on] => path.push((on, 0)),
                _ => {}
            }
        }
    }
    None
}
