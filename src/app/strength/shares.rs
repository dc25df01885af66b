//! Divides the code among those who answer for it, and says what is to be found out about each share.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use crate::app::session::Session;
use crate::change::{Change, intent, whole_file};
use crate::config::Level;
use crate::lang::{is_test_file, shell};
use crate::model::{CheckKind, Depth, MutationCheck, OwnedCode, OwnedFile, Task, TaskFiles, TaskKey};
use crate::plan::{Plan, Planned, Step};
use crate::workspace::map_many;

/// Tasks that own the same code, with the same tests and demands, have one share.
#[derive(Default)]
pub struct Shares<'a> {
    pub all: Vec<Share<'a>>,
    pub of_task: HashMap<TaskKey, usize>,
    /// What no task owns.
    pub of_run: Option<usize>,
}

impl<'a> Shares<'a> {
    pub fn of(&self, task: &Task) -> Option<&Share<'a>> {
        self.all.get(*self.of_task.get(&task.key())?)
    }

    /// The jobs whose tests mutants are tried on.
    pub fn mutated_jobs(&self) -> BTreeSet<usize> {
        let mutated = self.all.iter().filter(|share| share.demands.mutants.is_some());
        mutated.flat_map(|share| &share.steps).map(|step| step.job).collect()
    }
}

pub struct Share<'a> {
    pub code: Arc<OwnedCode>,
    /// The `tests` checks whose tests count for it.
    pub steps: Vec<Step<'a>>,
    pub demands: Demands,
}

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Demands {
    pub measures: bool,
    pub proves: bool,
    /// The most mutants, and the most time for them.
    pub mutants: Option<(u32, Duration)>,
    /// Where other tasks own the same lines: the jobs and the test files that are this one's alone.
    pub own_jobs: BTreeSet<usize>,
    pub own_test_files: BTreeSet<String>,
}

/// Also has the plan's jobs measure the lines that are needed.
pub fn divide<'a>(session: &Session, tasks: &[&'a Task], files: &[TaskFiles], plan: &mut Plan<'a>) -> Shares<'a> {
    let config = &session.project.config;
    let mut divider = Divider { session, shares: Shares::default(), positions: HashMap::new() };
    let workers =
        tasks.iter().zip(files).zip(&plan.tasks).filter(|((task, _), _)| task.rules.depth == Depth::Everything);
    match session.change.as_ref().filter(|_| config.enabled) {
        Some(change) => {
            let code = change.code();
            let mut owners = Owners { change, code: &code, tasks, known: HashMap::new() };
            for ((task, _), planned) in workers {
                divider.add_task(task, owners.code_of(task), planned, &plan.project);
            }
            let left = select(&code, change.left_to_run.iter());
            let steps = plan.tasks.iter().chain([&plan.project]).flat_map(tests).collect();
            divider.shares.of_run = divider.add(left.into(), steps, divider.demands(None));
        }
        None => {
            let measured = workers.filter(|((task, _), planned)| {
                let mut steps = tests(planned).chain(tests(&plan.project));
                divider.demands(Some(task)).measures && steps.any(|step| !shell::is_inert(&step.check.command.line))
            });
            let measured: Vec<_> = measured.collect();
            let code = whole_files(session, measured.iter().flat_map(|((_, files), _)| files.sources.iter()));
            let mut known: HashMap<&[String], Arc<OwnedCode>> = HashMap::new();
            for ((task, files), planned) in measured {
                let own = known.entry(&files.sources).or_insert_with(|| select(&code, files.sources.iter()).into());
                divider.add_task(task, own.clone(), planned, &plan.project);
            }
        }
    }
    for share in divider.shares.all.iter().filter(|share| share.demands.measures) {
        for step in &share.steps {
            plan.jobs[step.job].wants.lines.extend(share.code.measurable().map(|(path, _)| path.clone()));
        }
    }
    divider.shares
}

fn tests<'a>(planned: &Planned<'a>) -> impl Iterator<Item = Step<'a>> {
    planned.commands.iter().copied().filter(|step| step.check.kind == CheckKind::Tests)
}

fn select<'p>(code: &BTreeMap<String, OwnedFile>, paths: impl Iterator<Item = &'p String>) -> OwnedCode {
    let files = paths.filter_map(|path| Some((path.clone(), code.get(path)?.clone()))).collect();
    OwnedCode { files, ..OwnedCode::default() }
}

fn whole_files<'p>(session: &Session, paths: impl Iterator<Item = &'p String>) -> BTreeMap<String, OwnedFile> {
    let paths = Vec::from_iter(paths.filter(|path| !is_test_file(path)).collect::<BTreeSet<_>>());
    let root = &session.project.root;
    map_many(&paths, |path| Some(((*path).clone(), whole_file(root, path)?))).into_iter().flatten().collect()
}

struct Divider<'s, 'a> {
    session: &'s Session<'s>,
    shares: Shares<'a>,
    positions: HashMap<(*const OwnedCode, Vec<usize>, Demands), usize>,
}

impl<'a> Divider<'_, 'a> {
    fn add_task(&mut self, task: &Task, code: Arc<OwnedCode>, planned: &Planned<'a>, project: &Planned<'a>) {
        let mut demands = self.demands(Some(task));
        if let Some(changed) = self.session.change.as_ref().map(|change| change.of(task)).filter(|it| it.is_shared) {
            demands.own_jobs = tests(planned).map(|step| step.job).collect();
            demands.own_test_files = changed.named.iter().filter(|path| is_test_file(path)).cloned().collect();
        }
        let position = self.add(code, tests(planned).chain(tests(project)).collect(), demands);
        self.shares.of_task.extend(position.map(|position| (task.key(), position)));
    }

    fn add(&mut self, code: Arc<OwnedCode>, mut steps: Vec<Step<'a>>, demands: Demands) -> Option<usize> {
        code.files.first_key_value()?;
        let mut jobs = BTreeSet::new();
        steps.retain(|step| jobs.insert(step.job));
        let key = (Arc::as_ptr(&code), Vec::from_iter(jobs), demands.clone());
        Some(*self.positions.entry(key).or_insert_with(|| {
            self.shares.all.push(Share { code, steps, demands });
            self.shares.all.len() - 1
        }))
    }

    /// `None` is the run, which owes no proof.
    fn demands(&self, task: Option<&Task>) -> Demands {
        let config = &self.session.project.config;
        let (full, change) = (config.level == Level::Full, self.session.change.as_ref());
        let declared = task.map(Task::checks).into_iter().chain([&config.checks]);
        let mutation = declared.clone().find_map(|checks| checks.mutation.clone());
        let measures = full
            || config.requirement_tests_required
            || mutation.is_some()
            || declared.clone().any(|checks| checks.changed_coverage.is_some());
        let mutation = mutation.or_else(|| full.then(MutationCheck::default)).filter(|_| change.is_some());
        Demands {
            measures,
            proves: full && change.zip(task).is_some_and(|(change, task)| !change.of(task).has_unknown_base),
            mutants: mutation.map(|check| (check.max_mutants, check.timeout)),
            ..Demands::default()
        }
    }
}

/// The changed code of each task.
struct Owners<'a> {
    change: &'a Change,
    code: &'a BTreeMap<String, OwnedFile>,
    tasks: &'a [&'a Task],
    /// By the set of files, which tasks that name the same paths have in common.
    known: HashMap<*const BTreeSet<String>, (Arc<OwnedCode>, Vec<Claim<'a>>)>,
}

/// A changed function, by its file and lines, and the tasks that own the file and name the function.
struct Claim<'a> {
    file: String,
    lines: RangeInclusive<u32>,
    by: Vec<&'a Task>,
}

impl<'a> Owners<'a> {
    /// Where tasks share a file, a function that only the others name is theirs.
    fn code_of(&mut self, task: &Task) -> Arc<OwnedCode> {
        let changed = self.change.of(task);
        if !self.known.contains_key(&Arc::as_ptr(&changed.owned)) {
            let code = select(self.code, changed.owned.iter());
            let claims = if changed.is_shared { self.claims(&code) } else { Vec::new() };
            self.known.insert(Arc::as_ptr(&changed.owned), (code.into(), claims));
        }
        let (code, claims) = &self.known[&Arc::as_ptr(&changed.owned)];
        let is_anothers = |claim: &&Claim| !claim.by.iter().any(|owner| std::ptr::eq(*owner, task));
        let others: Vec<&Claim> = claims.iter().filter(is_anothers).collect();
        if others.is_empty() || others.len() == code.functions().count() {
            return code.clone();
        }
        let mut own = OwnedCode::clone(code);
        for claim in others {
            own.files.entry(claim.file.clone()).and_modify(|file| give_up(file, &claim.lines));
            own.left_to_others.push((claim.file.clone(), claim.lines.clone()));
        }
        own.files.retain(|_, file| !file.is_part || !file.functions.is_empty());
        own.into()
    }

    fn claims(&self, code: &OwnedCode) -> Vec<Claim<'a>> {
        let owners = self.tasks.iter().filter(|task| self.change.of(task).is_shared);
        let owners: Vec<_> = owners.map(|task| (*task, intent::NamedFunctions::of(task))).collect();
        let claims = code.functions().map(|(file, function)| {
            let naming = owners.iter().filter(|(_, named)| named.has(&function.name)).map(|(task, _)| *task);
            let by = naming.filter(|task| self.change.of(task).owned.contains(file)).collect();
            Claim { file: file.clone(), lines: function.lines.clone(), by }
        });
        claims.filter(|claim| !claim.by.is_empty()).collect()
    }
}

fn give_up(file: &mut OwnedFile, lines: &RangeInclusive<u32>) {
    file.functions.retain(|function| !lines.contains(function.lines.start()));
    file.lines.retain(|line| !lines.contains(line));
    file.stubs.retain(|stub| !lines.contains(&stub.line));
    file.is_part = true;
}
