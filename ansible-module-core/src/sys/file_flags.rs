//! The flags of `lsattr` and `chattr`, as the kernel numbers them. Outside Linux, files appear to have none.

use std::fs::File;
use std::io;

#[cfg(target_os = "linux")]
pub fn get(file: &File) -> io::Result<u32> {
    use rustix::io::Errno;

    match rustix::fs::ioctl_getflags(file) {
        Ok(flags) => Ok(flags.bits()),
        // The ways in which a file system says that it has no flags.
        Err(Errno::NOTTY | Errno::NOTSUP | Errno::INVAL | Errno::NOSYS) => Ok(0),
        Err(error) => Err(error.into()),
    }
}

#[cfg(target_os = "linux")]
pub fn set(file: &File, flags: u32) -> io::Result<()> {
    let flags = rustix::fs::IFlags::from_bits_retain(flags);
    Ok(rustix::fs::ioctl_setflags(file, flags)?)
}

#[cfg(not(target_os = "linux"))]
pub fn get(_file: &File) -> io::Result<u32> {
    Ok(0)
}

#[cfg(not(target_os = "linux"))]
pub fn set(_file: &File, _flags: u32) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
