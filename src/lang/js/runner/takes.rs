//! What the processes of a run recorded of V8's counters.

use std::collections::{BTreeMap, HashMap};
use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};

use serde::Deserialize;

use super::script::{CountedRange, Script};

#[derive(Deserialize)]
#[serde(tag = "record", rename_all = "snake_case")]
enum Record {
    End,
    Script {
        id: u64,
        #[serde(flatten)]
        script: Script,
    },
    Take {
        scopes: Vec<Option<TestScope>>,
        scripts: Vec<ScriptRanges>,
    },
    Report {
        file: PathBuf,
        lines: Vec<(u32, bool)>,
    },
    CountStatements,
}

#[derive(Deserialize)]
struct ScriptRanges {
    id: u64,
    ranges: Vec<CountedRange>,
}

/// The tests of a file at or below a name. With an empty name, all of them.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
pub struct TestScope {
    pub file: PathBuf,
    pub name: String,
}

/// What ran of one script between two readings of the counters.
pub struct Take {
    /// `None` stands for the time outside every test.
    pub scopes: Vec<Option<TestScope>>,
    /// Outer ones come before those within them.
    pub ranges: Vec<CountedRange>,
}

#[derive(Default)]
pub struct Takes {
    /// Each worker compiles the same script, which is kept once.
    pub scripts: HashMap<Script, Vec<Take>>,
    /// The line coverage that a runner measured by itself.
    pub reports: BTreeMap<PathBuf, Vec<(u32, bool)>>,
    pub counts_statements: bool,
    /// Whether any process saved its counters.
    pub was_measuring: bool,
}

impl Takes {
    pub fn read(folder: &Path) -> Self {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let journals = entries.filter(|path| path.extension().is_some_and(|it| it == "takes"));
        let mut takes = Self::default();
        for journal in journals.filter_map(|path| File::open(path).ok()) {
            takes.read_journal(journal);
        }
        takes
    }

    fn read_journal(&mut self, journal: File) {
        let mut scripts: HashMap<u64, (Script, Vec<Take>)> = HashMap::new();
        let lines = BufReader::new(journal).split(b'\n').map_while(Result::ok);
        for record in lines.filter_map(|line| serde_json::from_slice(&line).ok()) {
            match record {
                Record::End => self.was_measuring = true,
                Record::CountStatements => self.counts_statements = true,
                Record::Report { file, lines } => self.reports.entry(file).or_default().extend(lines),
                Record::Script { id, script } => {
                    scripts.insert(id, (script, Vec::new()));
                }
                Record::Take { scopes, scripts: ran } => {
                    for ScriptRanges { id, mut ranges } in ran {
                        ranges.sort_by_key(|(start, end, _)| (*start, std::cmp::Reverse(*end)));
                        if let Some((_, takes)) = scripts.get_mut(&id) {
                            takes.push(Take { scopes: scopes.clone(), ranges });
                        }
                    }
                }
            }
        }
        for (script, takes) in scripts.into_values() {
            self.scripts.entry(script).or_default().extend(takes);
        }
    }

    /// The scripts that hold code of each source file.
    pub fn by_source(&self) -> BTreeMap<&Path, Vec<(&Script, &[Take])>> {
        let mut sources: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for (script, takes) in &self.scripts {
            for source in script.sources() {
                sources.entry(source.as_path()).or_default().push((script, takes.as_slice()));
            }
        }
        sources
    }
}
