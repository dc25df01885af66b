//! What only the system knows of our standard streams.

use std::io::{self, Read};
use std::path::Path;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::{Stopwatch, signals};

const TICK: Timespec = Timespec { tv_sec: 0, tv_nsec: 25_000_000 };

/// Standard input for a reader that must not wait on whoever holds the other end. It is not buffered.
pub struct TimedStdin {
    /// The longest wait for more.
    silence: Duration,
    /// The longest time for all of it.
    total: Duration,
    stopwatch: Stopwatch,
}

impl TimedStdin {
    pub fn new(silence: Duration, total: Duration) -> Self {
        Self { silence, total, stopwatch: Stopwatch::start() }
    }
}

impl Read for TimedStdin {
    /// The input ends when the time is up or the run stops.
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let stdin = io::stdin();
        let deadline = self.total.min(self.stopwatch.tick() + self.silence);
        while self.stopwatch.tick() < deadline && signals::check().is_ok() {
            if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&TICK)).is_ok_and(|ready| ready > 0) {
                return Ok(rustix::io::read(&stdin, buffer)?);
            }
        }
        Ok(0)
    }
}

/// Whether standard output is a pipe, socket or terminal that has lost its other end.
pub(super) fn is_stdout_unread() -> bool {
    let stdout = io::stdout();
    let mut watched = [PollFd::new(&stdout, PollFlags::OUT)];
    let _ = poll(&mut watched, Some(&Timespec::default()));
    watched[0].revents().intersects(PollFlags::ERR | PollFlags::HUP)
}

/// Whether the path names a stream that we were given, as `/dev/stdout` does, whatever file is behind it.
pub fn names_a_stream(path: &Path) -> bool {
    let is_numbered = path.parent().is_some_and(|folder| ["/dev/fd", "/proc/self/fd"].map(Path::new).contains(&folder));
    is_numbered || ["/dev/stdout", "/dev/stderr"].map(Path::new).contains(&path)
}
