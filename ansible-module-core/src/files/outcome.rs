//! Making a change, and telling the module's author about it.

use std::path::{Path, PathBuf};

use crate::task::{Context, Permit};
use crate::{Dict, Result};

/// What `ensure` did or, in a dry run, would have done.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    pub(super) changed: bool,
    pub(super) backup: Option<PathBuf>,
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

/// Records a change with its diffs and, unless this is a dry run, makes it.
pub fn change(
    ctx: &mut Context,
    diffs: Vec<Dict>,
    apply: impl FnOnce(&Permit) -> Result<()>,
) -> Result<Outcome> {
    ctx.record(diffs);
    ctx.unless_dry_run(apply)?;
    Ok(Outcome {
        changed: true,
        backup: None,
    })
}
