//! Outside Linux, files appear to have no extended attributes.

use std::ffi::{CStr, CString};
use std::io;
use std::path::Path;

pub fn names(_path: &Path) -> io::Result<Vec<CString>> {
    Ok(Vec::new())
}

pub fn get(_path: &Path, _name: &CStr) -> io::Result<Option<Vec<u8>>> {
    Ok(None)
}

pub fn set(_path: &Path, _name: &CStr, _value: &[u8]) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

pub fn remove(_path: &Path, _name: &CStr) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
