//! What is at a path and on the way to it, as a dry run would find it too.

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::sys::random_suffix;
use crate::task::Context;

/// Linux's limit for a chain of symbolic links.
const MAX_LINKS: usize = 40;

/// Turns the error "not found" into `None`.
pub fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Ok(found) => Ok(Some(found)),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// What is at `path` itself, or in a dry run would be by now.
pub fn entry(ctx: &Context, path: &Path) -> io::Result<Option<Metadata>> {
    if !ctx.predicted.removed.is_empty() {
        for place in real_place(path).ancestors() {
            if ctx.predicted.removed.contains(place) {
                return Ok(None);
            }
        }
    }
    unless_missing(path.symlink_metadata())
}

/// One spelling for an entry, whichever links lead to its directory.
pub fn real_place(path: &Path) -> PathBuf {
    match (parent(path).canonicalize(), path.file_name()) {
        (Ok(directory), Some(name)) => directory.join(name),
        _ => path.to_path_buf(),
    }
}

/// Reading a device or a pipe might never end, and a rename would replace it.
pub fn require_regular(metadata: &Metadata) -> Result<()> {
    if metadata.is_file() {
        Ok(())
    } else if metadata.is_dir() {
        Err("it is a directory".into())
    } else {
        Err("it is not a regular file".into())
    }
}

/// Where a chain of symbolic links ends, and what is there, if anything.
pub fn follow_links(ctx: &Context, path: &Path) -> Result<(PathBuf, Option<Metadata>)> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let Some(metadata) = entry(ctx, &path)? else {
            // Once the missing directory had been created, `..` could name something that exists.
            let missing = missing_ancestors(&path);
            if missing.iter().any(|ancestor| ancestor.ends_with("..")) {
                return Err("the path has `..` after a directory that does not exist".into());
            }
            return Ok((path, None));
        };
        if !metadata.is_symlink() {
            return Ok((path, Some(metadata)));
        }
        path = parent(&path).join(path.read_link()?);
    }
    Err("too many levels of symbolic links".into())
}

/// The directories on the way to `path`, and `path`, that do not exist, outermost first.
pub fn missing_ancestors(path: &Path) -> Vec<PathBuf> {
    let mut missing: Vec<PathBuf> = path
        .ancestors()
        .take_while(|directory| !directory.exists())
        .map(Path::to_path_buf)
        .collect();
    missing.reverse();
    missing
}

/// The directory that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if parent != Path::new("") => parent,
        _ => Path::new("."),
    }
}

/// An unused name beside `path`, which no `*.conf` pattern picks up.
pub fn temporary_beside(path: &Path) -> PathBuf {
    parent(path).join(format!(".ansible_tmp{}", random_suffix()))
}
