//! Owner, permissions, SELinux label and flags: what they should be, how they differ, and setting them.

use std::ffi::CStr;
use std::fs::{Metadata, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::path::Path;

use super::flags::{self, Flags};
use super::{FileOptions, Outcome, mode};
use crate::command::Command;
use crate::sys::accounts::Database;
use crate::sys::attributes as system;
use crate::{Context, Dict, ErrorContext, Permit, Result};

const LABEL: &CStr = c"security.selinux";

#[derive(Default)]
pub struct Attributes {
    pub mode: Option<u32>,
    pub owner: Option<u32>,
    pub group: Option<u32>,
    /// User, role, type and level.
    label: [Option<String>; 4],
    flags: Option<Flags>,
    /// For each attribute that differs: its name, what it is, and what it should be.
    differences: Vec<(&'static str, Option<String>, String)>,
}

impl Attributes {
    /// Those that an existing file has.
    pub fn of(metadata: &Metadata) -> Self {
        Self {
            mode: Some(metadata.mode() & 0o7777),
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
        let mut wanted = Self::of_label(options, path)?;
        if let Some(mode) = &options.mode {
            let base = current.mode.unwrap_or_else(|| {
                creation_mode(is_directory)
                    | if is_directory {
                        inherited_bits(path)
                    } else {
                        0
                    }
            });
            let bits = mode::resolve(ctx, mode, base, is_directory, system::umask())?;
            wanted.mode = Some(bits);
            wanted.compare("mode", current.mode, bits, |bits| format!("{bits:04o}"));
        }
        wanted.owner = wanted.account(
            ctx,
            "owner",
            Database::Users,
            options.owner.as_deref(),
            current.owner,
        )?;
        wanted.group = wanted.account(
            ctx,
            "group",
            Database::Groups,
            options.group.as_deref(),
            current.group,
        )?;
        if let Some((current, label)) = existing
            .map(|_| wanted.relabelling(path))
            .transpose()?
            .flatten()
        {
            wanted.compare("secontext", Some(current), label, |label| label);
        }
        if let Some(request) = options
            .attributes
            .as_deref()
            .filter(|request| !request.is_empty())
        {
            let current = existing.map(|_| flags::current(path)).transpose()?;
            let flags = flags::wanted(request, current.unwrap_or_default())?;
            wanted.compare("attributes", current, flags, flags::letters);
            wanted.flags = Some(flags);
        }
        Ok(wanted)
    }

    fn of_label(options: &FileOptions, path: &Path) -> Result<Self> {
        let mut label = [
            &options.seuser,
            &options.serole,
            &options.setype,
            &options.selevel,
        ]
        .map(Clone::clone);
        for (index, part) in label
            .iter_mut()
            .enumerate()
            .filter(|(_, part)| part.as_deref() == Some("_default"))
        {
            let enabled = Path::new("/sys/fs/selinux/enforce").exists();
            let policy = enabled
                .then(|| Command::new("matchpathcon").arg("-n").arg(path).query())
                .transpose()?;
            *part = policy.and_then(|policy| {
                policy
                    .stdout()
                    .trim()
                    .splitn(4, ':')
                    .nth(index)
                    .map(Into::into)
            });
        }
        Ok(Self {
            label,
            ..Self::default()
        })
    }

    fn account(
        &mut self,
        ctx: &mut Context,
        what: &'static str,
        database: Database,
        name: Option<&str>,
        current: Option<u32>,
    ) -> Result<Option<u32>> {
        let Some(name) = name else { return Ok(None) };
        let Some(id) = database.id(name) else {
            let problem = format!(
                "failed to look up {} {name}",
                if what == "owner" { "user" } else { what }
            );
            if !ctx.check_mode() {
                return Err(problem.into());
            }
            // An earlier task of the same dry run may have been about to create it.
            ctx.warn(format!(
                "{problem}; it must exist by this point in a real run"
            ));
            self.differences
                .push((what, current.map(|id| database.name(id)), name.into()));
            return Ok(None);
        };
        self.compare(what, current, id, |id| database.name(id));
        Ok(Some(id))
    }

    fn compare<T: PartialEq>(
        &mut self,
        name: &'static str,
        current: Option<T>,
        wanted: T,
        show: impl Fn(T) -> String,
    ) {
        if current.as_ref() != Some(&wanted) {
            self.differences
                .push((name, current.map(&show), show(wanted)));
        }
    }

    /// The current and the wanted label, if they differ. Without SELinux a file has none, and none is wanted.
    fn relabelling(&self, path: &Path) -> Result<Option<(String, String)>> {
        if self.label.iter().all(Option::is_none) {
            return Ok(None);
        }
        let Some(current) = system::get(path, LABEL)? else {
            return Ok(None);
        };
        let current = String::from_utf8_lossy(&current)
            .trim_end_matches('\0')
            .to_owned();
        let parts = current
            .splitn(4, ':')
            .zip(&self.label)
            .map(|(current, wanted)| wanted.as_deref().unwrap_or(current));
        let wanted = Vec::from_iter(parts).join(":");
        Ok((wanted != current).then_some((current, wanted)))
    }

    pub fn diff(&self, path: &Path) -> Option<Dict> {
        let before = Dict::from_iter(
            self.differences
                .iter()
                .filter_map(|(name, current, _)| Some((*name, current.as_ref()?))),
        );
        let after = Dict::from_iter(
            self.differences
                .iter()
                .map(|(name, _, wanted)| (*name, wanted)),
        );
        (!after.is_empty()).then(|| super::diff(path, "file attributes", before, after))
    }

    /// Sets those that differ on `target`, which the task calls `path`.
    pub fn converge(&self, ctx: &mut Context, path: &Path, target: &Path) -> Result<Outcome> {
        let Some(diff) = self.diff(path) else {
            return Ok(Outcome::default());
        };
        super::change(ctx, [diff], |permit| self.apply(permit, target))
    }

    /// Takes the owner and the permissions from `other` where these ask for none.
    pub fn or(self, mut other: Self) -> Self {
        // As `chown` does: a program must not start running as its new owner unasked.
        if self.changes_owner(&other) {
            other.mode = other.mode.map(|mode| mode & !0o6000);
        }
        Self {
            mode: self.mode.or(other.mode),
            owner: self.owner.or(other.owner),
            group: self.group.or(other.group),
            ..self
        }
    }

    /// Sets everything on something that is in use, so that it is never more readable than before or after.
    pub fn apply(&self, permit: &Permit, path: &Path) -> Result<()> {
        self.unlock(permit, path)?;
        let current = Self::of(&path.metadata()?);
        if self.changes_owner(&current) {
            set_mode(
                path,
                current
                    .mode
                    .zip(self.mode)
                    .map(|(current, wanted)| current & wanted),
            )?;
        }
        self.set_owner(path)?;
        self.set_access(path)?;
        self.set_flags(permit, path)
    }

    fn changes_owner(&self, current: &Self) -> bool {
        self.owner.or(current.owner) != current.owner
            || self.group.or(current.group) != current.group
    }

    pub fn set_owner(&self, path: &Path) -> Result<()> {
        if self.changes_owner(&Self::of(&path.metadata()?)) {
            std::os::unix::fs::lchown(path, self.owner, self.group)
                .context("cannot set the owner and group")?;
        }
        Ok(())
    }

    /// Comes after the owner, since changing that clears the set-user-ID bit.
    pub fn set_access(&self, path: &Path) -> Result<()> {
        if let Some((_, label)) = self.relabelling(path)? {
            system::set(path, LABEL, format!("{label}\0").as_bytes())
                .context("cannot set the SELinux label")?;
        }
        set_mode(path, self.mode)
    }

    /// Removes unwanted flags ahead of other changes, which the immutable flag would block.
    pub fn unlock(&self, permit: &Permit, path: &Path) -> Result<()> {
        self.flags.map_or(Ok(()), |wanted| {
            flags::set(permit, path, wanted & flags::current(path)?)
        })
    }

    pub fn set_flags(&self, permit: &Permit, path: &Path) -> Result<()> {
        self.flags
            .map_or(Ok(()), |wanted| flags::set(permit, path, wanted))
    }
}

fn set_mode(path: &Path, mode: Option<u32>) -> Result<()> {
    let current = path.metadata()?.mode() & 0o7777;
    let Some(mode) = mode.filter(|mode| *mode != current) else {
        return Ok(());
    };
    std::fs::set_permissions(path, Permissions::from_mode(mode))
        .context("cannot set the permissions")
}

/// A new directory gets the set-group-ID bit of the one above it.
fn inherited_bits(path: &Path) -> u32 {
    path.ancestors()
        .skip(1)
        .find_map(|above| above.metadata().ok())
        .map_or(0, |above| above.mode() & 0o2000)
}

pub fn creation_mode(is_directory: bool) -> u32 {
    (if is_directory { 0o777 } else { 0o666 }) & !system::umask()
}
