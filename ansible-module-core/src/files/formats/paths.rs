//! Small facts about paths as text.

use std::ffi::OsStr;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::sys::random_suffix;

/// With a longer one, a temporary name could pass the system's limit.
const MAX_EXTENSION: usize = 100;

/// Turns the error "not found" into `None`.
pub fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// The directory that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}

/// Whether `path` ends in `/` or `/.`, and so can only be a directory.
pub fn has_final_slash(path: &Path) -> bool {
    let text = path.as_os_str().as_encoded_bytes();
    text.ends_with(b"/") || text.ends_with(b"/.")
}

/// A final slash would make the system follow a link.
pub fn without_final_slash(path: &Path) -> PathBuf {
    path.components().collect()
}

/// An unused, hidden name beside `path`. Without an `extension`, no `*.conf` pattern picks it up.
pub fn temporary_beside(path: &Path, extension: Option<&OsStr>) -> PathBuf {
    let temporary = parent(path).join(format!(".ansible_tmp{}", random_suffix()));
    match extension {
        Some(extension) if extension.len() <= MAX_EXTENSION => temporary.with_extension(extension),
        _ => temporary,
    }
}
