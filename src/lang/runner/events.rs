//! What plugins and helpers report: one JSON object a line, in files named `*.events` in their launch's folder.
//!
//! Each process writes a file of its own, and flushes as it goes. Paths are absolute, or from the root.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::model::{Failure, LineSet, Reach, TestId, TestResult, TestRun};

#[derive(Debug, Serialize, Deserialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub enum Event {
    /// A runner has begun. Without an `End` in the same file, it was cut short.
    Start {
        runner: String,
    },
    Test(TestResult),
    LoadError(Failure),
    /// The file is measured, and these of its lines could run.
    Executable {
        file: String,
        lines: LineSet,
    },
    /// Lines outside every function that ran.
    Loaded {
        file: String,
        lines: LineSet,
    },
    /// Lines inside functions that at least one of the tests executed. With no test, they ran outside all.
    Executed {
        file: String,
        lines: LineSet,
        tests: Vec<TestId>,
    },
    /// A fault of ours, or a tool that is missing. It says what to do.
    Unmeasured {
        reason: String,
    },
    End {
        #[serde(default)]
        stopped_early: bool,
    },
}

/// For a helper.
pub struct EventLog(File);

impl EventLog {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let (file, _) = tempfile::Builder::new().suffix(".events").tempfile_in(folder)?.keep()?;
        Ok(Self(file))
    }

    /// A full disk must not fail the tests. The run then reads as cut short.
    pub fn write(&mut self, event: &Event) {
        let line = serde_json::to_string(event).unwrap_or_default() + "\n";
        let _ = self.0.write_all(line.as_bytes());
    }
}

/// `root` is canonical.
pub fn read(folder: &Path, root: &Path) -> TestRun {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let logs: Vec<PathBuf> = entries.filter(|path| path.extension().is_some_and(|it| it == "events")).collect();
    let mut reader = Reader { root, run: TestRun::default(), executed: Vec::new(), paths: HashMap::new() };
    for log in logs.iter().filter_map(|path| File::open(path).ok()) {
        let mut unfinished = Vec::new();
        let lines = BufReader::new(log).split(b'\n').map_while(Result::ok);
        for line in lines {
            match serde_json::from_slice(&line) {
                Ok(event) => reader.take(event, &mut unfinished),
                Err(error) => tracing::debug!("unreadable event: {error}: {}", String::from_utf8_lossy(&line)),
            }
        }
        reader.run.cut_short.extend(unfinished);
    }
    reader.finish()
}

struct Reader<'a> {
    root: &'a Path,
    run: TestRun,
    /// Kept until all tests are known, since another process may report those.
    executed: Vec<(String, LineSet, Vec<TestId>)>,
    paths: HashMap<String, String>,
}

impl Reader<'_> {
    fn take(&mut self, event: Event, unfinished: &mut Vec<String>) {
        match event {
            Event::Start { runner } => {
                self.run.runners.insert(runner.clone());
                unfinished.push(runner);
            }
            Event::End { stopped_early } => {
                self.run.stopped_early |= stopped_early;
                unfinished.pop();
            }
            Event::Test(test) => {
                let failure = test.failure.clone().map(|failure| self.failure(failure));
                let id = self.id(test.id.clone());
                self.run.tests.push(TestResult { id, failure, ..test });
            }
            Event::LoadError(failure) => {
                let failure = self.failure(failure);
                self.run.load_errors.push(failure);
            }
            Event::Executable { file, lines } => {
                let file = self.path(file);
                self.run.lines.entry(file).or_default().executable.extend(lines);
            }
            Event::Loaded { file, lines } => {
                let file = self.path(file);
                self.run.lines.entry(file).or_default().at_load.extend(lines);
            }
            Event::Executed { file, lines, tests } => {
                let (file, tests) = (self.path(file), tests.into_iter().map(|id| self.id(id)).collect());
                self.executed.push((file, lines, tests));
            }
            Event::Unmeasured { reason } => {
                self.run.unmeasured.insert(reason);
            }
        }
    }

    fn id(&mut self, id: TestId) -> TestId {
        TestId { file: self.path(id.file), ..id }
    }

    fn failure(&mut self, failure: Failure) -> Failure {
        Failure { file: failure.file.map(|file| self.path(file)), ..failure }
    }

    /// From the root, where it lies inside.
    fn path(&mut self, reported: String) -> String {
        let from_root = |reported: &String| {
            let inside = |path: &Path| Some(path.strip_prefix(self.root).ok()?.to_string_lossy().into_owned());
            let path = Path::new(reported);
            let through_links = || inside(&path.is_absolute().then(|| path.canonicalize().ok())??);
            inside(path).or_else(through_links).unwrap_or_else(|| reported.clone())
        };
        self.paths.entry(reported).or_insert_with_key(from_root).clone()
    }

    fn finish(mut self) -> TestRun {
        // Processes end in any order, and a report should not vary with it.
        self.run.tests.sort_by(|a, b| (&a.id.file, a.line, &a.id.name).cmp(&(&b.id.file, b.line, &b.id.name)));
        let mut positions: HashMap<&TestId, Vec<usize>> = HashMap::new();
        for (at, test) in self.run.tests.iter().enumerate() {
            positions.entry(&test.id).or_default().push(at);
        }
        for (file, lines, ids) in self.executed {
            let tests = ids.iter().filter_map(|id| positions.get(id)).flatten().copied().collect();
            self.run.lines.entry(file).or_default().reaches.push(Reach { tests, lines });
        }
        self.run
    }
}
