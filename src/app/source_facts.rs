//! Gathers what the checks need to know of files, once the commands have ended.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

use super::session::Work;
use crate::cache::Store;
use crate::checks::covered_files;
use crate::lang::{self, Parsed, is_test_file};
use crate::model::pattern::Pattern;
use crate::model::{Absence, Complexity, Evidence, NoCoverage, Observation, SourceFacts, Stub, Task, TaskFiles};
use crate::plan::{CoverageSource, Planned};
use crate::syntax::Support;
use crate::workspace::{MAX_FILE_BYTES, Resolver, map_many};
use crate::{git, measure};

#[derive(Clone, Copy, Default)]
struct Needs {
    complexity: bool,
    coverage: bool,
    stubs: bool,
}

pub fn gather(root: &Path, work: &Work, observations: Vec<Observation>, store: Option<&Store>, full: bool) -> Evidence {
    let mut evidence = Evidence { observations, files: work.files.clone(), ..Evidence::default() };
    if evidence.observations.iter().any(Observation::ran) {
        // A command may have made, or removed, a file that a task names.
        let mut resolver = Resolver::new(root);
        evidence.files = work.tasks.iter().map(|(_, task)| resolver.task_files(task)).collect();
    }
    // Reading the history takes time, so git is asked only when its answer can change a result.
    let hinges_on_git = |((_, task), files): (&(_, &Task), &TaskFiles)| {
        files.missing.iter().any(|missing| if missing.declared { task.rules.tolerates_removed_files } else { full })
    };
    if work.tasks.iter().zip(&evidence.files).any(hinges_on_git) {
        explain_missing(root, &mut evidence.files);
    }
    if work.plan.project.complexity.is_some() {
        let everything = Resolver::new(root).union([&".".to_owned()]);
        evidence.project_sources = everything.into_iter().filter(|file| crate::lang::is_source(file)).collect();
    }
    let (project_sources, files) = (evidence.project_sources.clone(), evidence.files.clone());
    let of_tasks = work.plan.tasks.iter().zip(&files).map(|(planned, files)| (planned, &files.sources, true));
    let mut needs: BTreeMap<&String, Needs> = BTreeMap::new();
    for (planned, sources, of_task) in of_tasks.chain([(&work.plan.project, &project_sources, false)]) {
        for file in sources.iter().filter(|_| of_task) {
            let need = needs.entry(file).or_default();
            (need.stubs, need.coverage) = (true, need.coverage || planned.coverage.is_some());
        }
        for file in planned.complexity.iter().flat_map(|check| covered_files(check, sources)) {
            needs.entry(file).or_default().complexity = true;
        }
        read_existing_report(root, planned, sources, &mut evidence);
    }
    let needs: Vec<_> = needs.into_iter().collect();
    evidence.sources.extend(map_many(&needs, |(file, needs)| ((*file).clone(), facts(root, file, *needs, store))));
    evidence
}

fn facts(root: &Path, file: &str, needs: Needs, store: Option<&Store>) -> SourceFacts {
    let (path, is_test) = (root.join(file), is_test_file(file));
    let readable = || fs::metadata(&path).is_ok_and(|metadata| metadata.is_file() && metadata.len() <= MAX_FILE_BYTES);
    let Some(text) = ((needs.complexity || !is_test) && readable()).then(|| fs::read(&path).ok()).flatten() else {
        let stub_doubt = (!is_test).then(|| (1, "it cannot be read".to_owned()));
        return SourceFacts { is_test, has_code: true, stub_doubt, ..SourceFacts::default() };
    };
    let file = lang::parse(file, text).for_one_use();
    let stubs = if needs.stubs && !is_test { stubs(&file, store) } else { Ok(Vec::new()) };
    SourceFacts {
        is_test,
        complexity: needs.complexity.then(|| complexity(&file, store)),
        stub_doubt: stubs.as_ref().err().map(|doubt| (doubt.line, doubt.reason.clone())),
        stubs: stubs.unwrap_or_default(),
        has_code: !needs.coverage || is_test || lang::has_code(&file),
    }
}

/// Only a file with the words of a stub is parsed for them, and only that is worth remembering.
fn stubs(file: &Parsed, store: Option<&Store>) -> Support<Vec<Stub>> {
    if !lang::may_have_stubs(file) {
        return Ok(Vec::new());
    }
    let Some(store) = store else { return lang::stubs(file) };
    let key = key_of(store, "stubs", file);
    store.get_json(&key).map_or_else(|| lang::stubs(file).inspect(|stubs| store.put_json(&key, stubs)), Ok)
}

fn key_of(store: &Store, fact: &str, file: &Parsed) -> blake3::Hash {
    store.hasher(fact).update(file.path().as_bytes()).update(&[0]).update(file.text()).finalize()
}

fn complexity(file: &Parsed, store: Option<&Store>) -> Complexity {
    let Some(store) = store else { return lang::complexity(file) };
    let key = key_of(store, "complexity", file);
    store.get_json(&key).unwrap_or_else(|| {
        let measured = lang::complexity(file);
        // A refusal may come from a parser that ran out of time on a busy machine.
        if !matches!(measured, Complexity::Unmeasurable { .. }) {
            store.put_json(&key, &measured);
        }
        measured
    })
}

fn read_existing_report(root: &Path, planned: &Planned, sources: &Arc<[String]>, evidence: &mut Evidence) {
    let Some(CoverageSource::Existing(path)) = planned.coverage.as_ref().map(|coverage| coverage.source) else {
        return;
    };
    let modified = |file: &String| Some((file.clone(), fs::metadata(root.join(file)).ok()?.modified().ok()?));
    evidence.source_times.extend(sources.iter().filter_map(modified));
    if evidence.existing_reports.contains_key(path) {
        return;
    }
    let written =
        modified(&path.to_owned()).ok_or_else(|| NoCoverage::BadReport(format!("there is no report at {path}")));
    let report = written.and_then(|(_, written)| Ok((measure::coverage::read(&root.join(path), root, root)?, written)));
    let from_shard = evidence.observations.iter().find_map(|seen| seen.coverage_reports.get(path)?.as_ref().ok());
    let report: Result<_, NoCoverage> = report.or_else(|why| Ok((from_shard.ok_or(why)?.clone(), SystemTime::now())));
    evidence.source_times.extend(report.iter().flat_map(|(report, _)| report.keys()).filter_map(modified));
    evidence.existing_reports.insert(path.to_owned(), report);
}

/// Asks git, once for all, which missing paths were removed and which it ignores.
fn explain_missing(root: &Path, files: &mut [TaskFiles]) {
    let mut missing: Vec<_> = files
        .iter_mut()
        .flat_map(|files| &mut files.missing)
        .filter(|missing| missing.why == Absence::Unexplained)
        .collect();
    if missing.is_empty() {
        return;
    }
    let removed = git::removed(root);
    let ignored = git::ignored(root, missing.iter().map(|missing| &*missing.path.text));
    // A hint may be a bare name, or start in a sub-project.
    let endings: HashSet<&str> =
        removed.iter().flat_map(|file| file.match_indices('/').map(|(at, _)| &file[at + 1..])).collect();
    for missing in &mut missing {
        let ends_one = !missing.declared && endings.contains(&*missing.path.text);
        if ends_one || Pattern::new(&missing.path.text).among(&removed).next().is_some() {
            missing.why = Absence::Removed;
        } else if ignored.contains(&missing.path.text) {
            missing.why = Absence::Ignored;
        }
    }
}
