//! Which test executes which line.
//!
//! Go's own coverage cannot tell tests apart. So the compiler gets, through `-overlay`, the measured files with a
//! probe before each statement, and the test files that can reach them with a hook in each test.

mod hooks;
mod notes;
mod probes;

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

use probes::{MarkRange, ProbedFile};

use super::Runner;
use super::arguments::TestArguments;
use super::edits::Overlay;
use super::invocation::{Invocation, exit_code};
use super::packages::{self, GoPackage, test_files_in};
use super::results::PackageResult;
use super::stream::top_level;
use crate::lang::runner::{Event, EventLog, helper_command};
use crate::lang::{self, Parsed};
use crate::model::{LineSet, TestId, TestOutcome};

/// Names the folder for the marks. The Go code beside this file reads it.
const FOLDER_VARIABLE: &str = "AUTOSPEC_GO_LINES";
const MARKS_VARIABLE: &str = "AUTOSPEC_GO_MARKS";

pub struct LineProbes {
    folder: PathBuf,
    files: Vec<MeasuredFile>,
    /// Those of `go test` that bring the probes in.
    flags: Vec<(&'static str, String)>,
    /// The packages with a test that counts allocations, which a probe can add by keeping a function from inlining.
    counting: BTreeSet<String>,
}

struct MeasuredFile {
    /// From the root.
    path: String,
    offset: usize,
    probed: ProbedFile,
}

impl LineProbes {
    /// `None` when no Go file is asked for.
    pub fn prepare(invocation: &Invocation, arguments: &TestArguments) -> io::Result<Option<Self>> {
        let wanted = invocation.request.lines.iter().filter(|it| it.ends_with(".go") && !it.ends_with("_test.go"));
        let read = |path: &String| Some(lang::parse(path, fs::read(invocation.root.join(path)).ok()?));
        let sources: Vec<Parsed> = wanted.filter_map(read).collect();
        if sources.is_empty() {
            return Ok(None);
        }
        let listed = packages::list(invocation, arguments, &["-deps", "-test"])?;
        let folder = invocation.new_folder()?;
        let mut overlay = Overlay::new(arguments.value("overlay"), &invocation.cwd)?;
        let mut probes = Self { folder, files: Vec::new(), flags: Vec::new(), counting: BTreeSet::new() };

        let (test_binaries, built): (Vec<_>, Vec<_>) = listed.iter().partition(|it| it.import_path.ends_with(".test"));
        let by_folder: HashMap<PathBuf, &GoPackage> = built.iter().rev().map(|it| (it.real_folder(), *it)).collect();
        let total = sources.iter().map(marks_of).sum();
        let mut offset = 0;
        let mut ranges: BTreeMap<PathBuf, MarkRange> = BTreeMap::new();
        let mut measured_packages = BTreeSet::new();
        for source in &sources {
            let marks = MarkRange { offset, total };
            offset += marks_of(source);
            let file = invocation.root.join(source.path());
            let name = file.file_name().unwrap_or_default();
            let package = file.parent().and_then(|folder| by_folder.get(&folder.canonicalize().ok()?));
            let is_left_out = package.is_some_and(|package| package.ignored.iter().any(|it| name == it.as_str()));
            let Some(probed) = probes::probe(source, marks, 0).filter(|_| !is_left_out) else { continue };
            if let Some(package) = package {
                overlay.replace(package.folder.join(name), &probed.text, &probes.folder)?;
                ranges.insert(package.folder.join(name), marks);
                measured_packages.insert(&package.import_path);
            }
            probes.files.push(MeasuredFile { path: source.path().to_owned(), offset: marks.offset, probed });
        }
        for binary in test_binaries.iter().filter(|it| it.imports.iter().any(|name| measured_packages.contains(name))) {
            probes.hook_tests(binary, total, &mut overlay)?;
        }
        probes.flags.push(("overlay", overlay.save(&probes.folder)?));
        if arguments.measures_coverage() {
            probes.follow_cover_tool(&ranges, arguments)?;
        }
        Ok(Some(probes))
    }

    fn hook_tests(&mut self, binary: &GoPackage, total_marks: usize, overlay: &mut Overlay) -> io::Result<()> {
        let package = binary.import_path.strip_suffix(".test").unwrap_or_default();
        for (number, path) in test_files_in(&binary.folder).into_iter().enumerate() {
            let file = lang::parse(&path.to_string_lossy(), fs::read(&path)?);
            if memchr::memmem::find(file.text(), b"AllocsPer").is_some() {
                self.counting.insert(package.to_owned());
            }
            if let Some(hooked) = hooks::hook(&file, package, number, total_marks) {
                overlay.replace(path, &hooked, &self.folder)?;
            }
        }
        Ok(())
    }

    /// Go's cover tool reads the files on disk, whatever the overlay says. That keeps the user's profile true, and
    /// [`run_tool`] adds the probes to what it writes. The overlay still gives those builds cache keys of their own.
    fn follow_cover_tool(
        &mut self,
        ranges: &BTreeMap<PathBuf, MarkRange>,
        arguments: &TestArguments,
    ) -> io::Result<()> {
        if arguments.value("toolexec").is_some() {
            return Err(io::Error::other("the command has both coverage and -toolexec"));
        }
        let plan = self.folder.join("ranges.json");
        fs::write(&plan, serde_json::to_vec(ranges)?)?;
        let words =
            helper_command(&Runner)?.into_iter().chain(["tool".to_owned(), plan.to_string_lossy().into_owned()]);
        self.flags.push(("toolexec", words.map(|word| format!("\"{word}\" ")).collect()));
        Ok(())
    }

    pub fn arguments(&self, users: &TestArguments) -> TestArguments {
        let mut arguments = users.clone();
        self.flags.iter().for_each(|(name, value)| arguments.set(name, value));
        arguments
    }

    pub fn attach(&self, go: &mut Command) {
        go.env(FOLDER_VARIABLE, &self.folder).env_remove(MARKS_VARIABLE);
    }

    pub fn may_have_failed(&self, packages: &[PackageResult]) -> bool {
        let has_failure = |package: &PackageResult| package.tests.iter().any(|it| it.outcome == TestOutcome::Failed);
        let is_doubtful =
            |it: &PackageResult| it.is_unbuilt() || (self.counting.contains(&it.package) && has_failure(it));
        packages.is_empty() || packages.iter().any(is_doubtful)
    }

    /// A subtest gets the lines of its top-level test.
    pub fn report(&self, packages: &[PackageResult], log: &mut EventLog) {
        let mut listed: HashMap<notes::PackageTest, Vec<TestId>> = HashMap::new();
        for package in packages {
            for test in &package.tests {
                let key = (package.package.clone(), top_level(&test.id.name).to_owned());
                listed.entry(key).or_default().push(test.id.clone());
            }
        }
        let marks = notes::read(&self.folder);
        for MeasuredFile { path, offset, probed } in &self.files {
            let executable = probed.lines.values().flatten().chain(&probed.at_load).copied().collect();
            log.write(&Event::Executable { file: path.clone(), lines: executable });
            if marks.values().any(|made| made.contains(offset)) {
                log.write(&Event::Loaded { file: path.clone(), lines: probed.at_load.clone() });
            }
            let end = offset + probed.lines.keys().last().map_or(0, |last| *last as usize);
            for (running, made) in &marks {
                let passed = made.range(*offset..=end).filter_map(|mark| probed.lines.get(&((mark - offset) as u32)));
                let lines: LineSet = passed.flatten().copied().collect();
                if !lines.is_empty() {
                    let tests = running.iter().filter_map(|test| listed.get(test)).flatten().cloned().collect();
                    log.write(&Event::Executed { file: path.clone(), lines, tests });
                }
            }
        }
    }
}

/// One for each line, and one that tells that the file was loaded.
fn marks_of(source: &Parsed) -> usize {
    source.line_of(source.text().len()) as usize + 1
}

/// Runs a tool of the Go toolchain for `-toolexec`. `plan` holds the mark range of each measured file.
pub fn run_tool(plan: &Path, tool: &OsStr, words: &[OsString]) -> io::Result<u8> {
    let status = Command::new(tool).args(words).status()?;
    let list = words.iter().skip_while(|word| *word != "-outfilelist").nth(1);
    if let Some(list) = list.filter(|_| status.success()) {
        let ranges: BTreeMap<PathBuf, MarkRange> = serde_json::from_slice(&fs::read(plan)?)?;
        // The inputs are the last arguments, and their outputs the last of the list.
        for (input, output) in words.iter().rev().zip(fs::read_to_string(list)?.lines().rev()) {
            let Some(marks) = ranges.get(Path::new(input)) else { continue };
            let covered = lang::parse(output, fs::read(output)?);
            let added_lines = u32::from(covered.text().starts_with(b"//line "));
            if let Some(probed) = probes::probe(&covered, *marks, added_lines) {
                fs::write(output, probed.text)?;
            }
        }
    }
    Ok(exit_code(status))
}
