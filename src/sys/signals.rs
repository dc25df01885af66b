//! Turns a signal into a flag, so that children are ended and no write is cut short.

use std::io::IsTerminal;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM, SIGXFSZ};

use crate::error::{Error, Result};

static RECEIVED: OnceLock<Arc<AtomicUsize>> = OnceLock::new();

/// From here on, the process ends only where it calls `check`.
pub fn defer() {
    RECEIVED.get_or_init(|| {
        let received = Arc::new(AtomicUsize::new(0));
        // Without a terminal a hang-up is left alone, so that `nohup` works.
        let hang_up = std::io::stderr().is_terminal().then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM].into_iter().chain(hang_up) {
            let _ = signal_hook::flag::register_usize(signal, received.clone(), signal as usize);
        }
        received
    });
}

/// Makes a write past the file size limit fail like one to a full disk, instead of killing us.
pub fn survive_size_limit() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

pub fn check() -> Result<()> {
    match RECEIVED.get().map_or(0, |received| received.load(Ordering::Relaxed)) {
        0 => Ok(()),
        signal => Err(Error::Interrupted(signal as i32)),
    }
}
