//! The stop hook of a coding agent. Its exit codes are the agent's: 2 sends it back to work, with stderr as the reason.

use std::ffi::OsString;
use std::io::{IsTerminal, Read};
use std::path::Path;

use clap::CommandFactory;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use serde_json::{Value, json};

use super::args::Common;
use super::print;
use crate::app::{self, Options};
use crate::cache::Store;
use crate::error::{Error, Result};
use crate::model::words::count;
use crate::model::{Conclusion, Verdict};
use crate::report;
use crate::sys::signals;
use crate::workspace::find_root;

const SEND_BACK: u8 = 2;
/// For a hook that is set up wrongly. The agent cannot mend that, and 2 would hold it for ever.
pub const MISCONFIGURED: u8 = 1;
/// For an agent that never says that it was sent back.
const MOST_IN_A_ROW: u32 = 3;
const MAX_INPUT_BYTES: u64 = 16 << 20;

#[derive(clap::Args)]
pub struct Args {
    /// A spec, by name, number or path [default: the branch's spec, else those in use]
    spec: Option<String>,
    /// Take every spec
    #[arg(long)]
    all: bool,
    /// Take the tasks that changed since the merge base with REF, and guard their checks
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Leave the task files as they are
    #[arg(long)]
    no_write: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<u8> {
    let event = read_event();
    signals::defer();
    let (spec, since) = (args.spec.clone(), args.since.clone());
    let options =
        Options { spec, since, all: args.all, no_write: args.no_write, level: common.level, ..Options::default() };
    let verdict = match app::verify(&options, &|_| {}) {
        Ok(report) => report.verdict,
        Err(interrupted @ Error::Interrupted(_)) => return Err(interrupted),
        Err(error) => Verdict { errors: error.problems().to_vec(), ..Verdict::empty(Conclusion::Error) },
    };
    let failing = matches!(verdict.conclusion, Conclusion::Failed | Conclusion::Error);
    if sends_back(&event, failing) {
        print::err(&report::hook::render(&verdict));
        return Ok(SEND_BACK);
    }
    let _ = let_go(&verdict);
    Ok(0)
}

/// The agent shows `systemMessage` to its user, and keeps other output for its transcript.
fn let_go(verdict: &Verdict) -> Result<()> {
    let tell_user = |message: String| print::json(&json!({"systemMessage": message}));
    match verdict.conclusion {
        Conclusion::Failed | Conclusion::Error => tell_user(report::hook::render(verdict)),
        Conclusion::AwaitingReview => {
            tell_user(format!("autospec verify: {} awaiting review", count(verdict.summary.awaiting_review, "task")))
        }
        Conclusion::Passed => Ok(()),
        Conclusion::NothingVerified | Conclusion::Unjudged => {
            print::out(&report::terminal::render(verdict, false, "autospec verify"))
        }
    }
}

/// Null when there is none. It waits neither for a person, nor for a pipe that is left open to close.
fn read_event() -> Value {
    let stdin = std::io::stdin();
    let patience = Timespec { tv_sec: 1, tv_nsec: 0 };
    if stdin.is_terminal() || poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&patience)) == Ok(0) {
        return Value::Null;
    }
    let mut values = serde_json::Deserializer::from_reader(stdin.lock().take(MAX_INPUT_BYTES)).into_iter();
    values.next().and_then(|value| value.ok()).unwrap_or_default()
}

/// Only when a loop is ruled out, by the agent's own flag or by our count.
fn sends_back(event: &Value, failing: bool) -> bool {
    let sent_back_before = event["stop_hook_active"].as_bool();
    let wanted = failing && sent_back_before != Some(true);
    match count_in_a_row(event["session_id"].as_str().unwrap_or_default(), wanted) {
        Some(times) => times > 0,
        None => wanted && sent_back_before.is_some(),
    }
}

/// How many stops in a row are refused, with this one. `None` when the count cannot be kept.
fn count_in_a_row(session: &str, wanted: bool) -> Option<u32> {
    let store = Store::open()?;
    let key = store.key(&format!("stop hook {session}"), &find_root(&Path::new(".").canonicalize().ok()?));
    let before: u32 = store.get_json(&key).unwrap_or(0);
    let now = if wanted && before < MOST_IN_A_ROW { before + 1 } else { 0 };
    if now != before {
        store.put_json(&key, &now);
    }
    (store.get_json(&key).unwrap_or(0) == now).then_some(now)
}

/// Whether words that do not parse were meant for the hook.
pub fn is_named(words: &[OsString]) -> bool {
    let command = super::args::Args::command();
    let takes_value = |word: &OsString| {
        command.get_arguments().filter(|flag| flag.get_action().takes_values()).any(|flag| {
            flag.get_long().is_some_and(|long| *word == *format!("--{long}"))
                || flag.get_short().is_some_and(|short| *word == *format!("-{short}"))
        })
    };
    (0..words.len()).any(|at| words[at] == "hook" && (at == 0 || !takes_value(&words[at - 1])))
}
