//! Tells a run that it must stop: for a signal, a cancelled request, or a reader that has gone.
//!
//! A signal only sets a flag, so that commands are ended and no write is cut short. Work that waits asks `check`.
//! Where the process is stuck in a call that cannot ask (a huge file, a full pipe, a git that hangs), an alarm ends it.

use std::cell::RefCell;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::Duration;

use signal_hook::consts::{SIGALRM, SIGHUP, SIGINT, SIGPIPE, SIGQUIT, SIGTERM, SIGXFSZ};

use super::stdio::is_stdout_unread;
use crate::error::{Error, Result};

/// The first signal that came, or 0.
static RECEIVED: AtomicI32 = AtomicI32::new(0);
static SHUTTING_DOWN: AtomicBool = AtomicBool::new(false);
static NEEDS_READER: AtomicBool = AtomicBool::new(false);
/// How many `Shield`s there are, and whether one ended since the last alarm.
static SHIELDS: AtomicUsize = AtomicUsize::new(0);
static SHIELD_ENDED: AtomicBool = AtomicBool::new(false);
/// The request whose turn it is to run commands.
static TURN: Mutex<Option<Request>> = Mutex::new(None);

thread_local! {
    /// The request that this thread was started for.
    static SERVED: RefCell<Option<Request>> = const { RefCell::new(None) };
}

/// From here on, a signal that would end the process makes `check` fail instead.
pub fn defer() {
    static REGISTERED: Once = Once::new();
    REGISTERED.call_once(|| {
        // `nohup` asks us to outlive a hang-up by starting us with it ignored.
        let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
        for signal in [SIGINT, SIGTERM, SIGQUIT, SIGALRM].into_iter().chain(hang_up) {
            // SAFETY: `on_signal` uses only atomics, `alarm` and `_exit`, which are async-signal-safe.
            let _ = unsafe { signal_hook::low_level::register(signal, move || on_signal(signal)) };
        }
    });
}

fn is_ignored(signal: i32) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and without a new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

fn on_signal(signal: i32) {
    if let Err(first) = RECEIVED.compare_exchange(0, signal, SeqCst, SeqCst) {
        if signal != SIGALRM {
            return;
        }
        let is_shielded = SHIELDS.load(SeqCst) > 0;
        let is_winding_up = SHIELD_ENDED.swap(false, SeqCst);
        if !is_shielded && !is_winding_up {
            signal_hook::low_level::exit(128 + first);
        }
    }
    // SAFETY: `alarm` has no preconditions.
    unsafe { libc::alarm(1) };
}

/// While one exists, the alarm does not end the process. It is for what must not be left half done:
/// a running command, a write, the removal of a scratch folder.
pub struct Shield(());

impl Shield {
    pub fn raise() -> Self {
        SHIELDS.fetch_add(1, SeqCst);
        Self(())
    }
}

impl Drop for Shield {
    fn drop(&mut self) {
        SHIELD_ENDED.store(RECEIVED.load(SeqCst) != 0, SeqCst);
        SHIELDS.fetch_sub(1, SeqCst);
    }
}

/// Makes a write past the file size limit fail like one to a full disk, instead of killing us.
pub fn survive_size_limit() {
    let _ = signal_hook::flag::register(SIGXFSZ, Arc::default());
}

/// From here on, `check` also fails once nobody reads standard output.
pub fn stop_when_unread() {
    NEEDS_READER.store(true, SeqCst);
}

/// Whether this is the error with which `check` tells that nobody reads standard output.
pub fn is_unread(error: &Error) -> bool {
    matches!(error, Error::Interrupted(SIGPIPE))
}

/// Stops every run, as a signal would.
pub fn shut_down() {
    SHUTTING_DOWN.store(true, SeqCst);
}

/// Fails when the run must stop. Any thread of a run may ask, as often as it likes.
pub fn check() -> Result<()> {
    check_process()?;
    // A thread that serves no request itself is a worker of the run that has the turn.
    let own = SERVED.with_borrow(|request| request.as_ref().map(Request::is_cancelled));
    let is_cancelled = own.unwrap_or_else(|| turn().as_ref().is_some_and(Request::is_cancelled));
    if is_cancelled { Err(Error::Interrupted(SIGINT)) } else { Ok(()) }
}

/// Fails when the whole process must stop, and not just one request.
pub fn check_process() -> Result<()> {
    match RECEIVED.load(SeqCst) {
        0 if SHUTTING_DOWN.load(SeqCst) => Err(Error::Interrupted(SIGTERM)),
        0 if NEEDS_READER.load(SeqCst) && is_stdout_unread() => Err(Error::Interrupted(SIGPIPE)),
        0 => Ok(()),
        signal => Err(Error::Interrupted(signal)),
    }
}

/// Such as `SIGKILL`.
pub fn name(signal: i32) -> Option<&'static str> {
    signal_hook::low_level::signal_name(signal)
}

/// One request to a server, which its sender may cancel.
#[derive(Clone, Default)]
pub struct Request {
    cancelled: Arc<AtomicBool>,
}

impl Request {
    pub fn cancel(&self) {
        self.cancelled.store(true, SeqCst);
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.load(SeqCst)
    }

    /// Does the request's work on this thread, where `check` then answers for it alone.
    pub fn serve<T>(self, work: impl FnOnce() -> T) -> T {
        SERVED.set(Some(self));
        let outcome = work();
        SERVED.set(None);
        outcome
    }
}

/// The right to run commands, which one request has at a time. Cancelling that request stops all threads of its run.
pub struct Turn(());

impl Turn {
    pub fn wait() -> Result<Self> {
        loop {
            check()?;
            let mut holder = turn();
            if holder.is_none() {
                *holder = Some(SERVED.with_borrow(Clone::clone).unwrap_or_default());
                return Ok(Self(()));
            }
            drop(holder);
            std::thread::sleep(Duration::from_millis(10));
        }
    }
}

impl Drop for Turn {
    fn drop(&mut self) {
        *turn() = None;
    }
}

fn turn() -> MutexGuard<'static, Option<Request>> {
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}
