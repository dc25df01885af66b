//! What one call of cargo tells the helpers that cargo starts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

use serde::{Deserialize, Serialize};

use crate::lang::runner::Request;
use crate::model::TestId;

/// Names a folder in which to keep all that is needed to run the same tests again, for trying mutants.
pub const RECORDING_VARIABLE: &str = "AUTOSPEC_CARGO_RECORDING";
const FILE: &str = "session.json";

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    Results,
    Lines,
    Recording,
}

#[derive(Serialize, Deserialize)]
pub struct Session {
    pub folder: PathBuf,
    pub launch: PathBuf,
    pub root: PathBuf,
    pub request: Request,
    pub mode: Mode,
    pub is_nextest: bool,
    /// The variables that we set for cargo, each as the user had it.
    pub users_variables: BTreeMap<String, Option<String>>,
    /// The user's own, if they named one.
    pub rustdoc: Option<String>,
}

#[derive(Deserialize)]
struct SavedRequest {
    root: PathBuf,
    #[serde(flatten)]
    request: Request,
}

impl Session {
    pub fn begin(launch: PathBuf, is_nextest: bool) -> io::Result<Self> {
        let SavedRequest { root, request } = serde_json::from_slice(&fs::read(launch.join("request.json"))?)?;
        let recording = env::var_os(RECORDING_VARIABLE).map(PathBuf::from);
        let folder = new_folder(recording.as_ref().unwrap_or(&launch))?;
        let mut session = Self {
            folder,
            launch,
            root,
            request,
            mode: Mode::Results,
            is_nextest,
            users_variables: BTreeMap::new(),
            rustdoc: None,
        };
        if recording.is_some() {
            session.mode = Mode::Recording;
        } else if session.wants_coverage() || session.request.lines.iter().any(|file| is_rust(file)) {
            session.mode = Mode::Lines;
        }
        Ok(session)
    }

    pub fn load(folder: &Path) -> io::Result<Self> {
        Ok(serde_json::from_slice(&fs::read(folder.join(FILE))?)?)
    }

    pub fn save(&self) -> io::Result<()> {
        fs::write(self.folder.join(FILE), serde_json::to_vec(self)?)
    }

    pub fn wants_coverage(&self) -> bool {
        self.request.coverage.as_ref().is_some_and(|files| files.is_empty() || files.iter().any(|file| is_rust(file)))
    }

    /// A source file's path from the root, if its lines are to be measured.
    pub fn measured_name(&self, file: &Path) -> Option<String> {
        let name = super::target::tidy(file).strip_prefix(&self.root).ok()?.to_str()?.to_owned();
        let is_covered = self.request.coverage.as_ref().is_some_and(|files| files.is_empty() || files.contains(&name));
        (is_covered || self.request.lines.contains(&name)).then_some(name)
    }

    /// The tests that are asked for, unless all are.
    pub fn only(&self) -> Option<&[TestId]> {
        /// More names might not fit on a command line.
        const MAX_NAMES: usize = 2000;
        self.request.only.as_deref().filter(|tests| tests.len() <= MAX_NAMES)
    }

    /// Sets a variable that the tests must not see.
    pub fn set_for_cargo(&mut self, cargo: &mut Command, name: &str, value: &Path) {
        self.users_variables.insert(name.to_owned(), env::var(name).ok());
        cargo.env(name, value);
    }

    pub fn restore_variables(&self, test: &mut Command) {
        for (name, value) in &self.users_variables {
            match value {
                Some(value) => test.env(name, value),
                None => test.env_remove(name),
            };
        }
    }
}

pub fn is_rust(file: &str) -> bool {
    file.ends_with(".rs")
}

pub fn new_folder(parent: &Path) -> io::Result<PathBuf> {
    Ok(tempfile::Builder::new().prefix("run-").tempdir_in(parent)?.keep())
}

pub fn folders_in(parent: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(parent).into_iter().flatten().flatten().map(|entry| entry.path()).filter(|path| path.is_dir())
}
