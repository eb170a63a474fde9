//! Giving a file new content: staging, validation, the backup and the rename.

use std::fs::{self, Metadata};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use super::File;
use super::attributes::Attributes;
use super::paths::{missing_ancestors, parent};
use super::staged::Staged;
use super::validator::Validator;
use crate::sys::clock;
use crate::task::Permit;
use crate::{Error, ErrorContext, Result};

pub struct Replacement<'a> {
    pub file: &'a File,
    pub target: &'a Path,
    pub existing: Option<Metadata>,
    pub attributes: Attributes,
    pub validator: Option<Validator>,
    /// Present if writing in place is allowed.
    pub scratch: Option<PathBuf>,
}

/// How validated content gets to the target.
pub enum Plan {
    Rename(Staged),
    WriteInPlace(Staged),
}

impl Replacement<'_> {
    /// Does all that can be done without touching the target. A failure leaves nothing behind.
    pub fn stage(&self, permit: &Permit, fill: impl FnOnce(&Staged) -> Result<()>) -> Result<Plan> {
        let new_directories = if self.file.create_parents {
            missing_ancestors(parent(self.target))
        } else {
            Vec::new()
        };
        let plan = self.prepare(permit, &new_directories, fill);
        if plan.is_err() {
            for directory in new_directories.iter().rev() {
                let _ = fs::remove_dir(directory);
            }
        }
        plan
    }

    fn prepare(
        &self,
        permit: &Permit,
        new_directories: &[PathBuf],
        fill: impl FnOnce(&Staged) -> Result<()>,
    ) -> Result<Plan> {
        if let Some(innermost) = new_directories.last() {
            fs::create_dir_all(innermost)?;
        }

        let staged = match Staged::beside(permit, self.target, &self.attributes) {
            Ok(staged) => staged,
            Err(error) if is_denied(&error) => {
                let doing = format!("cannot create a file in {}", parent(self.target).display());
                return self.prepare_in_place(permit, Error::from(error).context(doing), fill);
            }
            // On a full or failing disk, writing in place would lose the old content too.
            Err(error) => return Err(error.into()),
        };
        fill(&staged)?;

        let original = if self.existing.is_some() {
            Some(self.target)
        } else {
            None
        };
        let finished = staged.finish(&self.attributes, original);
        staged.sync()?;
        if let Err(error) = finished {
            return self.prepare_in_place(permit, error, |copy| Ok(copy.fill(staged.reader()?)?));
        }

        if let Some(validator) = &self.validator {
            validator.run(permit, staged.path())?;
        }
        Ok(Plan::Rename(staged))
    }

    /// Falls back on writing in place if that is allowed, and otherwise fails with `obstacle`.
    fn prepare_in_place(
        &self,
        permit: &Permit,
        obstacle: Error,
        fill: impl FnOnce(&Staged) -> Result<()>,
    ) -> Result<Plan> {
        let (Some(scratch), Some(_)) = (&self.scratch, &self.existing) else {
            return Err(obstacle);
        };
        let candidate = Staged::beside(permit, &scratch.join("content"), &Attributes::default())?;
        fill(&candidate)?;
        if let Some(validator) = &self.validator {
            validator.run(permit, candidate.path())?;
        }
        Ok(Plan::WriteInPlace(candidate))
    }

    /// Changes the target. Returns the backup, if one was made.
    pub fn commit(&self, permit: &Permit, plan: Plan) -> Result<Option<PathBuf>> {
        let mut backup = None;
        if let Some(metadata) = &self.existing {
            if self.file.backup {
                backup = Some(
                    self.back_up(permit, metadata)
                        .context("cannot make a backup")?,
                );
            }
            self.attributes.unlock(permit, self.target)?;
        }
        match plan {
            Plan::Rename(staged) => self.rename(permit, staged)?,
            Plan::WriteInPlace(staged) => self.write_in_place(permit, &staged)?,
        }
        Ok(backup)
    }

    fn rename(&self, permit: &Permit, staged: Staged) -> Result<()> {
        match staged.rename(self.target) {
            Ok(()) => self.attributes.set_flags(permit, self.target),
            Err(error) if !is_denied(&error) => Err(error.into()),
            Err(_) if self.scratch.is_some() => self.write_in_place(permit, &staged),
            Err(error) => {
                Err(error).context("cannot replace it atomically, and unsafe_writes is off")
            }
        }
    }

    fn write_in_place(&self, permit: &Permit, staged: &Staged) -> Result<()> {
        let mut file = fs::File::options().write(true).open(self.target)?;
        self.attributes.apply(permit, self.target)?;
        let length = io::copy(&mut staged.reader()?, &mut file)?;
        file.set_len(length)?;
        file.sync_all()?;
        Ok(())
    }

    fn back_up(&self, permit: &Permit, metadata: &Metadata) -> Result<PathBuf> {
        let mut name = self.file.path.clone().into_os_string();
        name.push(format!(".{}.{}~", std::process::id(), clock::timestamp()));
        // The same process may back a file up twice in one second.
        while Path::new(&name).exists() {
            name.push("~");
        }
        let backup = PathBuf::from(name);

        let attributes = Attributes::of(metadata);
        let copy = Staged::beside(permit, &backup, &attributes)?;
        copy.fill(fs::File::open(self.target)?)?;
        copy.finish(&attributes, Some(self.target))?;
        copy.sync()?;
        copy.rename(&backup)?;
        Ok(backup)
    }
}

/// Whether the system forbids the operation, as opposed to failing at it.
fn is_denied(error: &io::Error) -> bool {
    matches!(
        error.kind(),
        ErrorKind::PermissionDenied
            | ErrorKind::ReadOnlyFilesystem
            | ErrorKind::ResourceBusy
            | ErrorKind::CrossesDevices
            | ErrorKind::Unsupported
    )
}
