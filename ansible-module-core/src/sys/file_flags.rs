//! The flags of `lsattr` and `chattr`, as the kernel numbers them. Outside Linux, files appear to have none.

use std::fs::File;
use std::io;

#[cfg(target_os = "linux")]
pub fn get(file: &File) -> io::Result<u32> {
    use std::os::fd::AsRawFd;

    let mut flags: libc::c_uint = 0;
    // SAFETY: the file is open, and the kernel writes one `int`.
    let answer = unsafe { libc::ioctl(file.as_raw_fd(), libc::FS_IOC_GETFLAGS, &mut flags) };
    match super::check(answer) {
        Ok(_) => Ok(flags),
        Err(error) => match error.raw_os_error() {
            // The ways in which a file system says that it has no flags.
            Some(libc::ENOTTY | libc::ENOTSUP | libc::EINVAL | libc::ENOSYS) => Ok(0),
            _ => Err(error),
        },
    }
}

#[cfg(target_os = "linux")]
pub fn set(file: &File, flags: u32) -> io::Result<()> {
    use std::os::fd::AsRawFd;

    // SAFETY: the file is open, and the kernel reads one `int`.
    super::check(unsafe { libc::ioctl(file.as_raw_fd(), libc::FS_IOC_SETFLAGS, &flags) })?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
pub fn get(_file: &File) -> io::Result<u32> {
    Ok(0)
}

#[cfg(not(target_os = "linux"))]
pub fn set(_file: &File, _flags: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
