//! The umask, local time, and extended attributes, which hold ACLs and SELinux labels too.

use std::ffi::{CStr, CString};
use std::io;
use std::path::Path;

pub fn umask() -> u32 {
    // The system call can only read it by changing it, which other threads would notice.
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let listed = status
        .lines()
        .find_map(|line| u32::from_str_radix(line.strip_prefix("Umask:")?.trim(), 8).ok());
    // SAFETY: `umask` cannot fail, and the old value is put back.
    listed.unwrap_or_else(|| unsafe {
        let old = libc::umask(0o077);
        libc::umask(old);
        old as _
    })
}

/// Now, as `2030-01-31@23:59:59`.
pub fn timestamp() -> String {
    // SAFETY: `tm` is plain data, and both pointers are valid for the call.
    let now = unsafe {
        let mut now: libc::tm = std::mem::zeroed();
        libc::localtime_r(&libc::time(std::ptr::null_mut()), &mut now);
        now
    };
    let date = format!(
        "{}-{:02}-{:02}",
        now.tm_year + 1900,
        now.tm_mon + 1,
        now.tm_mday
    );
    format!(
        "{date}@{:02}:{:02}:{:02}",
        now.tm_hour, now.tm_min, now.tm_sec
    )
}

pub use extended::{get, names, remove, set};

#[cfg(target_os = "linux")]
mod extended {
    use super::*;
    use crate::sys::check;

    /// Linux's limit for one value, and for the list of names.
    const MAX_SIZE: usize = 64 << 10;

    fn c_path(path: &Path) -> io::Result<CString> {
        Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
    }

    fn read(fill: impl FnOnce(&mut [u8]) -> isize) -> io::Result<Option<Vec<u8>>> {
        let mut buffer = vec![0; MAX_SIZE];
        match check(fill(&mut buffer)) {
            Ok(length) => Ok(Some(buffer[..length as usize].to_vec())),
            Err(error) if matches!(error.raw_os_error(), Some(libc::ENOTSUP | libc::ENODATA)) => {
                Ok(None)
            }
            Err(error) => Err(error),
        }
    }

    pub fn names(path: &Path) -> io::Result<Vec<CString>> {
        let path = c_path(path)?;
        // SAFETY: the path ends in NUL, and the buffer is as long as stated.
        let list = read(|buffer| unsafe {
            libc::llistxattr(path.as_ptr(), buffer.as_mut_ptr().cast(), buffer.len())
        })?;
        Ok(list
            .unwrap_or_default()
            .split(|byte| *byte == 0)
            .filter(|name| !name.is_empty())
            .flat_map(CString::new)
            .collect())
    }

    pub fn get(path: &Path, name: &CStr) -> io::Result<Option<Vec<u8>>> {
        let path = c_path(path)?;
        // SAFETY: both strings end in NUL, and the buffer is as long as stated.
        read(|buffer| unsafe {
            libc::lgetxattr(
                path.as_ptr(),
                name.as_ptr(),
                buffer.as_mut_ptr().cast(),
                buffer.len(),
            )
        })
    }

    pub fn set(path: &Path, name: &CStr, value: &[u8]) -> io::Result<()> {
        // SAFETY: both strings end in NUL, and the value is as long as stated.
        check(unsafe {
            libc::lsetxattr(
                c_path(path)?.as_ptr(),
                name.as_ptr(),
                value.as_ptr().cast(),
                value.len(),
                0,
            )
        })
        .map(drop)
    }

    pub fn remove(path: &Path, name: &CStr) -> io::Result<()> {
        // SAFETY: both strings end in NUL.
        check(unsafe { libc::lremovexattr(c_path(path)?.as_ptr(), name.as_ptr()) }).map(drop)
    }
}

#[cfg(not(target_os = "linux"))]
mod extended {
    use super::*;

    pub fn names(_: &Path) -> io::Result<Vec<CString>> {
        Ok(Vec::new())
    }

    pub fn get(_: &Path, _: &CStr) -> io::Result<Option<Vec<u8>>> {
        Ok(None)
    }

    pub fn set(_: &Path, _: &CStr, _: &[u8]) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn remove(_: &Path, _: &CStr) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}
