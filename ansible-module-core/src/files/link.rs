//! Making sure that a symbolic link exists.

use std::fs;
use std::path::{Path, PathBuf};

use super::diff;
use super::outcome::{Outcome, change};
use super::paths::{entry, temporary_beside};
use crate::task::{Context, Permit};
use crate::{ErrorContext, Result};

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
        let before = match entry(ctx, &self.path)? {
            None => "absent".to_owned(),
            Some(metadata) if metadata.is_symlink() => {
                let current = self.path.read_link()?;
                // Compared as text, since as paths `a/` and `a` are equal.
                if current.as_os_str() == self.target.as_os_str() {
                    return Ok(Outcome::default());
                }
                describe(&current)
            }
            Some(metadata) => return Err(format!("a {} is there", diff::kind(&metadata)).into()),
        };
        let diff = diff::state(&self.path, &before, &describe(&self.target));
        change(ctx, vec![diff], |permit| self.replace(permit))
    }

    fn replace(&self, _permit: &Permit) -> Result<()> {
        let temporary = temporary_beside(&self.path);
        std::os::unix::fs::symlink(&self.target, &temporary)?;
        if let Err(error) = fs::rename(&temporary, &self.path) {
            let _ = fs::remove_file(&temporary);
            return Err(error.into());
        }
        Ok(())
    }
}

fn describe(target: &Path) -> String {
    format!("link to {}", target.display())
}
