//! Giving everything below a directory the same attributes.
//!
//! The walk is written by hand, since in a dry run it must see what earlier steps would have made.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::request::AttributeRequest;
use crate::files::disk::entry::{Entry, Id};
use crate::files::disk::view;
use crate::task::Context;
use crate::{ErrorContext, Result};

struct Walk<'a> {
    request: &'a AttributeRequest<'a>,
    follow: bool,
    pending: Vec<PathBuf>,
    /// Links can lead to an entry twice, or in a circle.
    seen: HashSet<Id>,
    changed: usize,
}

/// Converges what is below the `directory` at `path`, and gives the number of entries that differed.
pub fn converge(
    ctx: &mut Context,
    request: &AttributeRequest<'_>,
    path: &Path,
    directory: &Entry,
    follow: bool,
) -> Result<usize> {
    let mut walk = Walk {
        request,
        follow,
        pending: Vec::new(),
        seen: HashSet::from([directory.id]),
        changed: 0,
    };
    walk.enter(ctx, path, directory)?;
    while let Some(path) = walk.pending.pop() {
        walk.visit(ctx, &path)
            .with_context(|| format!("cannot update {}", path.display()))?;
    }
    Ok(walk.changed)
}

impl Walk<'_> {
    fn enter(&mut self, ctx: &Context, path: &Path, directory: &Entry) -> Result<()> {
        for name in view::names_in(ctx, path, directory)?.iter().rev() {
            self.pending.push(path.join(name));
        }
        Ok(())
    }

    fn visit(&mut self, ctx: &mut Context, path: &Path) -> Result<()> {
        // Another process may have removed it since the listing.
        let Some(entry) = view::entry(ctx, path)? else {
            return Ok(());
        };
        if !self.seen.insert(entry.id) {
            return Ok(());
        }

        // A link is judged by the owner that it has before the change.
        if entry.is_link() && self.follow {
            self.follow_link(ctx, path)?;
        }

        let comparison = self.request.compare(path, &entry)?;
        if comparison.converge(ctx, path, &entry, None)? {
            self.changed += 1;
        }

        if entry.is_directory() {
            self.enter(ctx, path, &entry)?;
        }
        Ok(())
    }

    fn follow_link(&mut self, ctx: &Context, link: &Path) -> Result<()> {
        // A link that leads nowhere has nothing to change.
        if let Ok(found) = view::follow_links(ctx, link)
            && let Some(target) = &found.entry
            && !self.seen.contains(&target.id)
        {
            view::check_links(ctx, link)?;
            self.pending.push(found.path);
        }
        Ok(())
    }
}
