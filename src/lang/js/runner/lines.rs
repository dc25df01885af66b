//! Which test executed which line.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::is_measured;
use super::places::{CodePlace, SourcePlaces};
use super::script::Script;
use super::takes::{Take, Takes, TestScope};
use crate::lang::runner::Launch;
use crate::model::{FileLines, LineSet, Reach, TestOutcome, TestRun};

const SEPARATOR: &str = " > ";

pub fn add(launch: &Launch, takes: &Takes, run: &mut TestRun) {
    // A file that no script holds never loaded, but only if a runner was followed and nothing escaped it.
    let saw_everything = takes.was_measuring && !run.runners.is_empty() && run.unmeasured.is_empty();
    let scopes = TestsByScope::of(launch.root, run);
    let sources = takes.by_source();
    for name in launch.request.lines.iter().filter(|name| is_measured(name)) {
        let file = launch.root.join(name);
        let scripts = sources.get(file.as_path()).map_or(&[][..], Vec::as_slice);
        if scripts.is_empty() && !saw_everything {
            continue;
        }
        match measure(&file, name, scripts, &scopes) {
            Ok(lines) => {
                run.lines.insert(name.clone(), lines);
            }
            Err(cause) => {
                run.unmeasured.insert(format!("the lines of {name} were not measured: {cause}"));
            }
        }
    }
}

fn measure(
    file: &Path,
    name: &str,
    scripts: &[(&Script, &[Take])],
    scopes: &TestsByScope,
) -> Result<FileLines, String> {
    let text = std::fs::read(file).map_err(|error| error.to_string())?;
    let source = SourcePlaces::of(&crate::lang::parse(name, text)).map_err(|unsupported| unsupported.reason)?;
    let places = &source.executable;
    let mut lines = FileLines { executable: places.iter().map(CodePlace::line).collect(), ..FileLines::default() };
    let mut reaches: BTreeMap<Vec<usize>, LineSet> = BTreeMap::new();
    for (script, takes) in scripts {
        let probes = script.probes(file, &source, places).ok_or("a loader rewrote it, and left no source map")?;
        for take in *takes {
            let ran = probes.ran(&take.ranges).map(|at| places[at]);
            let (in_functions, at_load): (Vec<_>, Vec<_>) = ran.partition(|place| place.is_in_function);
            lines.at_load.extend(at_load.iter().map(CodePlace::line));
            if !in_functions.is_empty() {
                reaches.entry(scopes.tests(take)).or_default().extend(in_functions.iter().map(CodePlace::line));
            }
        }
    }
    lines.reaches = reaches.into_iter().map(|(tests, lines)| Reach { tests, lines }).collect();
    Ok(lines)
}

/// The positions of the tests that ran, under their file and each name at or above them.
struct TestsByScope(HashMap<PathBuf, HashMap<String, Vec<usize>>>);

impl TestsByScope {
    fn of(root: &Path, run: &TestRun) -> Self {
        let mut files: HashMap<PathBuf, HashMap<String, Vec<usize>>> = HashMap::new();
        for (at, test) in run.tests.iter().enumerate().filter(|(_, test)| test.outcome != TestOutcome::Skipped) {
            let name = &test.id.name;
            let names = files.entry(root.join(&test.id.file)).or_default();
            let ends = name.match_indices(SEPARATOR).map(|(end, _)| end).chain([0, name.len()]);
            for end in ends {
                names.entry(name[..end].to_owned()).or_default().push(at);
            }
        }
        Self(files)
    }

    /// A name that no result has stands for its whole file, so that no test is missed.
    fn below(&self, scope: &TestScope) -> Option<&Vec<usize>> {
        let names = self.0.get(&scope.file).or_else(|| self.0.get(&scope.file.canonicalize().ok()?))?;
        names.get(&scope.name).or_else(|| names.get(""))
    }

    fn tests(&self, take: &Take) -> Vec<usize> {
        let tests = take.scopes.iter().flatten().filter_map(|scope| self.below(scope)).flatten();
        tests.copied().collect::<BTreeSet<_>>().into_iter().collect()
    }
}
