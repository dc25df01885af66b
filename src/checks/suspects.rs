//! The one task that answers for a place in the change, where there is one.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use crate::change::Change;
use crate::lang::{is_source, is_test_file};
use crate::model::pattern::Pattern;
use crate::model::{Evidence, Task, TaskKey};

/// By file, its lines. `None` is the file as a whole.
pub type Places = BTreeMap<String, BTreeSet<Option<u32>>>;

pub struct Suspects<'a> {
    /// The selected ones, in the order of `evidence.files`.
    pub tasks: &'a [&'a Task],
    pub evidence: &'a Evidence,
    pub change: Option<&'a Change>,
}

impl Suspects<'_> {
    /// Each task that alone answers for one of the places, with the file. A place that several share blames none.
    pub fn sole_owners(&self, places: &Places, change: &Change) -> HashMap<TaskKey, String> {
        let mut owners = HashMap::new();
        for (file, lines) in places {
            let of_file = self.of_file(file, change);
            for line in lines {
                let mut of_line = of_file.iter().filter(|task| !self.gave_up(task, file, *line));
                if let (Some(task), None) = (of_line.next(), of_line.next()) {
                    owners.entry(task.key()).or_insert_with(|| file.clone());
                }
            }
        }
        owners
    }

    /// Changed source belongs to the tasks that own its lines. Any other file belongs to each task that has it, but
    /// not to one that was done before, while newly done ones may have made the edit.
    fn of_file(&self, file: &String, change: &Change) -> Vec<&Task> {
        let has_owner =
            change.work.contains(file) && is_source(file) && !is_test_file(file) && !change.left_to_run.contains(file);
        if has_owner {
            return self.tasks.iter().copied().filter(|task| change.of(task).owned.contains(file)).collect();
        }
        let any_is_new = self.tasks.iter().any(|task| change.of(task).is_newly_done);
        let having = self.tasks.iter().zip(&self.evidence.files).filter(|(task, files)| {
            change.of(task).is_newly_done == any_is_new
                && files.all.binary_search(file).is_ok()
                && has_in_earnest(task, file, change)
        });
        having.map(|(task, _)| *task).collect()
    }

    /// Whether the line lies in a function that only other owners of the file name.
    fn gave_up(&self, task: &Task, file: &String, line: Option<u32>) -> bool {
        let Some((strength, line)) = self.evidence.strengths.of(task).zip(line) else { return false };
        strength.code.left_to_others.iter().any(|(path, lines)| path == file && lines.contains(&line))
    }
}

/// For one of the task's files. "Create `tests/`" does not make a task answer for all that is ever put there.
fn has_in_earnest(task: &Task, file: &String, change: &Change) -> bool {
    !task.rules.hints_are_prose
        || change.of(task).owned.contains(file)
        || task.paths().any(|path| path.text == *file)
        || task.declared_files().any(|path| Pattern::new(&path.text).matches(file))
}
