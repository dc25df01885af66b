//! Time that leaves out a suspension.

use std::time::{Duration, Instant};

/// A loop that waits ticks far more often than this, so a longer gap is Ctrl-Z, SIGSTOP or a paused machine.
/// None of those but the first tells a process that it is coming.
const LONGEST_GAP: Duration = Duration::from_millis(250);

pub struct Stopwatch {
    last_tick: Instant,
    counted: Duration,
}

impl Stopwatch {
    pub fn start() -> Self {
        Self { last_tick: Instant::now(), counted: Duration::ZERO }
    }

    /// The time since the start. Call it at least ten times a second.
    pub fn tick(&mut self) -> Duration {
        let now = Instant::now();
        self.counted += (now - self.last_tick).min(LONGEST_GAP);
        self.last_tick = now;
        self.counted
    }
}
