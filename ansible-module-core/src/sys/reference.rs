//! Opening something only to refer to it, which needs no permission on it and has no effect on a device.

use std::fs::File;
use std::io;
use std::path::Path;

/// Opens `path` itself, which may be a link.
// By hand, since under musl the standard library drops `O_PATH` from the flags.
#[cfg(target_os = "linux")]
pub fn open(path: &Path) -> io::Result<File> {
    use std::os::fd::FromRawFd;

    let path = std::ffi::CString::new(path.as_os_str().as_encoded_bytes())?;
    let flags = libc::O_PATH | libc::O_NOFOLLOW | libc::O_CLOEXEC;
    // SAFETY: the path ends in NUL.
    let descriptor = super::check(unsafe { libc::open(path.as_ptr(), flags) })?;
    // SAFETY: the descriptor is open, and nothing else owns it.
    Ok(unsafe { File::from_raw_fd(descriptor) })
}

#[cfg(not(target_os = "linux"))]
pub fn open(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
