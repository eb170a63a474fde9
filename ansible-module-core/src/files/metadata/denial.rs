//! Finding out why the system denied a change, where its error does not say.

use std::io::{self, ErrorKind};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use super::flags;
use crate::Error;
use crate::files::formats::mode;
use crate::files::formats::paths::parent;
use crate::sys::accounts;

/// Whether the system forbids the operation, as opposed to failing at it.
pub fn is_denied(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::ResourceBusy
            | ErrorKind::CrossesDevices
            | ErrorKind::Unsupported
    )
}

/// Explains an error from creating, replacing or removing the name `path`.
pub fn of_name(error: io::Error, path: &Path) -> Error {
    let directory = parent(path);
    let cause = match error.raw_os_error() {
        Some(libc::EBUSY) => Some("it is a mount point".to_owned()),
        Some(libc::EPERM) => lock(path)
            .or_else(|| lock(directory))
            .or_else(|| sticky_directory(path)),
        _ => None,
    };
    with_cause(error, cause)
}

/// Explains an error from altering what is at `path`.
pub fn of_entry(error: io::Error, path: &Path) -> Error {
    let cause = match error.raw_os_error() {
        Some(libc::EPERM) => lock(path),
        _ => None,
    };
    with_cause(error, cause)
}

fn with_cause(error: io::Error, cause: Option<String>) -> Error {
    match cause {
        Some(cause) => Error::from(error).context(cause),
        None => error.into(),
    }
}

fn lock(path: &Path) -> Option<String> {
    let letters = flags::letters(flags::on_disk(path).ok()?);
    if letters.contains('i') {
        Some(format!("{} is immutable (chattr +i)", path.display()))
    } else if letters.contains('a') {
        Some(format!("{} is append-only (chattr +a)", path.display()))
    } else {
        None
    }
}

fn sticky_directory(path: &Path) -> Option<String> {
    let owner = path.symlink_metadata().ok()?.uid();
    let directory = parent(path).metadata().ok()?;
    if directory.mode() & mode::STICKY == 0 || owner == accounts::own_uid() {
        return None;
    }
    Some("it belongs to another user, in a directory with the sticky bit".to_owned())
}
