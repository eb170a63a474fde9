//! Setting an entry's owner, permissions, SELinux label, times and flags.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, lchown};
use std::path::Path;

use super::denial;
use super::flags::{self, Flags};
use super::label::Label;
use super::times::Times;
use crate::files::disk::entry::Entry;
use crate::files::disk::pinned::{self, pin};
use crate::files::formats::mode;
use crate::task::Permit;
use crate::{ErrorContext, Result};

/// `None` leaves an attribute as it is. No link is followed.
#[derive(Clone, Default)]
pub struct Attributes {
    pub mode: Option<u32>,
    pub owner: Option<u32>,
    pub group: Option<u32>,
    pub label: Label,
    pub times: Times,
    pub flags: Option<Flags>,
    pub is_for_link: bool,
}

impl Attributes {
    /// Takes the owner and the permissions from an existing file where these ask for none.
    pub fn keep_the_rest_of(&mut self, existing: &Entry) {
        let mut old_mode = existing.mode;
        // As `chown` does: a program must not start running as its new owner unasked.
        if self.changes_owner(existing.owner, existing.group) {
            old_mode &= !mode::SET_IDS;
        }
        self.mode = self.mode.or(Some(old_mode));
        self.owner = self.owner.or(Some(existing.owner));
        self.group = self.group.or(Some(existing.group));
    }

    /// Sets everything on something that is in use, so that it is never more readable than before or after.
    pub fn apply(&self, permit: &Permit, path: &Path) -> Result<()> {
        self.unlock(permit, path)?;
        self.set_owner_and_access(path)?;
        self.times.set(path)?;
        self.set_flags(permit, path)
    }

    /// What [`apply`](Self::apply) would make of `entry`.
    pub fn predict(&self, entry: &Entry) -> Result<Entry> {
        let mut after = entry.clone();
        if self.changes_owner(entry.owner, entry.group) && !entry.is_directory() {
            after.mode = mode::after_chown(entry.mode);
        }
        after.mode = self.mode.unwrap_or(after.mode);
        after.owner = self.owner.unwrap_or(entry.owner);
        after.group = self.group.unwrap_or(entry.group);
        after.modified = self.times.modified.applied_to(entry.modified);
        after.accessed = self.times.accessed.applied_to(entry.accessed);
        after.flags = self.flags.or(entry.flags);
        if let Some(relabelling) = self.label.relabelling(entry)? {
            after.label = Some(relabelling.wanted);
        }
        Ok(after)
    }

    pub fn has_owner_or_group(&self) -> bool {
        self.owner.is_some() || self.group.is_some()
    }

    fn changes_owner(&self, owner: u32, group: u32) -> bool {
        self.owner.is_some_and(|wanted| wanted != owner)
            || self.group.is_some_and(|wanted| wanted != group)
    }

    pub fn set_owner_and_access(&self, path: &Path) -> Result<()> {
        let current = path.symlink_metadata()?;
        if self.changes_owner(current.uid(), current.gid())
            && let Some(wanted) = self.mode
        {
            set_mode(path, current.mode() & wanted)?;
        }
        self.set_owner(path)?;
        self.set_access(path)
    }

    pub fn set_owner(&self, path: &Path) -> Result<()> {
        let current = path.symlink_metadata()?;
        if !self.changes_owner(current.uid(), current.gid()) {
            return Ok(());
        }
        // A link that slipped in and became root's would be trusted from then on.
        let changed = if self.is_for_link {
            lchown(pin(path)?, self.owner, self.group)
        } else {
            pinned::unless_link(path, |path| chown(path, self.owner, self.group))
        };
        changed
            .map_err(|error| denial::of_entry(error, path))
            .context("cannot set the owner and group")
    }

    /// Comes after the owner, since changing that clears the set-user-ID bit.
    pub fn set_access(&self, path: &Path) -> Result<()> {
        self.label.set(path)?;
        if let Some(mode) = self.mode {
            set_mode(path, mode)?;
        }
        Ok(())
    }

    /// Removes unwanted flags ahead of other changes, which the immutable flag would block.
    pub fn unlock(&self, permit: &Permit, path: &Path) -> Result<()> {
        if let Some(wanted) = self.flags {
            flags::set(permit, path, wanted & flags::on_disk(path)?)?;
        }
        Ok(())
    }

    pub fn set_flags(&self, permit: &Permit, path: &Path) -> Result<()> {
        if let Some(wanted) = self.flags {
            flags::set(permit, path, wanted)?;
        }
        Ok(())
    }
}

fn set_mode(path: &Path, wanted: u32) -> Result<()> {
    let current = path.symlink_metadata()?;
    if current.is_symlink() || current.mode() & mode::ALL == wanted {
        return Ok(());
    }
    let permissions = Permissions::from_mode(wanted);
    pinned::unless_link(path, |path| fs::set_permissions(path, permissions))
        .map_err(|error| denial::of_entry(error, path))
        .context("cannot set the permissions")
}
