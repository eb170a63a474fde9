//! Locks on ranges of numbers, which all users, processes and threads of a machine share.
//!
//! They are the system's locks on the bytes of one file, of the kind that belongs to the open file and
//! not to the process. Nothing is ever written to that file.

use std::fs::File;
use std::io;
use std::ops::Range;
use std::os::fd::AsRawFd;

use super::check;

/// How many bits the numbers may have. One more is the sign, and another leaves room for a range's end.
pub const BITS: u32 = libc::off_t::BITS - 2;

#[cfg(any(target_os = "linux", target_os = "macos"))]
const SET_LOCK: libc::c_int = libc::F_OFD_SETLK;
/// FreeBSD has only the kind that belongs to the process, so threads do not exclude each other there.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
const SET_LOCK: libc::c_int = libc::F_SETLK;

/// Holds its ranges until it is dropped or the process ends.
pub struct RangeLock {
    file: File,
}

impl RangeLock {
    /// One that holds nothing yet.
    pub fn open() -> io::Result<Self> {
        Ok(Self {
            file: open_shared_file()?,
        })
    }

    /// Adds the range, unless another lock holds a part of it.
    pub fn try_add(&self, range: &Range<u64>) -> io::Result<bool> {
        match self.set(libc::F_WRLCK as _, range) {
            Ok(()) => Ok(true),
            Err(error) if matches!(error.raw_os_error(), Some(libc::EAGAIN | libc::EACCES)) => {
                Ok(false)
            }
            Err(error) => Err(error),
        }
    }

    pub fn remove(&self, range: &Range<u64>) -> io::Result<()> {
        self.set(libc::F_UNLCK as _, range)
    }

    fn set(&self, kind: libc::c_short, range: &Range<u64>) -> io::Result<()> {
        // SAFETY: `flock` is plain data.
        let mut request: libc::flock = unsafe { std::mem::zeroed() };
        request.l_type = kind;
        request.l_whence = libc::SEEK_SET as _;
        request.l_start = range.start as _;
        request.l_len = (range.end - range.start) as _;
        // SAFETY: the file is open, and the pointer is valid for the call.
        check(unsafe { libc::fcntl(self.file.as_raw_fd(), SET_LOCK, &request) })?;
        Ok(())
    }
}

impl Drop for RangeLock {
    fn drop(&mut self) {
        // Closing is not enough while a fork of this process has the file too.
        let _ = self.remove(&(0..1 << BITS));
    }
}

/// Every user may write to this device, and it is always there.
#[cfg(target_os = "linux")]
fn open_shared_file() -> io::Result<File> {
    File::options().write(true).open("/dev/zero")
}

/// Other systems cannot lock a device, so this is an empty file that stays.
#[cfg(not(target_os = "linux"))]
fn open_shared_file() -> io::Result<File> {
    use std::fs::Permissions;
    use std::os::unix::fs::{OpenOptionsExt, PermissionsExt};

    const PATH: &str = "/tmp/.ansible-rust-turns";

    if let Ok(file) = File::create_new(PATH) {
        file.set_permissions(Permissions::from_mode(0o666))?;
        return Ok(file);
    }
    // Another user may have put a link or a pipe there.
    let flags = libc::O_NOFOLLOW | libc::O_NONBLOCK;
    File::options().write(true).custom_flags(flags).open(PATH)
}
