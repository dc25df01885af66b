//! Stands in for rustdoc, and for the programs that it builds from doc tests.

use std::collections::{BTreeSet, HashMap};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use super::execution::{Execution, Harness, Program};
use super::session::{Mode, Session};
use super::{Runner, arguments, libtest, lines, relay, source};
use crate::lang::runner::helper_command;
use crate::model::{TestId, TestOutcome, TestResult};
use crate::syntax::Parsed;
use crate::sys::{spawn, wrapper};

/// The program of many doc tests starts itself for each, if this names it. rustdoc sets it only without a runner.
pub const MERGED_PROGRAM_VARIABLE: &str = "RUSTDOC_DOCTEST_BIN_PATH";
const RUNNER_OPTIONS: [&str; 4] = ["--test-runtool", "--test-runtool-arg", "--runtool", "--runtool-arg"];
const NAME_MARK: &str = "(doc test";

/// Cargo passes on the target runner, which is our helper with its session and the user's own runner.
pub fn main(words: &[String]) -> io::Result<u8> {
    let (runner, mut words) = take_runner(words);
    let Some([_, _, _, _, folder, _, users_runner @ ..]) = Some(&runner[..]) else {
        return Err(spawn::exec(Command::new(rustdoc(None)).args(words)));
    };
    let session = Session::load(Path::new(folder))?;
    if let Some(only) = session.only() {
        let wanted: Vec<&TestId> = only.iter().filter(|test| is_doc_test(&test.name)).collect();
        if wanted.is_empty() {
            return Ok(0);
        }
        let filters: BTreeSet<&str> = wanted.iter().filter_map(|test| filter_for(&test.name)).collect();
        words.extend(filters.into_iter().flat_map(|filter| ["--test-args".to_owned(), filter.to_owned()]));
    }
    let mut runner = users_runner.to_vec();
    if session.mode != Mode::Results {
        let ours = ["doc-test".to_owned(), folder.clone(), users_runner.len().to_string()];
        runner = [&helper_command(&Runner)?[..], &ours, users_runner].concat();
    }
    for (at, word) in runner.into_iter().enumerate() {
        words.extend([RUNNER_OPTIONS[at.min(1)].to_owned(), word]);
    }
    if session.mode == Mode::Lines {
        // A generic function is compiled into the doc test that uses it.
        words.push("-Cinstrument-coverage".to_owned());
    }
    let program = Program::new(rustdoc(session.rustdoc.as_deref()), words)?;
    run_rustdoc(&session, Execution::begin(&session, Harness::Rustdoc, program)?)
}

/// rustdoc splits its filters at spaces, so this is the test's item or else its file.
fn filter_for(name: &str) -> Option<&str> {
    let (file, rest) = name.split_once(" - ")?;
    if rest.starts_with(NAME_MARK) { file } else { rest }.split(' ').next()
}

fn run_rustdoc(session: &Session, mut execution: Execution) -> io::Result<u8> {
    let given = &execution.program.arguments;
    let mut command = execution.command(session, given);
    let for_harness: Vec<String> = arguments::values(given, "--test-args").into_iter().map(String::from).collect();
    // The harness runs twice in edition 2024, and would write over a plain file.
    let log_path = execution.log_file();
    let has_own_log = !arguments::values(&for_harness, "--logfile").is_empty();
    if has_own_log || log_path.to_string_lossy().contains(char::is_whitespace) {
        let status = command.status()?;
        execution.unmeasured = Some("the doc tests are not known by name, since we could not have them logged".into());
        return Ok(execution.end(status));
    }
    let log = wrapper::named_pipe(&log_path)?;
    command.arg("--test-args").arg(format!("--logfile={}", log_path.display()));
    let (ran, logged) = thread::scope(|scope| {
        let reader = scope.spawn(|| relay::pass_on(&log, io::sink(), &|_| {}));
        let ran = relay::run(&mut command, &libtest::hide_warning);
        (&log).write_all(relay::END).map(|()| (ran, reader.join().unwrap_or_default()))
    })?;
    let (status, output) = ran?;
    // A program that is run again would wait for a reader.
    let _ = fs::remove_file(&log_path);
    if !arguments::only_lists(&for_harness) {
        execution.tests = libtest::results(&String::from_utf8_lossy(&logged), &output);
    }
    Ok(execution.end(status))
}

/// Runs one program that rustdoc built, and takes from it what is needed before rustdoc removes it.
pub fn run_one(words: &[String]) -> io::Result<u8> {
    let (folder, words) = words.split_first().ok_or_else(|| io::Error::other("no session was named"))?;
    let session = Session::load(Path::new(folder))?;
    let program = Program::from_words(words)?;
    let code = fs::read(&program.path).unwrap_or_default();
    let is_merged = memchr::memmem::find(&code, MERGED_PROGRAM_VARIABLE.as_bytes()).is_some();
    let harness = if is_merged { Harness::MergedDocTests } else { Harness::DocTest };
    let mut execution = Execution::begin(&session, harness, program)?;
    execution.doc_test_main = main_function(&code).filter(|_| !is_merged);
    let mut command = execution.command(&session, &execution.program.arguments);
    if execution.program.runner.is_empty() {
        command.env(MERGED_PROGRAM_VARIABLE, &execution.program.path);
    }
    let status = command.status()?;
    if session.mode == Mode::Lines {
        execution.unmeasured = lines::measure_doc_test(&session, &execution).err();
    } else {
        let kept = execution.folder.join("program");
        fs::hard_link(&execution.program.path, &kept)
            .or_else(|_| fs::copy(&execution.program.path, &kept).map(drop))?;
        execution.program.path = kept;
    }
    Ok(execution.end(status))
}

pub fn is_doc_test(name: &str) -> bool {
    name.contains(NAME_MARK)
}

/// Where a doc test stands, by a name such as `src/lib.rs - parse (line 4)`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct DocTestPlace {
    pub file: String,
    pub line: u32,
    item: String,
}

impl DocTestPlace {
    pub fn of(name: &str) -> Option<Self> {
        let (file, rest) = name.split_once(" - ")?;
        let (item, line) = rest.rsplit_once("(line ")?;
        Some(Self { file: file.to_owned(), line: line.split_once(')')?.0.parse().ok()?, item: item.to_owned() })
    }
}

/// The tests that may be in a program that rustdoc built, out of all that it ran.
pub fn tests_in<'a>(execution: &Execution, all: &'a [TestResult]) -> impl Iterator<Item = &'a TestResult> {
    let has_its_main = |test: &TestResult| {
        let file = test.id.name.split(" - ").next().unwrap_or_default();
        let main = format!("{}_{}_", file.replace(|c: char| !c.is_ascii_alphanumeric(), "_"), test.line.unwrap_or(0));
        execution.doc_test_main.as_ref().is_some_and(|found| found.starts_with(&main))
    };
    let only = all.iter().position(has_its_main);
    only.map_or(all, |at| &all[at..=at]).iter().filter(|test| test.outcome != TestOutcome::Skipped)
}

/// In a program of one doc test, rustdoc names the main function after the test's file and line.
fn main_function(program: &[u8]) -> Option<String> {
    const PREFIX: &[u8] = b"_doctest_main_";
    let name = &program[memchr::memmem::rfind(program, PREFIX)? + PREFIX.len()..];
    Some(name.iter().take_while(|byte| byte.is_ascii_graphic()).map(|byte| char::from(*byte)).collect())
}

/// Before edition 2024, a doc test's own panic names the test's file, but a line of the code that rustdoc made of it.
pub fn is_own_panic(file: &Parsed, test_line: u32, panic_line: u32, message: &str) -> bool {
    /// What rustdoc may put before the test's own lines.
    const PREAMBLE: usize = 6;
    let text = String::from_utf8_lossy(file.text());
    let length = text.lines().skip(test_line as usize).take_while(|line| !line.contains("```")).count();
    let is_in_function = || source::function_lines(file).is_some_and(|lines| lines.contains(&panic_line));
    panic_line as usize <= PREAMBLE + length && (message.starts_with("assertion") || !is_in_function())
}

/// Names that stay when lines move: the second test of an item is `src/lib.rs - parse (doc test 2)`.
pub fn lasting_names(mut places: Vec<DocTestPlace>) -> HashMap<(String, u32), String> {
    places.sort();
    let mut counts: HashMap<(&str, &str), u32> = HashMap::new();
    let mut names = HashMap::new();
    for DocTestPlace { file, line, item } in &places {
        let count = counts.entry((file, item)).or_default();
        *count += 1;
        let number = if *count > 1 { format!(" {count}") } else { String::new() };
        names.insert((file.clone(), *line), format!("{file} - {item}{NAME_MARK}{number})"));
    }
    names
}

fn take_runner(words: &[String]) -> (Vec<String>, Vec<String>) {
    let (mut runner, mut others) = (Vec::new(), Vec::new());
    let mut words = words.iter().cloned();
    while let Some(word) = words.next() {
        if RUNNER_OPTIONS.contains(&word.as_str()) {
            runner.extend(words.next());
        } else {
            others.push(word);
        }
    }
    (runner, others)
}

/// As cargo finds it: rustup's toolchain has it beside cargo.
fn rustdoc(users: Option<&str>) -> PathBuf {
    let beside_cargo = || {
        env::var_os("RUSTUP_TOOLCHAIN")?;
        Some(PathBuf::from(env::var_os("CARGO")?).with_file_name("rustdoc")).filter(|path| path.is_file())
    };
    users.map(PathBuf::from).or_else(beside_cargo).unwrap_or_else(|| "rustdoc".into())
}
