//! Making sure that a directory exists.

use std::path::{Path, PathBuf};

use super::disk::entry::{Entry, EntryKind};
use super::disk::{dry_run, view};
use super::metadata::options::FileOptions;
use super::metadata::request::AttributeRequest;
use super::metadata::times::{Times, Timestamp};
use super::metadata::tree;
use super::replacing::new_directories::NewDirectories;
use super::reporting::diff;
use super::reporting::outcome::{Fingerprint, Outcome, change};
use crate::task::Context;
use crate::{ErrorContext, Result};

/// The state that a directory should have. Missing parents are created, with the same options.
#[must_use = "call `ensure`"]
pub struct Directory {
    path: PathBuf,
    options: FileOptions,
    times: Times,
    follow: bool,
    recurse: bool,
    follow_in_tree: bool,
}

impl Directory {
    /// A directory that should exist.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            options: FileOptions::new(),
            times: Times::default(),
            follow: true,
            recurse: false,
            follow_in_tree: false,
        }
    }

    /// Sets the owner, the permissions and so on.
    pub fn options(mut self, options: &FileOptions) -> Self {
        self.options = options.clone();
        self
    }

    /// Sets the modification time.
    pub fn modified(mut self, time: impl Into<Timestamp>) -> Self {
        self.times.modified = time.into();
        self
    }

    /// Sets the access time.
    pub fn accessed(mut self, time: impl Into<Timestamp>) -> Self {
        self.times.accessed = time.into();
        self
    }

    /// Whether a symbolic link at the path is followed, as it is by default. If not, a link there is an error.
    pub fn follow(mut self, follow: bool) -> Self {
        self.follow = follow;
        self
    }

    /// Gives everything below the directory the same options and times.
    ///
    /// A symbolic link in the tree gets the owner, the label and the times itself, and is not followed.
    pub fn recurse(mut self, recurse: bool) -> Self {
        self.recurse = recurse;
        self
    }

    /// Has [`recurse`](Self::recurse) also go where the links in the tree lead, even outside it.
    pub fn follow_in_tree(mut self, follow: bool) -> Self {
        self.follow_in_tree = follow;
        self
    }

    /// Brings the directory to this state.
    #[track_caller]
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        let changed = self
            .converge(ctx)
            .with_context(|| format!("cannot update the directory {}", self.path.display()))?;
        Ok(Outcome::new(&self.path, changed))
    }

    fn converge(&self, ctx: &mut Context) -> Result<bool> {
        let found = view::find(ctx, &self.path, self.follow)?;
        if let Some(entry) = &found.entry
            && !entry.is_directory()
        {
            return Err(format!("something else is there: a {}", entry.noun()).into());
        }
        let request = AttributeRequest::new(ctx, &self.options, self.times, found.entry.as_ref())?;

        let Some(entry) = &found.entry else {
            self.create(ctx, &request, &found.path)?;
            return Ok(true);
        };
        let comparison = request.compare(&found.path, entry)?;
        let diff = comparison.diff(ctx, &self.path);
        let mut changed = comparison.converge(ctx, &found.path, entry, diff)?;

        if self.recurse {
            let count = tree::converge(ctx, &request, &found.path, entry, self.follow_in_tree)?;
            if count > 0 {
                let what = format!("attributes differ on {count} of the entries below it");
                ctx.record([diff::summary(&self.path, &what)]);
                changed = true;
            }
        }
        Ok(changed)
    }

    fn create(
        &self,
        ctx: &mut Context,
        request: &AttributeRequest<'_>,
        target: &Path,
    ) -> Result<()> {
        let missing = view::missing_directories(ctx, target)?;
        let above = view::directory_above(ctx, target)?;
        let new = Entry::new_in(ctx, &above, EntryKind::Directory)?;
        let comparison = request.compare_new(target, &new)?;
        let attributes = &comparison.attributes;

        let mut diffs = vec![diff::state(&self.path, "absent", "directory")];
        diffs.extend(comparison.diff(ctx, &self.path));
        change(
            ctx,
            diffs,
            || missing.first().and_then(|first| Fingerprint::of(first)),
            |permit| {
                NewDirectories::create(permit, &missing, attributes)?.keep();
                Ok(())
            },
            |ctx| {
                let mut above = above;
                let mut created = Vec::new();
                for path in &missing {
                    let new = Entry::new_in(ctx, &above, EntryKind::Directory)?;
                    above = attributes.predict(&new)?;
                    dry_run::create(ctx, path, above.clone())?;
                    created.push(above.clone());
                }
                // As in a real run, the times are set last.
                for directory in created {
                    ctx.predicted.alter(directory);
                }
                Ok(())
            },
        )
    }
}
