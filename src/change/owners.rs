//! Whose lines: which newly done task answers for which changed source file.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use super::tasks::{Compared, TaskChange};
use super::{Change, Paths, is_product_source};

/// Gives each newly done task its files, and returns those that are left to the run.
pub(super) fn assign(change: &Change, tasks: &mut [Compared]) -> Paths {
    let owners = tasks.iter_mut().filter(|task| task.has_own_work && task.change.is_newly_done);
    let mut owners: Vec<&mut TaskChange> = owners.map(|task| &mut task.change).collect();
    let spoken_for: HashSet<String> =
        owners.iter().flat_map(|task| with_both_names(change, &task.named_singly)).collect();

    // Tasks that name the same paths have the same set, so each set is read once.
    let mut groups: HashMap<_, (Paths, usize)> = HashMap::new();
    for task in &mut owners {
        let group = groups.entry(Arc::as_ptr(&task.named)).or_insert_with(|| (own_files(change, task, &spoken_for), 0));
        group.1 += 1;
        task.owned = group.0.clone();
    }
    let mut owner_counts: HashMap<&String, usize> = HashMap::new();
    for (files, tasks) in groups.values() {
        files.iter().for_each(|file| *owner_counts.entry(file).or_default() += tasks);
    }
    let is_shared = |files: &Paths| files.iter().any(|file| owner_counts[file] > 1);
    let shared: HashSet<_> = groups.iter().filter(|(_, (files, _))| is_shared(files)).map(|(key, _)| *key).collect();
    for task in &mut owners {
        task.is_shared = shared.contains(&Arc::as_ptr(&task.named));
    }

    let rest: Paths = Arc::new(change.sources().filter(|file| !owner_counts.contains_key(file)).cloned().collect());
    owners.retain(|task| task.owned.is_empty() && !task.asks_for_no_code);
    if owners.is_empty() || rest.is_empty() {
        return rest;
    }
    let is_shared = owners.len() > 1;
    for task in owners {
        (task.owned, task.takes_the_rest, task.is_shared) = (rest.clone(), true, is_shared);
    }
    Paths::default()
}

/// A file that a task names itself does not also belong to one that only names its folder.
fn own_files(change: &Change, task: &TaskChange, spoken_for: &HashSet<String>) -> Paths {
    let singly = with_both_names(change, &task.named_singly);
    let mut files = with_both_names(change, &task.named);
    files.retain(|file| is_product_source(file) && (singly.contains(file) || !spoken_for.contains(file)));
    Arc::new(files)
}

fn with_both_names(change: &Change, paths: &Paths) -> BTreeSet<String> {
    let other_name = |path: &String| change.files[path].renamed_from.as_ref().or(change.renamed_to.get(path));
    paths.iter().chain(paths.iter().filter_map(other_name)).cloned().collect()
}
