//! Making sure that a path is gone.

use std::fs;
use std::path::Path;

use walkdir::WalkDir;

use super::disk::other_writers::Claim;
use super::disk::pinned::pin;
use super::disk::{dry_run, view};
use super::formats::paths::{parent, without_final_slash};
use super::metadata::denial;
use super::reporting::diff;
use super::reporting::outcome::{Outcome, change};
use crate::task::Context;
use crate::{ErrorContext, Result};

/// Makes sure that a file, a link or an empty directory is gone. A link's target stays.
#[track_caller]
pub fn remove(ctx: &mut Context, path: impl AsRef<Path>) -> Result<Outcome> {
    remove_entry(ctx, path.as_ref(), false)
}

/// Makes sure that a path is gone, with everything below it. Links are not followed.
#[track_caller]
pub fn remove_tree(ctx: &mut Context, path: impl AsRef<Path>) -> Result<Outcome> {
    remove_entry(ctx, path.as_ref(), true)
}

#[track_caller]
fn remove_entry(ctx: &mut Context, path: &Path, with_content: bool) -> Result<Outcome> {
    let path = without_final_slash(path);
    let changed = converge(ctx, &path, with_content)
        .with_context(|| format!("cannot remove {}", path.display()))?;
    Ok(Outcome::new(&path, changed))
}

fn converge(ctx: &mut Context, path: &Path, with_content: bool) -> Result<bool> {
    // An empty path names nothing.
    if path.as_os_str().is_empty() {
        return Ok(false);
    }
    let claim = Claim::take(ctx, path, false)?;
    view::check_links(ctx, parent(path))?;
    let Some(entry) = view::entry(ctx, path)? else {
        return Ok(false);
    };
    // The system would empty `..` or `/`, and then fail.
    if path.file_name().is_none() {
        return Err("the path does not end in a name".into());
    }
    if entry.is_directory() && !with_content && !view::names_in(ctx, path, &entry)?.is_empty() {
        return Err("the directory is not empty".into());
    }

    claim.before_overwriting()?;
    change(
        ctx,
        vec![diff::state(path, entry.noun(), "absent")],
        || count_entries(path),
        |_permit| {
            let pinned = pin(path)?;
            let removed = if !entry.is_directory() {
                fs::remove_file(pinned)
            } else if with_content {
                fs::remove_dir_all(pinned)
            } else {
                fs::remove_dir(pinned)
            };
            removed.map_err(|error| denial::of_name(error, path))
        },
        |ctx| dry_run::remove(ctx, path),
    )?;
    Ok(true)
}

fn count_entries(path: &Path) -> usize {
    let walk = WalkDir::new(path).follow_root_links(false);
    walk.into_iter().flatten().count()
}
