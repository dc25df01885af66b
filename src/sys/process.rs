//! Follows a started command to its end, and leaves nothing of it running.

use std::io::{ErrorKind, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use super::reaper::Tether;
use super::signals::Shield;
use super::{Stopwatch, descendants};
use crate::model::Ending;

/// Between asking a command to stop and killing it.
const GRACE: Duration = Duration::from_secs(2);
/// How long a pipe is read after its command has ended, since a child may hold it open for ever.
const DRAIN: Duration = Duration::from_millis(100);
/// A command that is over by then is spared the cost of a tether.
const TETHER_AFTER: Duration = Duration::from_millis(10);

struct Process<'a> {
    child: Child,
    stopwatch: Stopwatch,
    tether: Option<Tether>,
    /// `None` once it is at its end.
    pipe: Option<PipeReader>,
    /// Readable when the child has exited. Without it, we look more often.
    exit: Option<OwnedFd>,
    buffer: [u8; 32 << 10],
    sink: &'a mut dyn FnMut(&[u8]),
}

/// Returns how it ended and how long it took. Time during which we were suspended does not count.
pub fn supervise(
    child: Child,
    pipe: PipeReader,
    timeout: Duration,
    stop: &dyn Fn() -> bool,
    sink: &mut dyn FnMut(&[u8]),
) -> (Ending, Duration) {
    let _shield = Shield::raise();
    let (group, stopwatch) = (Pid::from_child(&child), Stopwatch::start());
    let mut process =
        Process { child, stopwatch, tether: None, pipe: Some(pipe), exit: exit_watch(group), buffer: [0; _], sink };
    let ending = match process.wait(timeout, stop) {
        Some(status) => status.code().map_or_else(|| Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited),
        None => {
            let ending = if stop() { Ending::Cancelled } else { Ending::TimedOut };
            let tree = descendants::outside_group(group);
            signal_all(group, &tree, Signal::TERM);
            process.wait(GRACE, &|| false);
            signal_all(group, &tree, Signal::KILL);
            let _ = process.child.wait();
            ending
        }
    };
    let duration = process.stopwatch.tick();
    process.exit = None;
    let deadline = Instant::now() + DRAIN;
    while process.pipe.is_some() && Instant::now() < deadline {
        process.read_for(Duration::from_millis(10));
    }
    signal_all(group, &[], Signal::KILL);
    tracing::debug!(group = group.as_raw_pid(), ?ending, ?duration, "a command ended");
    (ending, duration)
}

impl Process<'_> {
    /// `None` when the time is up or the run stops.
    fn wait(&mut self, timeout: Duration, stop: &dyn Fn() -> bool) -> Option<ExitStatus> {
        let deadline = self.stopwatch.tick().saturating_add(timeout);
        let tick = Duration::from_millis(if self.exit.is_some() { 25 } else { 2 });
        loop {
            self.read_for(if self.tether.is_some() { tick } else { tick.min(TETHER_AFTER) });
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status);
            }
            let elapsed = self.stopwatch.tick();
            if stop() || elapsed >= deadline {
                return None;
            }
            if self.tether.is_none() && elapsed >= TETHER_AFTER {
                self.tether = Some(Tether::new(Pid::from_child(&self.child)));
            }
        }
    }

    /// Waits for output or for the exit, and passes on one chunk of output.
    fn read_for(&mut self, longest: Duration) {
        let watched = [self.pipe.as_ref().map(AsFd::as_fd), self.exit.as_ref().map(AsFd::as_fd)];
        let mut watched: Vec<PollFd> = watched.iter().flatten().map(|fd| PollFd::new(fd, PollFlags::IN)).collect();
        let _ = poll(&mut watched, Timespec::try_from(longest).ok().as_ref());
        let readable = watched.first().is_some_and(|first| !first.revents().is_empty());
        let Some(pipe) = self.pipe.as_mut().filter(|_| readable) else { return };
        match pipe.read(&mut self.buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Ok(0) | Err(_) => self.pipe = None,
            Ok(length) => (self.sink)(&self.buffer[..length]),
        }
    }
}

fn signal_all(group: Pid, others: &[Pid], signal: Signal) {
    let _ = kill_process_group(group, signal);
    for other in others {
        let _ = kill_process(*other, signal);
    }
}

#[cfg(target_os = "linux")]
fn exit_watch(pid: Pid) -> Option<OwnedFd> {
    rustix::process::pidfd_open(pid, rustix::process::PidfdFlags::empty()).ok()
}

#[cfg(not(target_os = "linux"))]
fn exit_watch(_pid: Pid) -> Option<OwnedFd> {
    None
}
