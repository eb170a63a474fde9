//! Owner, permissions, SELinux label and flags: what they should be, how they differ, and setting them.

use std::fs::{Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use super::flags::{self, Flags};
use super::label::Label;
use super::outcome::{Outcome, change};
use super::{FileOptions, diff, mode};
use crate::sys::accounts::Database;
use crate::sys::umask;
use crate::task::{Context, Permit};
use crate::{Dict, ErrorContext, Result};

/// `None` leaves an attribute as it is.
#[derive(Default)]
pub struct Attributes {
    pub mode: Option<u32>,
    pub owner: Option<u32>,
    pub group: Option<u32>,
    label: Label,
    flags: Option<Flags>,
    differences: Vec<Difference>,
}

/// An attribute that is not as it should be, as the diff shows it.
struct Difference {
    name: &'static str,
    /// `None` for something that does not exist yet.
    current: Option<String>,
    wanted: String,
}

impl Attributes {
    /// Those that an existing file has.
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            mode: Some(metadata.mode() & mode::ALL),
            owner: Some(metadata.uid()),
            group: Some(metadata.gid()),
            ..Self::default()
        }
    }

    /// Those that `options` ask for at `path`, where there is `existing` or will be something new.
    pub fn wanted(
        ctx: &mut Context,
        options: &FileOptions,
        path: &Path,
        existing: Option<&Metadata>,
        is_directory: bool,
    ) -> Result<Self> {
        let current = existing.map(Self::of).unwrap_or_default();
        let mut wanted = Self {
            label: Label::wanted(options, path)?,
            ..Self::default()
        };

        if let Some(mode) = &options.mode {
            let base = match current.mode {
                Some(bits) => bits,
                None if is_directory => creation_mode(true) | inherited_bits(path),
                None => creation_mode(false),
            };
            let bits = mode::resolve(ctx, mode, base, is_directory, umask::current())?;
            wanted.compare("mode", current.mode, bits, |bits| format!("{bits:04o}"));
            wanted.mode = Some(bits);
        }

        if let Some(name) = &options.owner {
            wanted.owner = wanted.compare_account(ctx, Database::Users, name, current.owner)?;
        }
        if let Some(name) = &options.group {
            wanted.group = wanted.compare_account(ctx, Database::Groups, name, current.group)?;
        }

        if existing.is_some()
            && let Some(label) = wanted.label.relabelling(path)?
        {
            wanted.differences.push(Difference {
                name: "secontext",
                current: Some(label.current),
                wanted: label.wanted,
            });
        }

        if let Some(request) = &options.attributes
            && !request.is_empty()
        {
            let current = match existing {
                Some(_) => Some(flags::current(path)?),
                None => None,
            };
            let flags = flags::wanted(request, current.unwrap_or_default())?;
            wanted.compare("attributes", current, flags, flags::letters);
            wanted.flags = Some(flags);
        }
        Ok(wanted)
    }

    /// Looks up a user or group, notes whether it differs from the `current` one, and returns its id.
    fn compare_account(
        &mut self,
        ctx: &mut Context,
        database: Database,
        name: &str,
        current: Option<u32>,
    ) -> Result<Option<u32>> {
        let (attribute, noun) = match database {
            Database::Users => ("owner", "user"),
            Database::Groups => ("group", "group"),
        };
        if let Some(id) = database.id(name) {
            self.compare(attribute, current, id, |id| database.name(id));
            return Ok(Some(id));
        }

        let problem = format!("failed to look up {noun} {name}");
        if !ctx.check_mode() {
            return Err(problem.into());
        }
        // An earlier task of the same dry run may have been about to create it.
        ctx.warn(format!(
            "{problem}; it must exist by this point in a real run"
        ));
        self.differences.push(Difference {
            name: attribute,
            current: current.map(|id| database.name(id)),
            wanted: name.to_owned(),
        });
        Ok(None)
    }

    /// Notes a difference, if there is one. `show` spells a value for the diff.
    fn compare(
        &mut self,
        name: &'static str,
        current: Option<u32>,
        wanted: u32,
        show: impl Fn(u32) -> String,
    ) {
        if current != Some(wanted) {
            self.differences.push(Difference {
                name,
                current: current.map(&show),
                wanted: show(wanted),
            });
        }
    }

    /// The diff, unless nothing differs.
    pub fn diff(&self, path: &Path) -> Option<Dict> {
        if self.differences.is_empty() {
            return None;
        }
        let mut before = Dict::new();
        let mut after = Dict::new();
        for difference in &self.differences {
            if let Some(current) = &difference.current {
                before.insert(difference.name, current);
            }
            after.insert(difference.name, &difference.wanted);
        }
        Some(diff::sides(path, "file attributes", before, after))
    }

    /// Sets those that differ on `target`, which the task calls `path`.
    pub fn converge(&self, ctx: &mut Context, path: &Path, target: &Path) -> Result<Outcome> {
        let Some(diff) = self.diff(path) else {
            return Ok(Outcome::default());
        };
        change(ctx, vec![diff], |permit| self.apply(permit, target))
    }

    /// Takes the owner and the permissions from an existing file where these ask for none.
    pub fn keep_the_rest_of(&mut self, existing: &Metadata) {
        let mut old_mode = existing.mode() & mode::ALL;
        // As `chown` does: a program must not start running as its new owner unasked.
        if self.changes_owner(existing) {
            old_mode &= !mode::SET_IDS;
        }
        self.mode = self.mode.or(Some(old_mode));
        self.owner = self.owner.or(Some(existing.uid()));
        self.group = self.group.or(Some(existing.gid()));
    }

    /// Sets everything on something that is in use, so that it is never more readable than before or after.
    pub fn apply(&self, permit: &Permit, path: &Path) -> Result<()> {
        self.unlock(permit, path)?;
        let current = path.metadata()?;
        if self.changes_owner(&current)
            && let Some(wanted) = self.mode
        {
            set_mode(path, current.mode() & wanted)?;
        }
        self.set_owner(path)?;
        self.set_access(path)?;
        self.set_flags(permit, path)
    }

    pub fn has_owner_or_group(&self) -> bool {
        self.owner.is_some() || self.group.is_some()
    }

    fn changes_owner(&self, current: &Metadata) -> bool {
        self.owner.is_some_and(|owner| owner != current.uid())
            || self.group.is_some_and(|group| group != current.gid())
    }

    pub fn set_owner(&self, path: &Path) -> Result<()> {
        if self.changes_owner(&path.metadata()?) {
            std::os::unix::fs::lchown(path, self.owner, self.group)
                .context("cannot set the owner and group")?;
        }
        Ok(())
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
            flags::set(permit, path, wanted & flags::current(path)?)?;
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
    if path.metadata()?.mode() & mode::ALL == wanted {
        return Ok(());
    }
    std::fs::set_permissions(path, Permissions::from_mode(wanted))
        .context("cannot set the permissions")
}

/// A new directory gets the set-group-ID bit of the one above it.
fn inherited_bits(path: &Path) -> u32 {
    for above in path.ancestors().skip(1) {
        if let Ok(metadata) = above.metadata() {
            return metadata.mode() & mode::SET_GROUP_ID;
        }
    }
    0
}

/// The permissions that the system gives something new.
pub fn creation_mode(is_directory: bool) -> u32 {
    let widest = if is_directory { 0o777 } else { 0o666 };
    widest & !umask::current()
}
