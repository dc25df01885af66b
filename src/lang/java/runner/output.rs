//! Reads a build's output on its way to the user.

use std::io::{self, BufRead, BufReader, PipeReader, Write};
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

use crate::sys::wrapper::has_one_output;

/// How long the output is awaited after the build has ended, since a server that it started may hold it open.
const DRAIN: Duration = Duration::from_secs(1);
const MAX_WAITING_LINES: usize = 4096;

pub struct OutputLine {
    pub bytes: Vec<u8>,
    is_error: bool,
}

enum BuildMessage {
    Line(OutputLine),
    Ended(io::Result<ExitStatus>),
}

impl OutputLine {
    pub fn print(&self) {
        let _ = if self.is_error { io::stderr().write_all(&self.bytes) } else { io::stdout().write_all(&self.bytes) };
    }
}

pub fn follow(mut command: Command, mut each: impl FnMut(OutputLine)) -> io::Result<ExitStatus> {
    let ((out, out_writer), (errors, error_writer)) = (io::pipe()?, io::pipe()?);
    command.stderr(if has_one_output() { out_writer.try_clone()? } else { error_writer.try_clone()? });
    let mut child = command.stdout(out_writer).spawn()?;
    drop((command, error_writer));

    let (sender, messages) = sync_channel(MAX_WAITING_LINES);
    for (pipe, is_error, sender) in [(out, false, sender.clone()), (errors, true, sender.clone())] {
        thread::spawn(move || send_lines(pipe, is_error, &sender));
    }
    thread::spawn(move || drop(sender.send(BuildMessage::Ended(child.wait()))));
    let status = loop {
        match messages.recv().map_err(io::Error::other)? {
            BuildMessage::Line(line) => each(line),
            BuildMessage::Ended(status) => break status,
        }
    };
    let deadline = Instant::now() + DRAIN;
    while let Ok(BuildMessage::Line(line)) = messages.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
        each(line);
    }
    status
}

fn send_lines(pipe: PipeReader, is_error: bool, sender: &SyncSender<BuildMessage>) {
    let (mut reader, mut bytes) = (BufReader::new(pipe), Vec::new());
    while reader.read_until(b'\n', &mut bytes).is_ok_and(|length| length > 0) {
        let _ = sender.send(BuildMessage::Line(OutputLine { bytes: std::mem::take(&mut bytes), is_error }));
    }
}
