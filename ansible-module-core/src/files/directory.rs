//! Making sure that a directory exists.

use std::fs::DirBuilder;
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use super::attributes::Attributes;
use super::outcome::{Outcome, change};
use super::paths::{follow_links, missing_ancestors};
use super::{FileOptions, diff};
use crate::task::Context;
use crate::{ErrorContext, Result};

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
    pub fn options(mut self, options: &FileOptions) -> Self {
        self.options = options.clone();
        self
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

        let mut diffs = vec![diff::state(&self.path, "absent", "directory")];
        diffs.extend(attributes.diff(&self.path));
        // A directory stays private until it has the permissions that were asked for.
        let first_mode = match attributes.mode {
            Some(_) => 0o700,
            None => 0o777,
        };
        change(ctx, diffs, |permit| {
            for directory in missing_ancestors(&target) {
                DirBuilder::new()
                    .mode(first_mode)
                    .recursive(true)
                    .create(&directory)?;
                attributes.apply(permit, &directory)?;
            }
            Ok(())
        })
    }
}
