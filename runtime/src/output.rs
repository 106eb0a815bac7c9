//! Standard output. It goes through C's stream, so that it stays in order with a program's `printf`.
#![allow(unsafe_code)]

use std::io::{self, BufWriter, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering};

use crate::{Error, ErrorKind, Result, View};

/// Whether the process is a command that only runs the program, and not a host with other work.
static IN_COMMAND: AtomicBool = AtomicBool::new(false);

/// Writes a command's output. If the reader has closed the pipe, the process exits quietly.
pub fn write(body: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_and_flush(body).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => std::process::exit(0),
        _ => Error::new(ErrorKind::File, format!("cannot write to standard output: {error}")),
    })
}

/// Writes a compiled program's output, whose loss ends a command. A host finds it with `ferror`.
pub(crate) fn write_for_program(body: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    if !IN_COMMAND.load(Ordering::Relaxed) {
        _ = write_and_flush(body);
    } else if let Err(error) = write(body) {
        std::process::exit(error.report().into());
    }
}

/// Adds part of a line to the stream's buffer. The write that ends the line reports any fault.
pub(crate) fn append(text: &[u8]) {
    _ = Stream::lock().write_all(text);
}

/// Makes this process a command, which a closed pipe ends quietly and not by a signal.
pub(crate) fn enter_command() {
    IN_COMMAND.store(true, Ordering::Relaxed);
    // SAFETY: ignoring a signal runs no handler.
    unsafe { libc::signal(libc::SIGPIPE, libc::SIG_IGN) };
}

/// Writes an array and a newline, shortened if standard output is a terminal.
pub(crate) fn write_array(out: &mut dyn Write, view: &View<'_>) -> io::Result<()> {
    if io::stdout().is_terminal() { writeln!(out, "{view:#}") } else { writeln!(out, "{view}") }
}

fn write_and_flush(body: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
    let mut out = BufWriter::new(Stream::lock());
    body(&mut out).and_then(|()| out.flush())
}

unsafe extern "C" {
    static stdout: *mut libc::FILE;
    fn flockfile(stream: *mut libc::FILE);
    fn funlockfile(stream: *mut libc::FILE);
}

/// C's `stdout`, locked so that the arrays of two threads do not mix.
struct Stream(*mut libc::FILE);

impl Stream {
    fn lock() -> Self {
        // SAFETY: the C library keeps `stdout` valid.
        unsafe {
            flockfile(stdout);
            Self(stdout)
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // SAFETY: the stream is valid, and so is the slice.
        let written = unsafe { libc::fwrite(bytes.as_ptr().cast(), 1, bytes.len(), self.0) };
        if written == bytes.len() { Ok(written) } else { Err(io::Error::last_os_error()) }
    }

    fn flush(&mut self) -> io::Result<()> {
        // SAFETY: the stream is valid.
        if unsafe { libc::fflush(self.0) } == 0 { Ok(()) } else { Err(io::Error::last_os_error()) }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // SAFETY: this thread holds the lock.
        unsafe { funlockfile(self.0) }
    }
}
