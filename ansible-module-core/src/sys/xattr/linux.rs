//! Extended attributes through Linux's system calls.

use std::ffi::{CStr, CString};
use std::io;
use std::path::Path;

use rustix::fs::{XattrFlags, lgetxattr, llistxattr, lremovexattr, lsetxattr};
use rustix::io::Errno;

/// Linux's limit for one value, and for the list of names.
const MAX_SIZE: usize = 64 * 1024;

pub fn names(path: &Path) -> io::Result<Vec<CString>> {
    let list = read(|buffer| llistxattr(path, buffer))?;
    let mut names = Vec::new();
    for name in list.unwrap_or_default().split(|byte| *byte == 0) {
        if !name.is_empty() {
            names.push(CString::new(name)?);
        }
    }
    Ok(names)
}

pub fn get(path: &Path, name: &CStr) -> io::Result<Option<Vec<u8>>> {
    read(|buffer| lgetxattr(path, name, buffer))
}

pub fn set(path: &Path, name: &CStr, value: &[u8]) -> io::Result<()> {
    Ok(lsetxattr(path, name, value, XattrFlags::empty())?)
}

pub fn remove(path: &Path, name: &CStr) -> io::Result<()> {
    Ok(lremovexattr(path, name)?)
}

/// What `fill` writes into a buffer, or `None` if the file or its file system has no such attribute.
fn read(fill: impl FnOnce(&mut [u8]) -> Result<usize, Errno>) -> io::Result<Option<Vec<u8>>> {
    let mut buffer = vec![0; MAX_SIZE];
    match fill(&mut buffer) {
        Ok(length) => Ok(Some(buffer[..length].to_vec())),
        Err(Errno::NOTSUP | Errno::NODATA) => Ok(None),
        Err(error) => Err(error.into()),
    }
}
