//! New content in a temporary file, until it is complete enough to take a name.

use std::ffi::CStr;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::attributes::{Attributes, creation_mode};
use crate::sys::attributes as extended;
use crate::{ErrorContext, Permit, Result};

const ACL: &CStr = c"system.posix_acl_access";
/// These vouch for the old content.
const NOT_INHERITED: [&CStr; 2] = [c"security.ima", c"security.evm"];

/// Removed on drop unless it has been renamed.
pub struct Staged {
    path: PathBuf,
    file: fs::File,
}

impl Staged {
    /// Unless the file is to be left just as the system creates it, nobody can read it for now.
    pub fn beside(_permit: &Permit, target: &Path, attributes: &Attributes) -> io::Result<Self> {
        let as_created = attributes
            .mode
            .or(attributes.owner)
            .or(attributes.group)
            .is_none();
        let path = super::temporary_beside(target);
        let file = fs::File::options()
            .write(true)
            .create_new(true)
            .mode(if as_created { 0o666 } else { 0o200 })
            .open(&path)?;
        Ok(Self { path, file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn fill(&mut self, mut content: impl Read) -> io::Result<()> {
        io::copy(&mut content, &mut self.file).map(drop)
    }

    /// Sets the attributes, with the extended ones of the `original`.
    pub fn finish(&self, attributes: &Attributes, original: Option<&Path>) -> Result<()> {
        attributes.set_owner(&self.path)?;
        original
            .map_or(Ok(()), |original| self.inherit(original))
            .context("cannot keep the extended attributes")?;
        if attributes.mode.is_none() && attributes.owner.or(attributes.group).is_some() {
            let mut usual = Attributes::default();
            usual.mode = Some(creation_mode(false));
            usual.set_access(&self.path)?;
        }
        attributes.set_access(&self.path)
    }

    pub fn sync(&self) -> io::Result<()> {
        self.file.sync_all()
    }

    fn inherit(&self, original: &Path) -> io::Result<()> {
        // The directory's default ACL must not add to what the original allowed.
        if extended::get(&self.path, ACL)?.is_some() {
            extended::remove(&self.path, ACL)?;
        }
        for name in extended::names(original)?
            .iter()
            .filter(|name| !NOT_INHERITED.contains(&name.as_c_str()))
        {
            let Some(mut value) = extended::get(original, name)? else {
                continue;
            };
            if name.as_c_str() == ACL {
                close_acl(&mut value);
            }
            if extended::get(&self.path, name).ok().flatten().as_ref() != Some(&value) {
                extended::set(&self.path, name, &value)?;
            }
        }
        Ok(())
    }

    pub fn rename(&self, target: &Path) -> io::Result<()> {
        fs::rename(&self.path, target)?;
        // The change is made by now, and not every directory can be opened or synced.
        let _ = fs::File::open(super::parent(target)).and_then(|directory| directory.sync_all());
        Ok(())
    }
}

impl Drop for Staged {
    fn drop(&mut self) {
        let _ = fs::remove_file(&self.path);
    }
}

/// Setting an ACL also sets the permissions, to the old ones. This shuts the mask and "other" entries,
/// which the final `chmod` opens as far as is wanted.
fn close_acl(acl: &mut [u8]) {
    for entry in acl
        .get_mut(4..)
        .unwrap_or_default()
        .chunks_exact_mut(8)
        .filter(|entry| matches!(entry[0], 0x10 | 0x20))
    {
        entry[2] = 0;
    }
}
