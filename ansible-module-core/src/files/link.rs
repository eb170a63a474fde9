//! Making sure that a symbolic or a hard link exists.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use super::disk::dry_run;
use super::disk::entry::{Entry, EntryKind};
use super::disk::other_writers::Claim;
use super::disk::pinned::pin;
use super::disk::view::{self, Found};
use super::formats::paths::{parent, temporary_beside};
use super::metadata::attributes::Attributes;
use super::metadata::denial;
use super::metadata::options::FileOptions;
use super::metadata::request::{AttributeRequest, Comparison};
use super::metadata::times::{Times, Timestamp};
use super::reporting::diff;
use super::reporting::outcome::{Fingerprint, Outcome, change};
use crate::task::{Context, Permit};
use crate::{ErrorContext, Result};

/// A link that should exist. A symbolic link in its place is replaced atomically; a file is not, unless forced.
#[must_use = "call `ensure`"]
pub struct Link {
    path: PathBuf,
    target: PathBuf,
    is_hard: bool,
    force: bool,
    options: FileOptions,
    times: Times,
}

impl Link {
    /// A symbolic link at `path` that points to `target`, which need not exist.
    pub fn new(path: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            target: target.into(),
            is_hard: false,
            force: false,
            options: FileOptions::new(),
            times: Times::default(),
        }
    }

    /// A hard link at `path` to the file that `target` leads to. A relative `target` starts at the working directory.
    ///
    /// If `path` is a directory, the link goes into it under the target's name.
    pub fn hard(path: impl Into<PathBuf>, target: impl Into<PathBuf>) -> Self {
        Self {
            is_hard: true,
            ..Self::new(path, target)
        }
    }

    /// Also replaces a file or an empty directory.
    pub fn force(mut self, force: bool) -> Self {
        self.force = force;
        self
    }

    /// Sets the owner and so on of the link itself. A symbolic link has no permissions or flags, and ignores those.
    pub fn options(mut self, options: &FileOptions) -> Self {
        self.options = options.clone();
        self
    }

    /// Sets the modification time of the link itself.
    pub fn modified(mut self, time: impl Into<Timestamp>) -> Self {
        self.times.modified = time.into();
        self
    }

    /// Sets the access time of the link itself.
    pub fn accessed(mut self, time: impl Into<Timestamp>) -> Self {
        self.times.accessed = time.into();
        self
    }

    /// Brings the link to this state.
    #[track_caller]
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        let path = match self.target.file_name() {
            Some(name) if self.is_hard && view::is_directory(ctx, &self.path) => {
                self.path.join(name)
            }
            _ => self.path.clone(),
        };
        let converged = if self.is_hard {
            self.converge_hard(ctx, &path)
        } else {
            self.converge_symbolic(ctx, &path)
        };
        let changed = converged.with_context(|| format!("cannot link {}", path.display()))?;
        Ok(Outcome::new(&path, changed))
    }

    fn converge_symbolic(&self, ctx: &mut Context, path: &Path) -> Result<bool> {
        if self.target.as_os_str().is_empty() {
            return Err("the target is empty".into());
        }
        let found = view::find(ctx, path, false)?;
        let request = AttributeRequest::new(ctx, &self.options, self.times, found.entry.as_ref())?;

        // Compared as text, since as paths `a/` and `a` are equal.
        if let Some(entry) = &found.entry
            && let EntryKind::Link(current) = &entry.kind
            && current.as_os_str() == self.target.as_os_str()
        {
            let comparison = request.compare(&found.path, entry)?;
            return comparison.converge(ctx, &found.path, entry, comparison.diff(ctx, path));
        }

        self.require_room(ctx, &found)?;
        let above = view::directory_above(ctx, &found.path)?;
        let link = Entry::new_in(ctx, &above, EntryKind::Link(self.target.clone()))?;
        let comparison = request.compare_new(&found.path, &link)?;
        self.replace(ctx, path, &found, &link, &comparison, |temporary| {
            std::os::unix::fs::symlink(&self.target, pin(temporary)?)
        })?;
        Ok(true)
    }

    fn converge_hard(&self, ctx: &mut Context, path: &Path) -> Result<bool> {
        let target = view::find(ctx, &self.target, true)?;
        let file = match target.entry {
            Some(entry) if entry.is_directory() => {
                return Err("a directory cannot have a hard link".into());
            }
            Some(entry) => entry,
            None => dry_run::assume_file(ctx, &target.path)?,
        };
        let found = view::find(ctx, path, false)?;
        let request = AttributeRequest::new(ctx, &self.options, self.times, Some(&file))?;
        let comparison = request.compare(&found.path, &file)?;

        if found
            .entry
            .as_ref()
            .is_some_and(|entry| entry.id == file.id)
        {
            return comparison.converge(ctx, &found.path, &file, comparison.diff(ctx, path));
        }

        self.require_room(ctx, &found)?;
        self.replace(ctx, path, &found, &file, &comparison, |temporary| {
            fs::hard_link(pin(&target.path)?, pin(temporary)?)
        })?;
        Ok(true)
    }

    /// Fails unless the link may go where `found` is.
    fn require_room(&self, ctx: &mut Context, found: &Found) -> Result<()> {
        let Some(entry) = &found.entry else {
            return dry_run::require_parent(ctx, &found.path);
        };
        if !entry.is_link() && !self.force {
            return Err(format!("a {} is there", entry.noun()).into());
        }
        if entry.is_directory() && !view::names_in(ctx, &found.path, entry)?.is_empty() {
            return Err("a directory is there, and it is not empty".into());
        }
        Ok(())
    }

    /// Puts `link`, which `create` makes under a temporary name, in the place of what was `found`.
    fn replace(
        &self,
        ctx: &mut Context,
        path: &Path,
        found: &Found,
        link: &Entry,
        comparison: &Comparison,
        create: impl FnOnce(&Path) -> io::Result<()>,
    ) -> Result<()> {
        let before = match &found.entry {
            Some(entry) => describe(entry),
            None => "absent".to_owned(),
        };
        let after = if self.is_hard {
            format!("hard link to {}", self.target.display())
        } else {
            describe(link)
        };
        let mut diffs = vec![diff::state(path, &before, &after)];
        diffs.extend(comparison.diff(ctx, path));

        let claim = Claim::take(ctx, &found.path, false)?;
        claim.before_overwriting()?;

        let attributes = &comparison.attributes;
        change(
            ctx,
            diffs,
            || Fingerprint::of(&found.path),
            |permit| put_in_place(permit, found, attributes, create),
            |ctx| dry_run::create(ctx, &found.path, attributes.predict(link)?),
        )
    }
}

fn put_in_place(
    permit: &Permit,
    found: &Found,
    attributes: &Attributes,
    create: impl FnOnce(&Path) -> io::Result<()>,
) -> Result<()> {
    let temporary = temporary_beside(&found.path, None);
    create(&temporary)
        .map_err(|error| denial::of_name(error, &temporary))
        .with_context(|| format!("cannot create a link in {}", parent(&temporary).display()))?;

    if let Err(error) = rename_over(&temporary, found) {
        let _ = pin(&temporary).and_then(fs::remove_file);
        return Err(denial::of_name(error, &found.path));
    }
    attributes.apply(permit, &found.path)
}

fn rename_over(temporary: &Path, found: &Found) -> io::Result<()> {
    if found.entry.as_ref().is_some_and(Entry::is_directory) {
        fs::remove_dir(pin(&found.path)?)?;
    }
    fs::rename(pin(temporary)?, pin(&found.path)?)
}

fn describe(entry: &Entry) -> String {
    match &entry.kind {
        EntryKind::Link(target) => format!("link to {}", target.display()),
        _ => entry.noun().to_owned(),
    }
}
