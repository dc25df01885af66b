//! Writes a script that can be run at once.

use std::fs::{File, OpenOptions};
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::Path;

/// A child that another thread is starting may hold the file open for writing, and until it lets
/// go the file cannot be run (ETXTBSY). Its copy holds the lock too, so the second lock waits it out.
pub fn write_program(path: &Path, text: &str) -> io::Result<()> {
    let mut file = (OpenOptions::new().write(true).create_new(true).mode(0o700)).open(path)?;
    file.write_all(text.as_bytes())?;
    file.lock()?;
    drop(file);
    File::open(path)?.lock_shared()
}
