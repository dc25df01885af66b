//! Which task at the base is which task now, even when its spec was renamed or its list renumbered.

use std::collections::{HashMap, HashSet, VecDeque};

use crate::model::{Spec, Task};

pub type TaskEntry<'a> = (&'a Spec, &'a Task);
/// Of a spec among the base's, and of a task in it.
pub(super) type Position = (usize, usize);

pub struct Pairs<'a> {
    /// Each of today's entries, with the one that it replaced.
    pub current: Vec<(TaskEntry<'a>, Option<TaskEntry<'a>>)>,
    pub gone: Vec<TaskEntry<'a>>,
}

/// The pairs, without borrowing the specs.
pub(super) struct Positions {
    /// One for each of today's tasks, in order.
    pub earlier: Vec<Option<Position>>,
    gone: Vec<Position>,
}

impl Positions {
    pub fn new<'a>(before: &'a [Spec], after: impl Iterator<Item = &'a Spec>) -> Self {
        let today: Vec<TaskEntry> = entries(after).collect();
        let every = before.iter().enumerate().flat_map(|(at, spec)| (0..spec.tasks.len()).map(move |task| (at, task)));
        let mut positions = Self { earlier: vec![None; today.len()], gone: every.collect() };
        let files_today: HashSet<&str> = today.iter().map(|(spec, _)| &*spec.file).collect();
        let lasting: HashSet<&str> =
            before.iter().map(|spec| &*spec.file).filter(|file| files_today.contains(file)).collect();
        let title = |task: &'a Task| Some(&*task.title).filter(|title| !title.is_empty());
        let keys: [&dyn Fn(TaskEntry<'a>) -> Option<[&'a str; 4]>; 6] = [
            &|(spec, task)| Some([&spec.file, &spec.name, &task.id, &task.title]),
            &|(spec, task)| Some([&spec.file, &spec.name, title(task)?, ""]),
            &|(_, task)| Some([&task.id, title(task)?, "", ""]),
            &|(spec, task)| Some([&spec.file, &spec.name, &task.id, ""]),
            &|(_, task)| Some([title(task)?, "", "", ""]),
            &|(spec, task)| (!lasting.contains(&*spec.file)).then_some([&task.id, "", "", ""]),
        ];
        for key in keys {
            positions.join(before, &today, key);
        }
        for (at, spec) in
            before.iter().enumerate().filter(|(_, spec)| spec.tasks.iter().any(|task| task.rules.list_is_reused))
        {
            positions.forget_if_replaced(at, spec, &today);
        }
        positions
    }

    /// A list that now holds mostly other work is the next feature's. The last one's tasks were not deleted from it.
    fn forget_if_replaced(&mut self, at: usize, spec: &Spec, today: &[TaskEntry]) {
        let is_kept = |now: usize| {
            let earlier = self.earlier[now].filter(|(earlier, _)| *earlier == at).map(|(_, task)| &spec.tasks[task]);
            earlier.is_some_and(|earlier| {
                earlier.description == today[now].1.description && is_same_work(earlier, today[now].1)
            })
        };
        let (kept, other): (Vec<usize>, Vec<usize>) =
            (0..today.len()).filter(|now| today[*now].0.file == spec.file).partition(|now| is_kept(*now));
        if other.len() > kept.len() && 2 * kept.len() < spec.tasks.len() {
            other.into_iter().for_each(|now| self.earlier[now] = None);
            self.gone.retain(|(earlier, _)| *earlier != at);
        }
    }

    /// Pairs, in order, the unpaired tasks that have the same key.
    fn join<'a>(
        &mut self,
        before: &'a [Spec],
        today: &[TaskEntry<'a>],
        key: &dyn Fn(TaskEntry<'a>) -> Option<[&'a str; 4]>,
    ) {
        let mut free: HashMap<[&str; 4], VecDeque<usize>> = HashMap::new();
        let unpaired = (0..today.len()).filter(|at| self.earlier[*at].is_none());
        for (key, at) in unpaired.filter_map(|at| Some((key(today[at])?, at))) {
            free.entry(key).or_default().push_back(at);
        }
        for position in std::mem::take(&mut self.gone) {
            let waiting = key(entry(before, position)).and_then(|key| free.get_mut(&key));
            match waiting.and_then(VecDeque::pop_front) {
                Some(at) => self.earlier[at] = Some(position),
                None => self.gone.push(position),
            }
        }
    }

    pub fn pairs<'a>(&self, before: &'a [Spec], after: impl Iterator<Item = &'a Spec>) -> Pairs<'a> {
        let earlier = self.earlier.iter().map(|position| position.map(|position| entry(before, position)));
        let gone = self.gone.iter().map(|position| entry(before, *position));
        Pairs { current: entries(after).zip(earlier).collect(), gone: gone.collect() }
    }
}

pub(super) fn entries<'a>(specs: impl Iterator<Item = &'a Spec>) -> impl Iterator<Item = TaskEntry<'a>> {
    specs.flat_map(|spec| spec.tasks.iter().map(move |task| (spec, task)))
}

pub(super) fn entry(specs: &[Spec], (spec, task): Position) -> TaskEntry<'_> {
    (&specs[spec], &specs[spec].tasks[task])
}

/// Whether an entry still stands for the work that it stood for. Some tools give each feature the same ids.
pub(super) fn is_same_work(earlier: &Task, task: &Task) -> bool {
    let words = |task: &Task| -> HashSet<String> {
        task.title
            .split(|c: char| !c.is_alphanumeric())
            .filter(|word| !word.is_empty())
            .map(str::to_lowercase)
            .collect()
    };
    let is_reworded = || {
        let (then, now) = (words(earlier), words(task));
        then.is_subset(&now) || now.is_subset(&then) || strsim::levenshtein(&earlier.title, &task.title) <= 2
    };
    let keeps_description = !task.description.trim().is_empty() && earlier.description == task.description;
    let declared = |task: &Task| task.declared_files().map(|file| file.text.clone()).collect::<Vec<_>>();
    let keeps_terms = || {
        let has_terms = !task.criteria.is_empty() || task.declared_files().next().is_some();
        let is_described_anew = !earlier.description.is_empty() && earlier.description != task.description;
        has_terms && !is_described_anew && earlier.criteria == task.criteria && declared(earlier) == declared(task)
    };
    earlier.title == task.title || keeps_description || keeps_terms() || is_reworded()
}
