//! A scratch copy as a language's mutator sees it.

use std::cell::RefCell;
use std::io;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::scratch::Scratch;
use super::{Content, memory_limit};
use crate::exec::observe;
use crate::lang::runner::{Request, Workbench};
use crate::model::{Command, Ending, Job, Observation, Wants};
use crate::sys::signals;

pub struct Bench<'a> {
    pub scratch: &'a mut Scratch,
    pub job: &'a Job,
    pub deadline: Instant,
    pub runs: &'a AtomicUsize,
}

impl Workbench for Bench<'_> {
    fn root(&self) -> &Path {
        self.scratch.root()
    }

    fn command(&self) -> &Command {
        &self.job.command
    }

    fn write(&mut self, path: &str, content: &str) -> io::Result<()> {
        self.scratch.put(path, Some(&Content::text(content)))
    }

    fn run(
        &mut self,
        command: &Command,
        request: Option<Request>,
        timeout: Duration,
        tick: &mut dyn FnMut() -> bool,
    ) -> Observation {
        let command = match self.scratch.command(command) {
            Ok(command) => command,
            Err(error) => return Observation { ending: Ending::NotStarted(error.to_string()), ..Default::default() },
        };
        let wants = request.map_or_else(Wants::default, |request| Wants {
            test_counts: true,
            coverage: request.coverage,
            lines: request.lines,
            only: request.only,
            stop_at_first_failure: request.stop_at_first_failure,
            ..Wants::default()
        });
        let job = Job { command, wants, timeout, memory_limit: memory_limit(), retries: 0, ..self.job.clone() };
        self.runs.fetch_add(1, Ordering::Relaxed);
        let tick = RefCell::new(tick);
        observe(&job, self.scratch.root(), &|| tick.borrow_mut()() || self.time_left().is_zero())
    }

    fn time_left(&self) -> Duration {
        signals::check().map_or(Duration::ZERO, |()| self.deadline.saturating_duration_since(Instant::now()))
    }
}
