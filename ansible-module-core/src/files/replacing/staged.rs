//! New content in a temporary file, until it is complete enough to take a name.

use std::ffi::CStr;
use std::fs;
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use crate::files::disk::pinned::pin;
use crate::files::formats::acl;
use crate::files::formats::paths::parent;
use crate::files::metadata::attributes::Attributes;
use crate::files::metadata::flags::{self, Flags};
use crate::sys::xattr;
use crate::task::Permit;
use crate::{ErrorContext, Result};

/// These vouch for the old content.
const NOT_INHERITED: [&CStr; 2] = [c"security.ima", c"security.evm"];

/// Removed on drop unless it has been renamed.
pub struct Staged {
    path: PathBuf,
    file: fs::File,
}

impl Staged {
    /// Unless the file is to be left just as the system creates it, nobody can read it for now.
    pub fn create(_permit: &Permit, path: PathBuf, attributes: &Attributes) -> io::Result<Self> {
        let as_created = attributes.mode.is_none();
        let file = fs::File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .mode(if as_created { 0o666 } else { 0o200 })
            .open(pin(&path)?)?;
        Ok(Self { path, file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Comes before the content, since some flags take only on an empty file. The locks wait until it has its name.
    pub fn set_flags(&self, permit: &Permit, wanted: Flags) -> Result<()> {
        flags::set_on(permit, &self.file, wanted & !flags::LOCKS)
    }

    pub fn fill(&self, mut content: impl Read) -> io::Result<()> {
        io::copy(&mut content, &mut self.writer())?;
        Ok(())
    }

    pub fn writer(&self) -> impl Write {
        &self.file
    }

    /// The content from its start, whatever the permissions are by now.
    pub fn reader(&self) -> io::Result<impl Read> {
        let mut file = &self.file;
        file.rewind()?;
        Ok(file)
    }

    /// Sets the attributes, with the extended ones of the `original`.
    pub fn finish(&self, attributes: &Attributes, original: Option<&Path>) -> Result<()> {
        attributes.set_owner(&self.path)?;
        if let Some(original) = original {
            self.inherit(original)
                .context("cannot keep the extended attributes")?;
        }
        attributes.set_access(&self.path)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    fn inherit(&self, original: &Path) -> io::Result<()> {
        let (staged, original) = (pin(&self.path)?, pin(original)?);
        // The directory's default ACL must not add to what the original allowed.
        if xattr::get(&staged, acl::ACCESS)?.is_some() {
            xattr::remove(&staged, acl::ACCESS)?;
        }
        for name in &xattr::names(&original)? {
            if NOT_INHERITED.contains(&name.as_c_str()) {
                continue;
            }
            let Some(mut value) = xattr::get(&original, name)? else {
                continue;
            };
            if name.as_c_str() == acl::ACCESS {
                acl::close(&mut value);
            }
            let present = xattr::get(&staged, name).unwrap_or(None);
            if present.as_ref() != Some(&value) {
                xattr::set(&staged, name, &value)?;
            }
        }
        Ok(())
    }

    pub fn rename(&self, target: &Path) -> io::Result<()> {
        fs::rename(pin(&self.path)?, pin(target)?)?;
        // The change is made by now, and not every directory can be opened or synced.
        let _ = fs::File::open(parent(target)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = pin(&self.path).and_then(fs::remove_file);
    }
}
