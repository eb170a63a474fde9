//! Keeps the real standard streams away from the author's code and from child processes.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;

use rustix::fs::{OFlags, fcntl_setfl};
use rustix::stdio::{dup2_stderr, dup2_stdin, dup2_stdout};

/// The original streams. Descriptors 1 and 2 now lead to files, which unlike pipes never fill up.
pub struct Diverted {
    pub input: File,
    pub output: File,
    stdout: Capture,
    stderr: Capture,
}

impl Diverted {
    pub fn new() -> io::Result<Self> {
        let input = io::stdin().as_fd().try_clone_to_owned()?.into();
        let output = io::stdout().as_fd().try_clone_to_owned()?.into();
        let stdout = Capture::new()?;
        let stderr = Capture::new()?;

        dup2_stdin(File::open("/dev/null")?)?;
        dup2_stdout(&stdout.file)?;
        dup2_stderr(&stderr.file)?;
        Ok(Self {
            input,
            output,
            stdout,
            stderr,
        })
    }

    /// Up to `limit` bytes of what was written to stdout and to stderr since the last call.
    pub fn take_stray(&mut self, limit: usize) -> [Vec<u8>; 2] {
        let _ = io::stdout().flush();
        [self.stdout.take_new(limit), self.stderr.take_new(limit)]
    }
}

/// A file that collects one stream.
struct Capture {
    file: File,
    /// How many of its bytes have been dealt with.
    seen: u64,
}

impl Capture {
    fn new() -> io::Result<Self> {
        // In memory where the system can, so that no secret reaches the disk.
        let file = memory_file().or_else(|_| tempfile::tempfile())?;
        fcntl_setfl(&file, OFlags::APPEND)?;
        Ok(Self { file, seen: 0 })
    }

    /// The first `limit` bytes of what is new. The rest is skipped.
    fn take_new(&mut self, limit: usize) -> Vec<u8> {
        let start = self.seen;
        self.seen = self.file.metadata().map_or(0, |metadata| metadata.len());

        let length = self.seen.saturating_sub(start).min(limit as u64);
        let mut text = vec![0; length as usize];
        match self.file.read_exact_at(&mut text, start) {
            Ok(()) => text,
            Err(_) => Vec::new(),
        }
    }
}

#[cfg(target_os = "linux")]
fn memory_file() -> io::Result<File> {
    let flags = rustix::fs::MemfdFlags::CLOEXEC;
    Ok(rustix::fs::memfd_create(c"output", flags)?.into())
}

#[cfg(not(target_os = "linux"))]
fn memory_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// Watches for input without sleeping, for a moment. Under `map` the next call is microseconds away, and
/// waking a process on another core costs several times as much as the call.
#[cfg(feature = "controller")]
pub fn expect_input(input: &File) {
    use std::time::{Duration, Instant};

    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let deadline = Instant::now() + Duration::from_micros(200);
    let mut watched = [PollFd::new(input, PollFlags::IN)];
    let no_wait = Timespec::default();
    while poll(&mut watched, Some(&no_wait)) == Ok(0) && Instant::now() < deadline {
        std::thread::yield_now();
    }
}
