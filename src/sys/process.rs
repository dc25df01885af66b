//! Follows a started command to its end, and leaves nothing of it running.

use std::io::{ErrorKind, PipeReader, Read};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, ExitStatus};
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::{Pid, Signal, kill_process, kill_process_group};

use crate::model::Ending;

/// Between asking a command to stop and killing it.
const GRACE: Duration = Duration::from_secs(2);
/// How long a pipe is read after its command has ended, since a child may hold it open for ever.
const DRAIN: Duration = Duration::from_millis(100);

struct Process<'a> {
    child: Child,
    /// `None` once it is at its end.
    pipe: Option<PipeReader>,
    /// Readable when the child has exited. Without it, we look more often.
    exit: Option<OwnedFd>,
    buffer: [u8; 32 << 10],
    sink: &'a mut dyn FnMut(&[u8]),
}

pub fn follow(
    child: Child,
    pipe: PipeReader,
    timeout: Duration,
    stop: &dyn Fn() -> bool,
    sink: &mut dyn FnMut(&[u8]),
) -> Ending {
    let group = Pid::from_child(&child);
    let mut process = Process { child, pipe: Some(pipe), exit: exit_watch(group), buffer: [0; _], sink };
    let ending = match process.wait(timeout, stop) {
        Some(status) => status.code().map_or_else(|| Ending::Signalled(status.signal().unwrap_or(0)), Ending::Exited),
        None => {
            let ending = if stop() { Ending::Cancelled } else { Ending::TimedOut };
            let tree = descendants(group);
            signal_all(group, &tree, Signal::TERM);
            process.wait(GRACE, &|| false);
            signal_all(group, &tree, Signal::KILL);
            let _ = process.child.wait();
            ending
        }
    };
    process.exit = None;
    let deadline = Instant::now() + DRAIN;
    while process.pipe.is_some() && Instant::now() < deadline {
        process.read_for(Duration::from_millis(10));
    }
    signal_all(group, &[], Signal::KILL);
    ending
}

impl Process<'_> {
    /// `None` when the time is up or the run stops.
    fn wait(&mut self, timeout: Duration, stop: &dyn Fn() -> bool) -> Option<ExitStatus> {
        let deadline = Instant::now() + timeout;
        let tick = Duration::from_millis(if self.exit.is_some() { 25 } else { 2 });
        loop {
            self.read_for(tick);
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status);
            }
            if stop() || Instant::now() >= deadline {
                return None;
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

/// The descendants that have left the group, as `timeout` and test runners make theirs do.
/// Only Linux tells; elsewhere the group is all that we can end.
fn descendants(leader: Pid) -> Vec<Pid> {
    let read = |entry: std::fs::DirEntry| {
        let pid: i32 = entry.file_name().to_str()?.parse().ok()?;
        let stat = std::fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let mut fields = stat.rsplit_once(')')?.1.split_whitespace().skip(1).map(|field| field.parse::<i32>().ok());
        Some((pid, fields.next()??, fields.next()??))
    };
    let mut others: Vec<(i32, i32, i32)> =
        std::fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(read).collect();
    let mut parents: Vec<i32> =
        others.extract_if(.., |(_, _, group)| *group == leader.as_raw_pid()).map(|(pid, ..)| pid).collect();
    let mut found = Vec::new();
    while let Some(parent) = parents.pop() {
        for (pid, ..) in others.extract_if(.., |(_, its_parent, _)| *its_parent == parent) {
            parents.push(pid);
            found.extend(Pid::from_raw(pid));
        }
    }
    found
}
