//! The async runtime of the two commands that serve. No other command starts it.

use std::sync::RwLock;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::sys::signals::{self, Request};

/// Held for reading by each piece of blocking work, so that the process can wait for them all.
static WORKING: RwLock<()> = RwLock::new(());

/// Serves until `door` ends or a signal comes, then ends the commands that still run. Returns the exit code.
pub fn serve(door: impl Future<Output = Result<()>>) -> Result<u8> {
    signals::defer();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::io("start the server", &error))?;
    let outcome = runtime.block_on(async {
        tokio::select! {
            served = door => served.map(|()| 0),
            signal = interruption() => Ok(signal.exit_code()),
        }
    });
    signals::shut_down();
    std::mem::forget(WORKING.write());
    // Dropping it would wait for a read of stdin, which may never return.
    runtime.shutdown_background();
    outcome
}

async fn interruption() -> Error {
    loop {
        if let Err(signal) = signals::check_process() {
            return signal;
        }
        tokio::time::sleep(Duration::from_millis(100)).await;
    }
}

/// Does work that reads files or runs commands. It goes on to its end even if its requester leaves.
pub async fn blocking<T: Send + 'static>(work: impl FnOnce() -> Result<T> + Send + 'static) -> Result<T> {
    cancellable(Request::default(), work).await
}

/// The same, except that cancelling `request` stops the work and its commands.
pub async fn cancellable<T: Send + 'static>(
    request: Request,
    work: impl FnOnce() -> Result<T> + Send + 'static,
) -> Result<T> {
    let done = tokio::task::spawn_blocking(|| {
        let _working = WORKING.read();
        request.serve(work)
    });
    done.await
        .map_err(|error| Error::new(format!("an internal error ended the request: {error}"), "please report it"))?
}
