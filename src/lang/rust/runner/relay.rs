//! Runs a program, passes on what it prints as it comes, and keeps a copy.

use std::io::{self, ErrorKind, Read, Write};
use std::process::{Command, ExitStatus};
use std::thread;

use crate::sys::wrapper::has_one_output;

/// Ends the reading, since a process that a test left behind may keep the pipe open.
pub const END: &[u8] = b"\0\0autospec: the end of the output\0\0";
/// More than a pipe holds, so that a short write is never read in two parts.
const CHUNK: usize = 128 << 10;
const KEPT_HEAD: usize = 1 << 20;
const KEPT_TAIL: usize = 8 << 20;

/// Takes what we caused out of a piece of output.
pub type Censor<'a> = &'a (dyn Fn(&mut Vec<u8>) + Sync);

pub fn run(command: &mut Command, censor: Censor) -> io::Result<(ExitStatus, String)> {
    let (out_reader, mut out_writer) = io::pipe()?;
    let (err_reader, mut err_writer) = io::pipe()?;
    // Two pipes would lose the order of the lines.
    let for_stderr = if has_one_output() { &out_writer } else { &err_writer };
    let mut child = command.stdout(out_writer.try_clone()?).stderr(for_stderr.try_clone()?).spawn()?;
    thread::scope(|scope| {
        let stdout = scope.spawn(|| pass_on(out_reader, io::stdout(), censor));
        let stderr = scope.spawn(|| pass_on(err_reader, io::stderr(), censor));
        let status = child.wait();
        out_writer.write_all(END)?;
        err_writer.write_all(END)?;
        let kept = [stdout, stderr].map(|reader| reader.join().unwrap_or_default()).concat();
        Ok((status?, anstream::adapter::strip_str(&String::from_utf8_lossy(&kept)).to_string()))
    })
}

/// Returns the head and the tail of what came before [`END`].
pub fn pass_on(mut from: impl Read, mut to: impl Write, censor: Censor) -> Vec<u8> {
    let mut buffer = vec![0; CHUNK];
    let mut kept = Vec::new();
    loop {
        let mut chunk = match from.read(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            Ok(0) | Err(_) => return kept,
            Ok(length) => buffer[..length].to_vec(),
        };
        let is_last = remove(&mut chunk, END);
        censor(&mut chunk);
        // A reader that has gone away must not hold up the tests.
        let _ = to.write_all(&chunk).and_then(|()| to.flush());
        kept.extend(chunk);
        if kept.len() > KEPT_HEAD + 2 * KEPT_TAIL {
            kept.drain(KEPT_HEAD..kept.len() - KEPT_TAIL);
        }
        if is_last {
            return kept;
        }
    }
}

/// Whether the text was there.
pub fn remove(chunk: &mut Vec<u8>, text: &[u8]) -> bool {
    let places: Vec<usize> = memchr::memmem::find_iter(chunk, text).collect();
    for at in places.iter().rev() {
        chunk.drain(*at..at + text.len());
    }
    !places.is_empty()
}

pub fn remove_line_with(chunk: &mut Vec<u8>, text: &[u8]) {
    while let Some(at) = memchr::memmem::find(chunk, text) {
        let start = memchr::memrchr(b'\n', &chunk[..at]).map_or(0, |end| end + 1);
        let end = memchr::memchr(b'\n', &chunk[at..]).map_or(chunk.len(), |length| at + length + 1);
        chunk.drain(start..end);
    }
}
