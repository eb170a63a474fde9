//! Giving a file new content: staging, validation, the backup and the rename.

use std::ffi::OsStr;
use std::fs;
use std::io;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::backup::Backup;
use super::new_directories::NewDirectories;
use super::staged::Staged;
use super::validator::Validator;
use crate::files::disk::pinned::pin;
use crate::files::formats::paths::{parent, temporary_beside};
use crate::files::metadata::attributes::Attributes;
use crate::files::metadata::denial::{self, is_denied};
use crate::files::metadata::flags;
use crate::files::reporting::outcome::Fingerprint;
use crate::task::Permit;
use crate::{Error, ErrorContext, Result};

pub struct Replacement<'a> {
    pub target: &'a Path,
    /// Whether a regular file is there now.
    pub has_original: bool,
    pub attributes: Attributes,
    pub missing_directories: Vec<PathBuf>,
    pub validator: Option<&'a Validator>,
    /// That of the task's path. A validator may go by it.
    pub extension: Option<&'a OsStr>,
    pub backup: Option<Backup>,
    /// Present if there is an original, and writing it in place is allowed.
    pub scratch: Option<PathBuf>,
}

/// Validated content, ready for the target. Dropping it leaves nothing behind.
pub struct Prepared {
    pub staged: Staged,
    route: Route,
    // Dropped after the staged file, which is in them.
    _directories: NewDirectories,
}

enum Route {
    Rename,
    WriteInPlace,
}

impl Replacement<'_> {
    /// Does all that can be done without touching the target. `fill` writes the content.
    pub fn prepare(
        &self,
        permit: &Permit,
        fill: impl FnOnce(&Staged) -> Result<()>,
    ) -> Result<Prepared> {
        let directories =
            NewDirectories::create(permit, &self.missing_directories, &Attributes::default())?;
        let (staged, route) = self.stage(permit, fill)?;
        if let Some(validator) = self.validator {
            validator.run(permit, staged.path())?;
        }
        self.attributes.times.set(staged.path())?;
        Ok(Prepared {
            staged,
            route,
            _directories: directories,
        })
    }

    fn stage(
        &self,
        permit: &Permit,
        fill: impl FnOnce(&Staged) -> Result<()>,
    ) -> Result<(Staged, Route)> {
        let path = self.temporary_beside(self.target);
        let staged = match Staged::create(permit, path.clone(), &self.attributes) {
            Ok(staged) => staged,
            Err(error) if is_denied(&error) => {
                let doing = format!("cannot create a file in {}", parent(self.target).display());
                let obstacle = denial::of_name(error, &path).context(doing);
                return self.stage_in_scratch(permit, obstacle, fill);
            }
            // On a full or failing disk, writing in place would lose the old content too.
            Err(error) => return Err(error.into()),
        };
        let flagged = self.set_flags(permit, &staged);
        fill(&staged)?;

        let original = self.has_original.then_some(self.target);
        let finished = flagged.and_then(|()| staged.finish(&self.attributes, original));
        staged.sync()?;
        match finished {
            Ok(()) => Ok((staged, Route::Rename)),
            Err(error) => {
                let obstacle = error.context("cannot give the new file its attributes");
                self.stage_in_scratch(permit, obstacle, |copy| Ok(copy.fill(staged.reader()?)?))
            }
        }
    }

    /// Gives the staged file the flags that the task asks for, or else the original's.
    fn set_flags(&self, permit: &Permit, staged: &Staged) -> Result<()> {
        match self.attributes.flags {
            Some(wanted) => staged.set_flags(permit, wanted),
            None if self.has_original => staged.set_flags(permit, flags::on_disk(self.target)?),
            None => Ok(()),
        }
    }

    /// Falls back on writing in place if that is allowed, and otherwise fails with `obstacle`.
    fn stage_in_scratch(
        &self,
        permit: &Permit,
        obstacle: Error,
        fill: impl FnOnce(&Staged) -> Result<()>,
    ) -> Result<(Staged, Route)> {
        let Some(scratch) = &self.scratch else {
            return Err(obstacle);
        };
        let path = self.temporary_beside(&scratch.join("content"));
        let staged = Staged::create(permit, path, &Attributes::default())?;
        fill(&staged)?;
        Ok((staged, Route::WriteInPlace))
    }

    fn temporary_beside(&self, path: &Path) -> PathBuf {
        match self.validator {
            Some(_) => temporary_beside(path, self.extension),
            None => temporary_beside(path, None),
        }
    }

    /// Makes the backup and changes the target.
    pub fn commit(&self, permit: &Permit, prepared: &Prepared) -> Result<()> {
        let Some(backup) = &self.backup else {
            return self.install(permit, prepared);
        };
        backup.make(permit).context("cannot make a backup")?;

        let before = Fingerprint::of(self.target);
        let installed = self.install(permit, prepared);
        if installed.is_err() && Fingerprint::of(self.target) == before {
            let _ = pin(&backup.path).and_then(fs::remove_file);
        }
        installed
    }

    fn install(&self, permit: &Permit, prepared: &Prepared) -> Result<()> {
        if self.has_original {
            self.attributes.unlock(permit, self.target)?;
        }
        match prepared.route {
            Route::Rename => self.rename(&prepared.staged)?,
            Route::WriteInPlace => self.write_in_place(&prepared.staged)?,
        }
        self.attributes.set_flags(permit, self.target)
    }

    fn rename(&self, staged: &Staged) -> Result<()> {
        let Err(error) = staged.rename(self.target) else {
            return Ok(());
        };
        if is_denied(&error) && self.scratch.is_some() {
            return self.write_in_place(staged);
        }

        // The option is named only where it would help.
        let could_write_in_place = is_denied(&error) && self.has_original && self.is_writable();
        let doing = if could_write_in_place {
            "cannot replace it atomically, and unsafe_writes is off"
        } else {
            "cannot replace it"
        };
        Err(denial::of_name(error, self.target).context(doing))
    }

    fn is_writable(&self) -> bool {
        self.open_for_writing().is_ok()
    }

    fn open_for_writing(&self) -> io::Result<fs::File> {
        fs::File::options()
            .write(true)
            .custom_flags(libc::O_NOFOLLOW)
            .open(pin(self.target)?)
    }

    fn write_in_place(&self, staged: &Staged) -> Result<()> {
        let mut file = self
            .open_for_writing()
            .map_err(|error| denial::of_entry(error, self.target))
            .context("cannot write it in place")?;
        self.attributes.set_owner_and_access(self.target)?;

        let length = io::copy(&mut staged.reader()?, &mut file)?;
        file.set_len(length)?;
        file.sync_all()?;
        self.attributes.times.set(self.target)
    }
}
