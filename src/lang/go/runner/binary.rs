//! Runs one test binary for a `go test` that did not come through our wrapper.

use std::ffi::{OsStr, OsString};
use std::{env, fs, io};

use super::RUNNER;
use super::arguments::TestArguments;
use super::invocation::{Invocation, exit_code, unobserved};
use super::output::{OutputStyle, Printer};
use super::results::ResultReader;
use super::stream::{FrameReader, GoEvent, read_lines};
use super::test_command::report;
use crate::lang::runner::{Event, EventLog};

const FRAMED: &str = "-test.v=test2json";
const NO_LINES: &str = "the lines that Go's tests execute are measured only when `go` is found through PATH";

pub fn run(program: &OsStr, words: &[OsString]) -> io::Result<u8> {
    let texts: Vec<String> = words.iter().map(|word| word.to_string_lossy().into_owned()).collect();
    let flags = texts.iter().filter(|word| word.starts_with("-test."));
    let arguments = TestArguments::parse(&flags.cloned().collect::<Vec<_>>(), &[]);
    let observer =
        Invocation::load(None).and_then(|invocation| Ok((EventLog::create(&invocation.launch)?, invocation)));
    let mut command = unobserved(program);
    let Some((mut log, invocation)) = observer.ok().filter(|_| can_frame(program)) else {
        return Ok(exit_code(command.args(words).status()?));
    };
    log.write(&Event::Start { runner: RUNNER.to_owned() });
    if invocation.request.lines.iter().any(|file| file.ends_with(".go")) {
        log.write(&Event::Unmeasured { reason: NO_LINES.to_owned() });
    }

    let (pipe, writer) = io::pipe()?;
    command.arg(FRAMED).args(words.iter().filter(|word| !word.to_string_lossy().starts_with("-test.v=")));
    let mut child = command.stdout(writer.try_clone()?).stderr(writer).spawn()?;
    drop(command);
    let folder = env::current_dir()?;
    let folder_of = |_: &str| Some(folder.clone());
    let mut results = ResultReader::new(&folder, &folder_of);
    let (mut out, mut errors) = (io::stdout(), io::stderr());
    let style = OutputStyle { verbose: arguments.is_on("v"), ..OutputStyle::default() };
    let go_reads_frames = arguments.value("v") == Some("test2json");
    let mut printer = Printer::new((!go_reads_frames).then_some(style), &mut out, &mut errors);
    let mut frames = FrameReader::default();
    read_lines(pipe, |line| {
        let events = frames.events(line);
        printer.take(line, &events);
        for event in &events {
            results.take(event);
        }
    });

    let status = child.wait()?;
    let ending = GoEvent::of(if status.success() { "pass" } else { "fail" }, "", "");
    if let Some(result) = results.take(&ending) {
        report(&result, &mut log);
        if !result.cut_short {
            let stopped_early = result.crashed || (arguments.is_on("failfast") && !status.success());
            log.write(&Event::End { stopped_early });
        }
    }
    Ok(exit_code(status))
}

/// The flag's value came with Go 1.20, and an older binary would refuse it.
fn can_frame(program: &OsStr) -> bool {
    fs::read(program).is_ok_and(|bytes| memchr::memmem::find(&bytes, b"test2json").is_some())
}
