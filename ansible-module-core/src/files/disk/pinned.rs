//! Paths that no link can redirect between their check and their use.
//!
//! The directory is opened one name at a time, and the system call then goes through `/proc/self/fd`.
//! That serves every call that takes a path, also those that have no form for an open directory.

use std::ffi::OsStr;
use std::fs::File;
use std::io;
use std::ops::Deref;
use std::os::fd::AsRawFd;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use super::entry::Entry;
use super::trust;
use crate::files::formats::paths::parent;
use crate::sys::{clock, reference};

const DESCRIPTORS: &str = "/proc/self/fd";

/// A path to give to one system call that does not follow a link at its last name.
pub struct Pinned {
    path: PathBuf,
    /// `None` where the path has been checked, but cannot be pinned.
    directory: Option<File>,
}

/// Fails if a link on the way to `path` cannot be trusted.
pub fn pin(path: &Path) -> io::Result<Pinned> {
    let checked = trust::resolve(parent(path), &Entry::read)?;
    let name = match path.file_name() {
        Some(name) if can_pin(path) => name,
        _ => {
            return Ok(Pinned {
                path: path.to_path_buf(),
                directory: None,
            });
        }
    };

    let mut directory = reference::open(Path::new("/"))?;
    for name in checked.iter().skip(1) {
        directory = reference::open(&inside(&directory, name))?;
    }
    // It is neither a link that has just appeared, nor another directory than the system would find.
    let (held, named) = (directory.metadata()?, parent(path).metadata()?);
    if (held.dev(), held.ino()) != (named.dev(), named.ino()) {
        let message = format!("{} has just been replaced", parent(path).display());
        return Err(io::Error::other(message));
    }
    Ok(Pinned {
        path: inside(&directory, name),
        directory: Some(directory),
    })
}

/// Opens the file at `path` itself for reading.
pub fn open(path: &Path) -> io::Result<File> {
    clock::open_keeping_access_time(&pin(path)?)
}

/// Opens the file that `path` leads to for reading.
pub fn open_through_links(path: &Path) -> io::Result<File> {
    let checked = trust::resolve(path, &Entry::read)?;
    if can_pin(path) {
        open(&checked)
    } else {
        File::open(path)
    }
}

/// Makes a system call that follows links, such as `chmod`, on `path` itself. Fails if a link has taken its place.
pub fn unless_link(path: &Path, call: impl FnOnce(&Path) -> io::Result<()>) -> io::Result<()> {
    let pinned = pin(path)?;
    let is_link = || io::Error::other("a link has just taken its place");
    if pinned.directory.is_none() {
        if pinned.is_symlink() {
            return Err(is_link());
        }
        return call(&pinned);
    }

    let entry = reference::open(&pinned)?;
    if entry.metadata()?.is_symlink() {
        return Err(is_link());
    }
    call(&path_of(&entry))
}

/// A link under `/proc`, such as to a container's root, does not lead where its text says.
fn can_pin(path: &Path) -> bool {
    cfg!(target_os = "linux") && !path.starts_with("/proc") && Path::new(DESCRIPTORS).is_dir()
}

fn path_of(file: &File) -> PathBuf {
    Path::new(DESCRIPTORS).join(file.as_raw_fd().to_string())
}

fn inside(directory: &File, name: &OsStr) -> PathBuf {
    path_of(directory).join(name)
}

impl Deref for Pinned {
    type Target = Path;

    fn deref(&self) -> &Path {
        &self.path
    }
}

impl AsRef<Path> for Pinned {
    fn as_ref(&self) -> &Path {
        &self.path
    }
}
