//! Stands where cargo and nextest would start a test program.

use std::path::{Path, PathBuf};
use std::process::ExitStatus;
use std::{env, fs, io};

use super::execution::{Execution, Harness, Program};
use super::libtest::{self, Logged};
use super::session::{Mode, Session};
use super::target::{self, Target};
use super::{arguments, lines, relay};
use crate::model::{TestId, TestOutcome};
use crate::sys::spawn;

/// The words are the session's folder, and then those of a [`Program`].
pub fn main(words: &[String]) -> io::Result<u8> {
    let (folder, words) = words.split_first().ok_or_else(|| io::Error::other("no session was named"))?;
    let session = Session::load(Path::new(folder))?;
    let mut program = Program::from_words(words)?;
    if arguments::only_lists(&program.arguments) {
        let mut command = program.command(&program.arguments);
        session.restore_variables(&mut command);
        if session.mode == Mode::Lines {
            command.env(super::execution::PROFILE_VARIABLE, super::execution::profile_pattern(&session.folder));
        }
        return Err(spawn::exec(&mut command));
    }
    let package = env::var_os("CARGO_MANIFEST_DIR").map_or_else(|| program.cwd.clone(), PathBuf::from);
    let harness = if Target::has_own_harness(&program.path, &package) { Harness::Own } else { Harness::Libtest };
    if let Some(only) = session.only() {
        let Some(selecting) = select(&session, &program, harness, &package, only) else { return Ok(0) };
        program.arguments = selecting;
    }

    let mut execution = Execution::begin(&session, harness, program)?;
    let status = match harness {
        Harness::Libtest => run_libtest(&session, &mut execution)?,
        _ => run_own_harness(&session, &mut execution)?,
    };
    if session.mode == Mode::Lines {
        lines::settle_profiles(&execution);
    }
    Ok(execution.end(status))
}

/// The name of the one test that nextest starts the program for.
pub fn nextest_name(program: &Program) -> Option<&str> {
    arguments::values(&program.arguments, "--exact").into_iter().next()
}

/// The arguments with which the program runs those of the tests that it has. `None` if it has none of them.
fn select(
    session: &Session,
    program: &Program,
    harness: Harness,
    package: &Path,
    only: &[TestId],
) -> Option<Vec<String>> {
    let sources = Target::of(&program.path, package).sources;
    let is_here = |test: &&TestId| test.file.is_empty() || sources.contains(&session.root.join(&test.file));
    let own_tests = only.iter().filter(|test| !super::doc_tests::is_doc_test(&test.name)).filter(is_here);
    let names: Vec<&str> = own_tests.map(|test| test.name.as_str()).collect();
    let whole = target::name_of(&program.path);
    match (nextest_name(program).filter(|_| session.is_nextest), harness) {
        (Some(name), _) => names.contains(&name).then(|| program.arguments.clone()),
        (None, Harness::Own) => names.contains(&whole.as_str()).then(|| program.arguments.clone()),
        (None, _) => (!names.is_empty()).then(|| arguments::selecting(&program.arguments, names)),
    }
}

fn run_libtest(session: &Session, execution: &mut Execution) -> io::Result<ExitStatus> {
    let given = &execution.program.arguments;
    let users_log = arguments::values(given, "--logfile").first().map(PathBuf::from);
    let (status, output, log) = if let Some(log) = users_log {
        let (status, output) = relay::run(&mut execution.command(session, given), &|_| {})?;
        (status, output, log)
    } else {
        let log = execution.log_file();
        let logging = [&["--logfile".to_owned(), log.to_string_lossy().into_owned()], &given[..]].concat();
        let (status, output) = relay::run(&mut execution.command(session, &logging), &libtest::hide_warning)?;
        (status, output, log)
    };

    // A runner may take the program to another machine, or stand in for libtest and refuse the option.
    let planned = libtest::planned(&output);
    let may_be_refused = !execution.program.runner.is_empty() || output.contains("logfile");
    if !log.exists() && may_be_refused {
        let program = target::name_of(&execution.program.path);
        execution.unmeasured = Some(format!("the tests of `{program}` are not known by name, since it kept no log"));
        let has_run = status.success() || planned.is_some();
        return if has_run { Ok(status) } else { execution.command(session, given).status() };
    }

    execution.tests = libtest::results(&String::from_utf8_lossy(&fs::read(log).unwrap_or_default()), &output);
    execution.is_cut_short = planned.is_none_or(|planned| execution.tests.len() < planned);
    if execution.is_cut_short && !status.success() {
        let only_test = nextest_name(&execution.program).filter(|_| session.is_nextest);
        execution.tests.extend(libtest::overflowed(&output).or(only_test.map(|name| failed(name, &output))));
    }
    Ok(status)
}

fn run_own_harness(session: &Session, execution: &mut Execution) -> io::Result<ExitStatus> {
    let program = &execution.program;
    let (status, output) = relay::run(&mut execution.command(session, &program.arguments), &|_| {})?;
    let listed = nextest_name(program).filter(|_| session.is_nextest);
    let name = listed.map_or_else(|| target::name_of(&program.path), String::from);
    // Harnesses that mimic libtest say so when a filter has left them nothing.
    let outcome = if output.contains("test result: ok. 0 passed") { TestOutcome::Skipped } else { TestOutcome::Passed };
    execution.tests.push(if status.success() { Logged { name, outcome, cause: None } } else { failed(&name, &output) });
    Ok(status)
}

fn failed(name: &str, output: &str) -> Logged {
    Logged { name: name.to_owned(), outcome: TestOutcome::Failed, cause: Some(libtest::cause_in(output)) }
}
