//! Directories, links and removal.

use std::fs::{self, Metadata};
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::{
    FileOptions, Outcome, change, entry, follow_links, missing_ancestors, real_place,
    temporary_beside,
};
use crate::{Context, Dict, ErrorContext, Result};

/// The state that a directory should have. Missing parents are created, with the same options.
#[must_use = "call `ensure`"]
pub struct Directory {
    path: PathBuf,
    options: FileOptions,
}

impl Directory {
    /// A directory that should exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            options: FileOptions::new(),
        }
    }

    /// Sets the owner, the permissions and so on.
    pub fn options(self, options: &FileOptions) -> Self {
        Self {
            options: options.clone(),
            ..self
        }
    }

    /// Brings the directory to this state.
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        self.converge(ctx)
            .with_context(|| format!("cannot update the directory {}", self.path.display()))
    }

    fn converge(&self, ctx: &mut Context) -> Result<Outcome> {
        let (target, existing) = follow_links(ctx, &self.path)?;
        if existing.as_ref().is_some_and(|metadata| !metadata.is_dir()) {
            return Err("something else is there".into());
        }
        let attributes = Attributes::wanted(ctx, &self.options, &target, existing.as_ref(), true)?;
        if existing.is_some() {
            return attributes.converge(ctx, &self.path, &target);
        }
        let diffs = [state_diff(&self.path, "absent", "directory")]
            .into_iter()
            .chain(attributes.diff(&self.path));
        change(ctx, diffs, |permit| {
            missing_ancestors(&target).iter().try_for_each(|directory| {
                let initial = if attributes.mode.is_some() {
                    0o700
                } else {
                    0o777
                };
                fs::DirBuilder::new()
                    .mode(initial)
                    .recursive(true)
                    .create(directory)?;
                attributes.apply(permit, directory)
            })
        })
    }
}

/// A symbolic link that should exist. Another link in its place is replaced atomically; a file is not.
#[must_use = "call `ensure`"]
pub struct Link {
    path: PathBuf,
    target: PathBuf,
}

impl Link {
    /// A link at `path` that points to `target`, which need not exist.
    pub fn new(path: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            target: target.into(),
        }
    }

    /// Brings the link to this state.
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        self.converge(ctx)
            .with_context(|| format!("cannot link {}", self.path.display()))
    }

    fn converge(&self, ctx: &mut Context) -> Result<Outcome> {
        let describe = |target: &Path| format!("link to {}", target.display());
        let before = match entry(ctx, &self.path)? {
            None => "absent".into(),
            Some(metadata) if !metadata.is_symlink() => {
                return Err(format!("a {} is there", kind(&metadata)).into());
            }
            Some(_) => match self.path.read_link()? {
                current if current.as_os_str() == self.target.as_os_str() => {
                    return Ok(Outcome::default());
                }
                current => describe(&current),
            },
        };
        change(
            ctx,
            [state_diff(&self.path, &before, &describe(&self.target))],
            |_| {
                let temporary = temporary_beside(&self.path);
                std::os::unix::fs::symlink(&self.target, &temporary)?;
                Ok(fs::rename(&temporary, &self.path)
                    .inspect_err(|_| drop(fs::remove_file(&temporary)))?)
            },
        )
    }
}

/// Makes sure that a file, a link or an empty directory is gone. A link's target stays.
pub fn remove(ctx: &mut Context, path: impl AsRef<Path>) -> Result<Outcome> {
    remove_entry(ctx, path.as_ref(), false)
}

/// Makes sure that a path is gone, with everything below it. Links are not followed.
pub fn remove_tree(ctx: &mut Context, path: impl AsRef<Path>) -> Result<Outcome> {
    remove_entry(ctx, path.as_ref(), true)
}

fn remove_entry(ctx: &mut Context, path: &Path, with_content: bool) -> Result<Outcome> {
    // A trailing slash would make the system follow a link.
    let path = &PathBuf::from_iter(path.components());
    let mut converge = || -> Result<_> {
        let Some(metadata) = entry(ctx, path)? else {
            return Ok(Outcome::default());
        };
        let stays = |inside: io::Result<fs::DirEntry>| {
            !matches!(
                inside.and_then(|inside| entry(ctx, &inside.path())),
                Ok(None)
            )
        };
        if metadata.is_dir() && !with_content && path.read_dir()?.any(stays) {
            return Err("the directory is not empty".into());
        }
        if ctx.check_mode() {
            ctx.predicted_gone.insert(real_place(path));
        }
        change(
            ctx,
            [state_diff(path, kind(&metadata), "absent")],
            |_| match (metadata.is_dir(), with_content) {
                (true, true) => Ok(fs::remove_dir_all(path)?),
                (true, false) => Ok(fs::remove_dir(path)?),
                (false, _) => Ok(fs::remove_file(path)?),
            },
        )
    };
    converge().with_context(|| format!("cannot remove {}", path.display()))
}

fn kind(metadata: &Metadata) -> &'static str {
    match metadata.file_type() {
        kind if kind.is_dir() => "directory",
        kind if kind.is_symlink() => "link",
        _ => "file",
    }
}

fn state_diff(path: &Path, before: &str, after: &str) -> Dict {
    super::diff(path, "state", format!("{before}\n"), format!("{after}\n"))
}
