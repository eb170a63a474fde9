//! Opening something only to refer to it, which needs no permission on it and has no effect on a device.

use std::fs::File;
use std::io;
use std::path::Path;

/// Opens `path` itself, which may be a link.
// Under musl the standard library would drop `O_PATH` from the flags.
#[cfg(target_os = "linux")]
pub fn open(path: &Path) -> io::Result<File> {
    use rustix::fs::{Mode, OFlags};

    let flags = OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC;
    Ok(rustix::fs::open(path, flags, Mode::empty())?.into())
}

#[cfg(not(target_os = "linux"))]
pub fn open(_path: &Path) -> io::Result<File> {
    Err(io::ErrorKind::Unsupported.into())
}
