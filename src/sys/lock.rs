//! Waits for a file's lock in a way that can be interrupted.

use std::fs::{File, TryLockError};
use std::io;
use std::time::Duration;

use super::{Stopwatch, signals};

const LONGEST_PAUSE: Duration = Duration::from_millis(50);

/// Takes the exclusive lock. Fails with `Interrupted` when the run stops, and with `TimedOut` after `patience`.
pub fn lock(file: &File, patience: Duration) -> io::Result<()> {
    let (mut waited, mut pause) = (Stopwatch::start(), Duration::from_millis(1));
    loop {
        match file.try_lock() {
            Ok(()) => return Ok(()),
            Err(TryLockError::Error(error)) => return Err(error),
            Err(TryLockError::WouldBlock) => {}
        }
        if signals::check().is_err() {
            return Err(io::ErrorKind::Interrupted.into());
        }
        if waited.tick() >= patience {
            return Err(io::Error::new(io::ErrorKind::TimedOut, "another process keeps it locked"));
        }
        std::thread::sleep(pause);
        pause = (pause * 2).min(LONGEST_PAUSE);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_held_lock_is_given_up_on_and_a_freed_one_is_taken() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let (first, second) = (file.reopen().unwrap(), file.reopen().unwrap());
        lock(&first, Duration::ZERO).unwrap();
        assert_eq!(lock(&second, Duration::from_millis(5)).unwrap_err().kind(), io::ErrorKind::TimedOut);
        first.unlock().unwrap();
        lock(&second, Duration::ZERO).unwrap();
    }
}
