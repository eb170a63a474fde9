//! What a dry run does in place of a change, and what it may assume of something that is missing.

use std::path::Path;

use super::earlier::{self, Earlier};
use super::entry::{Content, Entry, EntryKind};
use super::view;
use crate::files::formats::paths::parent;
use crate::task::Context;
use crate::{ErrorContext, Result};

/// What may supply something that a dry run finds missing.
#[derive(Clone, Copy, PartialEq)]
pub enum Supplier {
    /// A change that this task skipped, such as a command.
    EarlierStep,
    /// That, or an earlier task of the play. Ansible's own modules count on one for what a new file needs.
    EarlierTask,
}

/// Fails with `problem`, as a real run does. A dry run goes on with a warning if the `supplier` may have mended it.
pub fn assume_mended(ctx: &mut Context, problem: String, supplier: Supplier) -> Result<()> {
    let may_be_mended = supplier == Supplier::EarlierTask || ctx.predicted.has_other_changes();
    if !ctx.check_mode() || !may_be_mended {
        return Err(problem.into());
    }
    ctx.warn(format!(
        "{problem}; it must exist by this point in a real run"
    ));
    Ok(())
}

/// Fails unless the directory for something new at `path` exists, or may by now.
pub fn require_parent(ctx: &mut Context, path: &Path) -> Result<()> {
    let directory = parent(path);
    if view::is_directory(ctx, directory) {
        return Ok(());
    }

    // No earlier task can supply what this one would have removed.
    let was_there = |ancestor: &Path| match earlier::at(ancestor, true) {
        Ok(Earlier::Left(entry)) => entry.is_directory(),
        Ok(Earlier::AsOnDisk) => ancestor.is_dir(),
        Ok(Earlier::Missing) | Err(_) => false,
    };
    let is_removed = |ancestor: &Path| was_there(ancestor) && !view::is_directory(ctx, ancestor);
    let supplier = if directory.ancestors().any(is_removed) {
        Supplier::EarlierStep
    } else {
        Supplier::EarlierTask
    };
    let problem = format!("the directory {} does not exist", directory.display());
    assume_mended(ctx, problem, supplier)
}

/// Fails because the file at `path` is missing, unless an earlier step may have made it. Then it gives that file.
pub fn assume_file(ctx: &mut Context, path: &Path) -> Result<Entry> {
    let problem = format!("{} does not exist", path.display());
    assume_mended(ctx, problem, Supplier::EarlierStep)?;

    let directory = view::directory_above(ctx, path)?;
    let unknown = Content::Unknown { checksum: None };
    let file = Entry::new_in(ctx, &directory, EntryKind::File(unknown))?;
    create(ctx, path, file.clone())?;
    Ok(file)
}

/// Lets later steps find `entry` at `path`, and the directories above it.
pub fn create(ctx: &mut Context, path: &Path, entry: Entry) -> Result<()> {
    let above = view::follow_links(ctx, parent(path))?;
    if above.entry.is_none() {
        let existing = view::directory_above(ctx, &above.path)?;
        let directory = Entry::new_in(ctx, &existing, EntryKind::Directory)?;
        create(ctx, &above.path, directory)?;
    }
    put(ctx, path, Some(entry))
}

/// Lets later steps find nothing at `path`.
pub fn remove(ctx: &mut Context, path: &Path) -> Result<()> {
    put(ctx, path, None)
}

fn put(ctx: &mut Context, path: &Path, entry: Option<Entry>) -> Result<()> {
    let place = view::place_of(&ctx.predicted, path)?.context("its directory does not exist")?;
    if let Some(directory) = view::entry(ctx, parent(&place))? {
        ctx.predicted.touch(directory);
    }
    ctx.predicted.put(place, entry);
    Ok(())
}
