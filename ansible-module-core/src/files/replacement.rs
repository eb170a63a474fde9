//! Giving a file new content: staging, validation, the backup and the rename.

use std::fs::{self, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::staged::Staged;
use super::{File, missing_ancestors, parent};
use crate::command::Command;
use crate::{Error, ErrorContext, Permit, Result};

pub struct Replacement<'a> {
    pub file: &'a File,
    pub target: &'a Path,
    pub content: &'a [u8],
    pub existing: Option<Metadata>,
    pub attributes: Attributes,
    pub validator: Option<Vec<String>>,
    /// Present if writing in place is allowed.
    pub scratch: Option<PathBuf>,
}

impl Replacement<'_> {
    /// Gives no staged file if the content must be written in place.
    pub fn stage(&self, permit: &Permit) -> Result<Option<Staged>> {
        let created = if self.file.create_parents {
            missing_ancestors(parent(self.target))
        } else {
            Vec::new()
        };
        let staged = created
            .last()
            .map_or(Ok(()), fs::create_dir_all)
            .map_err(Error::from)
            .and_then(|()| self.prepare(permit));
        staged.inspect_err(|_| {
            created
                .iter()
                .rev()
                .for_each(|directory| drop(fs::remove_dir(directory)))
        })
    }

    fn prepare(&self, permit: &Permit) -> Result<Option<Staged>> {
        // Only a refusal is a reason to write in place. On a full or failing disk that would lose the old content too.
        let prepared = match Staged::beside(permit, self.target, &self.attributes) {
            Err(error) if is_refusal(&error) => Err(Error::from(error).context(format!(
                "cannot create a file in {}",
                parent(self.target).display()
            ))),
            Err(error) => return Err(error.into()),
            Ok(mut staged) => {
                staged.fill(self.content)?;
                let finished = staged.finish(
                    &self.attributes,
                    self.existing.as_ref().map(|_| self.target),
                );
                staged.sync()?;
                finished.map(|()| staged)
            }
        };
        match (prepared, &self.scratch) {
            (Ok(staged), _) => self.validate(permit, staged.path()).map(|()| Some(staged)),
            (Err(_), Some(scratch)) if self.existing.is_some() => {
                fs::write(scratch.join("content"), self.content)?;
                self.validate(permit, &scratch.join("content"))
                    .map(|()| None)
            }
            (Err(error), _) => Err(error),
        }
    }

    fn validate(&self, permit: &Permit, candidate: &Path) -> Result<()> {
        let Some([program, args @ ..]) = self.validator.as_deref() else {
            return Ok(());
        };
        let fill = |word: &String| {
            Vec::<std::ffi::OsString>::from_iter(
                word.split("%s").map(|text| text.replace("%%", "%").into()),
            )
            .join(candidate.as_os_str())
        };
        Command::new(fill(program))
            .args(args.iter().map(fill))
            .run(permit)
            .map(drop)
            .context("failed to validate")
    }

    pub fn commit(&self, permit: &Permit, staged: Option<Staged>) -> Result<Option<PathBuf>> {
        let existing = self.existing.as_ref();
        let backup = existing
            .filter(|_| self.file.backup)
            .map(|metadata| self.back_up(permit, metadata));
        let backup = backup.transpose().context("cannot make a backup")?;
        if existing.is_some() {
            self.attributes.unlock(permit, self.target)?;
        }
        match staged.map(|staged| staged.rename(self.target)) {
            Some(Ok(())) => self.attributes.set_flags(permit, self.target)?,
            Some(Err(error)) if !is_refusal(&error) => return Err(error.into()),
            Some(Err(error)) if self.scratch.is_none() => {
                return Err(Error::from(error)
                    .context("cannot replace it atomically, and unsafe_writes is off"));
            }
            _ => {
                let mut file = fs::File::options().write(true).open(self.target)?;
                self.attributes.apply(permit, self.target)?;
                file.write_all(self.content)?;
                file.set_len(self.content.len() as u64)?;
                file.sync_all()?;
            }
        }
        Ok(backup)
    }

    fn back_up(&self, permit: &Permit, metadata: &Metadata) -> Result<PathBuf> {
        let stamp = format!(
            ".{}.{}",
            std::process::id(),
            crate::sys::attributes::timestamp()
        );
        let mut name = self.file.path.clone().into_os_string();
        name.push(stamp + "~");
        // The same process may back a file up twice in one second.
        while Path::new(&name).exists() {
            name.push("~");
        }
        let attributes = Attributes::of(metadata);
        let mut copy = Staged::beside(permit, name.as_ref(), &attributes)?;
        copy.fill(fs::File::open(self.target)?)?;
        copy.finish(&attributes, Some(self.target))?;
        copy.sync()?;
        copy.rename(name.as_ref())?;
        Ok(name.into())
    }
}

fn is_refusal(error: &std::io::Error) -> bool {
    use std::io::ErrorKind::{
        CrossesDevices, PermissionDenied, ReadOnlyFilesystem, ResourceBusy, Unsupported,
    };
    matches!(
        error.kind(),
        PermissionDenied | ReadOnlyFilesystem | ResourceBusy | CrossesDevices | Unsupported
    )
}
