//! Keeps the real standard streams away from the author's code and from child processes.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::os::unix::fs::{FileExt, OpenOptionsExt};

use super::{check, random_suffix};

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

        redirect(libc::STDIN_FILENO, &File::open("/dev/null")?)?;
        redirect(libc::STDOUT_FILENO, &stdout.file)?;
        redirect(libc::STDERR_FILENO, &stderr.file)?;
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

fn redirect(standard: RawFd, file: &File) -> io::Result<()> {
    // SAFETY: `file` is open, and the standard descriptor stays valid.
    check(unsafe { libc::dup2(file.as_raw_fd(), standard) })?;
    Ok(())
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
        let file = memory_file().or_else(|_| unlinked_file())?;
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
    use std::os::fd::FromRawFd;

    // A raw system call, because glibc has a function for it only from 2.27 on.
    // SAFETY: the name ends in NUL, and nothing else owns the new descriptor.
    unsafe {
        let created = libc::syscall(
            libc::SYS_memfd_create,
            c"output".as_ptr(),
            libc::MFD_CLOEXEC,
        );
        let descriptor = check(created)? as RawFd;
        libc::fcntl(descriptor, libc::F_SETFL, libc::O_APPEND);
        Ok(File::from_raw_fd(descriptor))
    }
}

#[cfg(not(target_os = "linux"))]
fn memory_file() -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A temporary file whose name is removed at once.
fn unlinked_file() -> io::Result<File> {
    let path = std::env::temp_dir().join(format!("ansible-output-{}", random_suffix()));
    let file = File::options()
        .read(true)
        .append(true)
        .create_new(true)
        .mode(0o600)
        .open(&path)?;
    std::fs::remove_file(path)?;
    Ok(file)
}

/// Watches for input without sleeping, for a moment. Under `map` the next call is microseconds away, and
/// waking a process on another core costs several times as much as the call.
#[cfg(feature = "controller")]
pub fn expect_input(input: &File) {
    use std::time::{Duration, Instant};
    let deadline = Instant::now() + Duration::from_micros(200);
    let mut polled = libc::pollfd {
        fd: input.as_raw_fd(),
        events: libc::POLLIN,
        revents: 0,
    };
    // SAFETY: the pointer and the count describe `polled`.
    while unsafe { libc::poll(&mut polled, 1, 0) } == 0 && Instant::now() < deadline {
        std::thread::yield_now();
    }
}
