//! Keeps the real standard streams away from the author's code and from child processes.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::fs::FileExt;

use super::{c, check};

/// The original streams. Descriptors 1 and 2 now lead to files, which unlike pipes never fill up.
pub struct Diverted {
    pub input: File,
    pub output: File,
    captures: [(File, u64); 2],
}

impl Diverted {
    pub fn new() -> io::Result<Self> {
        let input = io::stdin().as_fd().try_clone_to_owned()?.into();
        let output = io::stdout().as_fd().try_clone_to_owned()?.into();
        let captures = [(anonymous_file()?, 0), (anonymous_file()?, 0)];
        for (file, descriptor) in [
            (&File::open("/dev/null")?, 0),
            (&captures[0].0, 1),
            (&captures[1].0, 2),
        ] {
            // SAFETY: `file` is open, and the standard descriptors stay valid.
            check(unsafe { c::dup2(file.as_raw_fd(), descriptor) })?;
        }
        Ok(Self {
            input,
            output,
            captures,
        })
    }

    /// Up to `limit` bytes of what was written to stdout and to stderr since the last call.
    pub fn take_stray(&mut self, limit: usize) -> [Vec<u8>; 2] {
        let _ = io::stdout().flush();
        self.captures.each_mut().map(|(file, seen)| {
            let length = file.metadata().map_or(0, |metadata| metadata.len());
            let mut text = vec![0; length.saturating_sub(*seen).min(limit as u64) as usize];
            let read = file.read_exact_at(&mut text, std::mem::replace(seen, length));
            read.map_or_else(|_| Vec::new(), |()| text)
        })
    }
}

/// A file with no name, in memory where the system can, so that no secret reaches the disk.
fn anonymous_file() -> io::Result<File> {
    #[cfg(target_os = "linux")]
    if let Some(memfd_create) = c::linux::SYS_MEMFD_CREATE {
        use c::linux::{F_SETFL, MFD_CLOEXEC, O_APPEND, fcntl, syscall};
        use std::os::fd::{FromRawFd, RawFd};
        // SAFETY: the name ends in NUL, and nothing else owns the new descriptor.
        unsafe {
            if let Ok(descriptor) =
                check(syscall(memfd_create, c"output".as_ptr(), MFD_CLOEXEC) as RawFd)
            {
                fcntl(descriptor, F_SETFL, O_APPEND);
                return Ok(File::from_raw_fd(descriptor));
            }
        }
    }
    use std::os::unix::fs::OpenOptionsExt;
    let path = std::env::temp_dir().join(format!("ansible-output-{}", super::random_suffix()));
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
