//! Extended attributes through Linux's system calls.

use std::ffi::{CStr, CString};
use std::io;
use std::path::Path;

use crate::sys::check;

/// Linux's limit for one value, and for the list of names.
const MAX_SIZE: usize = 64 * 1024;

pub fn names(path: &Path) -> io::Result<Vec<CString>> {
    let path = c_path(path)?;
    // SAFETY: the path ends in NUL, and the buffer is as long as stated.
    let list = read(|buffer| unsafe {
        libc::llistxattr(path.as_ptr(), buffer.as_mut_ptr().cast(), buffer.len())
    })?;

    let mut names = Vec::new();
    for name in list.unwrap_or_default().split(|byte| *byte == 0) {
        if !name.is_empty() {
            names.push(CString::new(name)?);
        }
    }
    Ok(names)
}

pub fn get(path: &Path, name: &CStr) -> io::Result<Option<Vec<u8>>> {
    let path = c_path(path)?;
    // SAFETY: both strings end in NUL, and the buffer is as long as stated.
    read(|buffer| unsafe {
        let start = buffer.as_mut_ptr().cast();
        libc::lgetxattr(path.as_ptr(), name.as_ptr(), start, buffer.len())
    })
}

pub fn set(path: &Path, name: &CStr, value: &[u8]) -> io::Result<()> {
    let path = c_path(path)?;
    let start = value.as_ptr().cast();
    // SAFETY: both strings end in NUL, and the value is as long as stated.
    check(unsafe { libc::lsetxattr(path.as_ptr(), name.as_ptr(), start, value.len(), 0) })?;
    Ok(())
}

pub fn remove(path: &Path, name: &CStr) -> io::Result<()> {
    let path = c_path(path)?;
    // SAFETY: both strings end in NUL.
    check(unsafe { libc::lremovexattr(path.as_ptr(), name.as_ptr()) })?;
    Ok(())
}

fn c_path(path: &Path) -> io::Result<CString> {
    Ok(CString::new(path.as_os_str().as_encoded_bytes())?)
}

/// What `fill` writes into a buffer, or `None` if the file or its file system has no such attribute.
fn read(fill: impl FnOnce(&mut [u8]) -> isize) -> io::Result<Option<Vec<u8>>> {
    let mut buffer = vec![0; MAX_SIZE];
    match check(fill(&mut buffer)) {
        Ok(length) => Ok(Some(buffer[..length as usize].to_vec())),
        Err(error) => match error.raw_os_error() {
            Some(libc::ENOTSUP | libc::ENODATA) => Ok(None),
            _ => Err(error),
        },
    }
}
