//! Making a change, and telling the module's author about it.

use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::task::{Context, Permit};
use crate::{Dict, Result};

/// What `ensure` did or, in a dry run, would have done.
#[derive(Clone, Debug, Default)]
pub struct Outcome {
    path: PathBuf,
    changed: bool,
    pub(crate) backup: Option<PathBuf>,
}

impl Outcome {
    pub(crate) fn new(path: &Path, changed: bool) -> Self {
        Self {
            path: path.to_path_buf(),
            changed,
            backup: None,
        }
    }

    /// Whether anything differed.
    pub fn changed(&self) -> bool {
        self.changed
    }

    /// The path that was given or, if that was a directory to put a file in, the file's.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The backup, if one was made.
    pub fn backup(&self) -> Option<&Path> {
        self.backup.as_deref()
    }
}

/// Records a change with its diffs. A real run calls `apply`, and a dry run `predict`.
///
/// If `apply` fails, the task is changed only if `observe` shows that it got part of the way.
pub fn change<S: PartialEq>(
    ctx: &mut Context,
    diffs: Vec<Dict>,
    observe: impl Fn() -> S,
    apply: impl FnOnce(&Permit) -> Result<()>,
    predict: impl FnOnce(&mut Context) -> Result<()>,
) -> Result<()> {
    if ctx.check_mode() {
        ctx.record(diffs);
        return predict(ctx);
    }

    let before = observe();
    let applied = ctx.unless_dry_run(apply);
    if applied.is_ok() || observe() != before {
        ctx.record(diffs);
    }
    applied?;
    Ok(())
}

/// Differs after any change to an entry.
#[derive(PartialEq)]
pub struct Fingerprint {
    inode: u64,
    changed_at: (i64, i64),
    // The time alone can miss a change within one tick of the clock.
    size: u64,
    mode: u32,
    owner: (u32, u32),
}

impl Fingerprint {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.symlink_metadata().ok()?;
        Some(Self {
            inode: metadata.ino(),
            changed_at: (metadata.ctime(), metadata.ctime_nsec()),
            size: metadata.len(),
            mode: metadata.mode(),
            owner: (metadata.uid(), metadata.gid()),
        })
    }
}
