//! Builds the test binaries with the mutants in them.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::{env, fs, io};

use super::binary::{BinaryStart, TestBinary};
use super::{PLAN_VARIABLE, folder_of};
use crate::lang::go::mutants::copies;
use crate::lang::go::runner::Runner;
use crate::lang::go::runner::arguments::TestArguments;
use crate::lang::go::runner::invocation::Invocation;
use crate::lang::runner::helper_command;
use crate::lang::{self, Parsed};
use crate::model::MutantTrial;

/// The compiler stops at ten errors, and at the first package that has any.
const MAX_BUILDS: usize = 12;
/// They only measure or print, or run what is no test.
const NEEDLESS_FLAGS: &str = "bench blockprofile cover covermode coverpkg coverprofile cpuprofile failfast fuzz json \
    memprofile mutexprofile o trace v";
const START: &str = "start.json";

pub struct MutantBuild {
    pub binaries: Vec<TestBinary>,
    /// The trials whose mutants are in the binaries.
    pub switched: BTreeSet<usize>,
    pub unviable: BTreeSet<usize>,
}

/// The mutated files. They hold the mutants until this is dropped, so that a program which a test builds has them too.
pub struct SwitchedSources<'a> {
    root: &'a Path,
    trials: &'a [(usize, &'a MutantTrial)],
    originals: BTreeMap<&'a str, Parsed>,
}

impl<'a> SwitchedSources<'a> {
    pub fn read(root: &'a Path, trials: &'a [(usize, &'a MutantTrial)]) -> io::Result<Self> {
        let paths: BTreeSet<&str> = trials.iter().map(|(_, trial)| trial.mutant.file.as_str()).collect();
        let read = |path: &'a str| Ok((path, lang::parse(path, fs::read(root.join(path))?)));
        Ok(Self { root, trials, originals: paths.into_iter().map(read).collect::<io::Result<_>>()? })
    }

    /// A mutant that does not compile is taken out, and the rest are built again.
    pub fn build(&self, invocation: &Invocation, users: &TestArguments) -> io::Result<MutantBuild> {
        if users.value("exec").is_some() || users.value("overlay").is_some() {
            return Err(io::Error::other("the command has -exec or -overlay of its own"));
        }
        let mut unviable = BTreeSet::new();
        for _ in 0..MAX_BUILDS {
            let switched = self.write(&unviable)?;
            if switched.is_empty() {
                return Ok(MutantBuild { binaries: Vec::new(), switched, unviable });
            }
            let folder = invocation.new_folder()?;
            let mut go = invocation.go("test");
            go.args(keeping_binaries(users, &folder)?.words()).env_remove(PLAN_VARIABLE);
            let output = go.stdin(Stdio::null()).output()?;
            if output.status.success() {
                return Ok(MutantBuild { binaries: self.binaries_in(&folder)?, switched, unviable });
            }
            let errors = String::from_utf8_lossy(&output.stderr);
            let blamed = copies::blamed(&errors);
            if blamed.is_empty() {
                return Err(io::Error::other(format!("the mutants could not be built together: {errors}")));
            }
            unviable.extend(blamed);
        }
        Err(io::Error::other("too many mutants do not compile"))
    }

    /// Returns the trials whose mutants it wrote.
    fn write(&self, left_out: &BTreeSet<usize>) -> io::Result<BTreeSet<usize>> {
        let mut written = BTreeSet::new();
        for (number, (path, original)) in self.originals.iter().enumerate() {
            let own = self.trials.iter().filter(|(at, trial)| trial.mutant.file == *path && !left_out.contains(at));
            let mutants: Vec<_> = own.map(|(at, trial)| (*at, &trial.mutant.replacement)).collect();
            if let Some(file) = copies::switched(original, number, &mutants) {
                fs::write(self.root.join(path), file.text)?;
                written.extend(file.numbers);
            }
        }
        Ok(written)
    }

    fn binaries_in(&self, folder: &Path) -> io::Result<Vec<TestBinary>> {
        let tests: BTreeSet<_> = self.trials.iter().flat_map(|(_, trial)| &trial.tests).collect();
        let mut by_folder: BTreeMap<Option<PathBuf>, Vec<_>> = BTreeMap::new();
        tests.into_iter().for_each(|test| by_folder.entry(folder_of(self.root, test)).or_default().push(test.clone()));
        let mut binaries = Vec::new();
        for kept in fs::read_dir(folder)? {
            let start: BinaryStart = serde_json::from_slice(&fs::read(kept?.path().join(START))?)?;
            let own = by_folder.remove(&start.folder.canonicalize().ok());
            binaries.extend(own.map(|tests| TestBinary::new(start, tests)));
        }
        Ok(binaries)
    }
}

impl Drop for SwitchedSources<'_> {
    /// The rest of the user's command goes on with the real code. Whoever made the plan puts it back as well.
    fn drop(&mut self) {
        for (path, original) in &self.originals {
            let _ = fs::write(self.root.join(path), original.text());
        }
    }
}

/// Go hands each binary to [`keep_binary`], with the very arguments and variables that it would have run with.
fn keeping_binaries(users: &TestArguments, folder: &Path) -> io::Result<TestArguments> {
    let mut arguments = users.clone();
    arguments.flags.retain(|flag| !flag.is_among(NEEDLESS_FLAGS));
    let words = helper_command(&Runner)?.into_iter().chain(["keep".to_owned(), folder.to_string_lossy().into_owned()]);
    arguments.set("exec", words.map(|word| format!("\"{word}\" ")).collect::<String>());
    arguments.set("count", users.value("count").unwrap_or("1"));
    arguments.set("vet", "off");
    arguments.set("json", "false");
    Ok(arguments)
}

/// The `-exec` program of the build. Go removes its own file of the binary as soon as this ends.
pub fn keep_binary(folder: &Path, program: &Path, words: &[OsString]) -> io::Result<u8> {
    let own = tempfile::tempdir_in(folder)?.keep();
    let kept = own.join(program.file_name().unwrap_or_default());
    fs::hard_link(program, &kept).or_else(|_| fs::copy(program, &kept).map(drop))?;
    let is_needed = |word: &String| {
        let name = word.strip_prefix("-test.").and_then(|flag| flag.split('=').next()).unwrap_or_default();
        name != "gocoverdir" && !NEEDLESS_FLAGS.split(' ').any(|needless| needless == name)
    };
    let start = BinaryStart {
        program: kept,
        arguments: words.iter().map(|word| word.to_string_lossy().into_owned()).filter(is_needed).collect(),
        variables: env::vars_os().collect(),
        folder: env::current_dir()?,
    };
    fs::write(own.join(START), serde_json::to_vec(&start)?)?;
    Ok(0)
}
