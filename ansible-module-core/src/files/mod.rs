//! Bringing files, directories and links to a wanted state.
//!
//! Each `ensure` compares first, records `changed` and a diff, and alters nothing in a dry run.
//!
//! ```
//! use ansible_module_core::files::{File, FileOptions};
//! use ansible_module_core::prelude::*;
//!
//! fn install_rule(ctx: &mut Context, rule: &str) -> Result<()> {
//!     File::new("/etc/sudoers.d/deploy")
//!         .content(rule)
//!         .options(&FileOptions::new().mode("0440").owner("root"))
//!         .validate("visudo -cf %s")
//!         .ensure(ctx)?;
//!     Ok(())
//! }
//! ```

mod attributes;
mod entries;
mod file;
mod flags;
mod mode;
mod options;
mod replacement;
mod staged;

use std::fs::Metadata;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

pub use entries::{Directory, Link, remove, remove_tree};
pub use file::File;
pub use options::FileOptions;

use crate::{Context, Dict, ErrorContext, Permit, Result, Value};

/// What `ensure` did or, in a dry run, would have done.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    changed: bool,
    backup: Option<PathBuf>,
}

impl Outcome {
    /// Whether anything differed.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// The backup, if one was made.
    pub fn backup(&self) -> Option<&Path> {
        self.backup.as_deref()
    }
}

/// A file's content, or `None` if there is no such file.
pub fn read(path: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
    let path = path.as_ref();
    let read = || -> Result<_> {
        let Some(metadata) = unless_missing(path.metadata())? else {
            return Ok(None);
        };
        require_regular(&metadata)?;
        Ok(Some(std::fs::read(path)?))
    };
    read().with_context(|| format!("cannot read {}", path.display()))
}

fn unless_missing<T>(outcome: io::Result<T>) -> io::Result<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// What is at `path` itself, or in a dry run would be by now.
fn entry(ctx: &Context, path: &Path) -> io::Result<Option<Metadata>> {
    let is_gone = !ctx.predicted_gone.is_empty()
        && real_place(path)
            .ancestors()
            .any(|place| ctx.predicted_gone.contains(place));
    if is_gone {
        Ok(None)
    } else {
        unless_missing(path.symlink_metadata())
    }
}

/// One spelling for an entry, whichever links lead to its directory.
fn real_place(path: &Path) -> PathBuf {
    parent(path)
        .canonicalize()
        .ok()
        .zip(path.file_name())
        .map_or_else(|| path.into(), |(directory, name)| directory.join(name))
}

/// Reading a device or a pipe might never end, and a rename would replace it.
fn require_regular(metadata: &Metadata) -> Result<()> {
    match metadata.file_type() {
        kind if kind.is_file() => Ok(()),
        kind if kind.is_dir() => Err("it is a directory".into()),
        _ => Err("it is not a regular file".into()),
    }
}

/// Where a chain of symbolic links ends, whether or not something is there, and what is.
fn follow_links(ctx: &Context, path: &Path) -> Result<(PathBuf, Option<Metadata>)> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..40 {
        match entry(ctx, &path)? {
            Some(metadata) if metadata.is_symlink() => path = parent(&path).join(path.read_link()?),
            // Once the missing directory had been created, this could name something that exists.
            None if missing_ancestors(&path)
                .iter()
                .any(|ancestor| ancestor.ends_with("..")) =>
            {
                return Err("the path has `..` after a directory that does not exist".into());
            }
            metadata => return Ok((path, metadata)),
        }
    }
    Err("too many levels of symbolic links".into())
}

/// The directories on the way to `path`, and `path`, that do not exist, outermost first.
fn missing_ancestors(path: &Path) -> Vec<PathBuf> {
    let mut missing = Vec::from_iter(
        path.ancestors()
            .take_while(|directory| !directory.exists())
            .map(Path::to_path_buf),
    );
    missing.reverse();
    missing
}

fn parent(path: &Path) -> &Path {
    path.parent()
        .filter(|parent| *parent != Path::new(""))
        .unwrap_or(Path::new("."))
}

/// An unused name beside `path`, which no `*.conf` pattern picks up.
fn temporary_beside(path: &Path) -> PathBuf {
    parent(path).join(format!(".ansible_tmp{}", crate::sys::random_suffix()))
}

fn change(
    ctx: &mut Context,
    diffs: impl IntoIterator<Item = Dict>,
    apply: impl FnOnce(&Permit) -> Result<()>,
) -> Result<Outcome> {
    ctx.record(diffs);
    ctx.unless_dry_run(apply).map(|_| Outcome {
        changed: true,
        backup: None,
    })
}

fn diff(path: &Path, aspect: &str, before: impl Into<Value>, after: impl Into<Value>) -> Dict {
    let header = format!("{} ({aspect})", path.display());
    Dict::new()
        .with("before_header", &header)
        .with("after_header", header)
        .with("before", before)
        .with("after", after)
}
