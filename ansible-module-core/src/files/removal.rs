//! Making sure that a path is gone.

use std::fs;
use std::path::{Path, PathBuf};

use super::diff;
use super::outcome::{Outcome, change};
use super::paths::{entry, real_place};
use crate::task::Context;
use crate::{ErrorContext, Result};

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
    let path: PathBuf = path.components().collect();
    converge(ctx, &path, with_content).with_context(|| format!("cannot remove {}", path.display()))
}

fn converge(ctx: &mut Context, path: &Path, with_content: bool) -> Result<Outcome> {
    let Some(metadata) = entry(ctx, path)? else {
        return Ok(Outcome::default());
    };
    if metadata.is_dir() && !with_content && !is_empty(ctx, path)? {
        return Err("the directory is not empty".into());
    }
    if ctx.check_mode() {
        ctx.predicted.removed.insert(real_place(path));
    }

    let diff = diff::state(path, diff::kind(&metadata), "absent");
    change(ctx, vec![diff], |_permit| {
        if !metadata.is_dir() {
            fs::remove_file(path)?;
        } else if with_content {
            fs::remove_dir_all(path)?;
        } else {
            fs::remove_dir(path)?;
        }
        Ok(())
    })
}

/// Whether a directory is empty, or in a dry run would be by now. What cannot be examined counts as there.
fn is_empty(ctx: &Context, directory: &Path) -> Result<bool> {
    for child in directory.read_dir()? {
        let Ok(child) = child else { return Ok(false) };
        let is_gone = matches!(entry(ctx, &child.path()), Ok(None));
        if !is_gone {
            return Ok(false);
        }
    }
    Ok(true)
}
