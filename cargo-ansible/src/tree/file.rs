//! One generated file, and writing it in one step.

use std::fs::{self, Permissions};
use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use ansible_module_core::{ErrorContext, Result};

use super::checksum::with_unix_line_ends;
use super::{owner, temporary};

pub struct File {
    pub content: Vec<u8>,
    pub executable: bool,
}

impl File {
    pub fn plain(content: impl Into<Vec<u8>>) -> Self {
        Self {
            content: content.into(),
            executable: false,
        }
    }

    pub fn executable(content: impl Into<Vec<u8>>) -> Self {
        Self {
            content: content.into(),
            executable: true,
        }
    }

    pub fn mode(&self) -> u32 {
        if self.executable { 0o755 } else { 0o644 }
    }

    /// Whether `path` is this very file already.
    pub fn is_at(&self, path: &Path) -> bool {
        let Ok(found) = path.symlink_metadata() else {
            return false;
        };
        // Git leaves the rest of the mode to the umask.
        let is_executable = found.permissions().mode() & 0o100 != 0;
        found.is_file()
            && is_executable == self.executable
            && fs::read(path).is_ok_and(|content| content == self.content)
    }

    /// The same, but for the line ends, which git may have changed in a checkout.
    pub fn is_checked_out_at(&self, path: &Path) -> bool {
        self.is_at(path)
            || fs::read(path).is_ok_and(|found| {
                found != self.content && with_unix_line_ends(&found) == self.content
            })
    }

    /// Creates or replaces `path`, and creates the folders above it.
    pub fn write(&self, path: &Path) -> Result<()> {
        self.write_with(path, Permissions::from_mode(self.mode()))
    }

    pub fn write_with(&self, path: &Path, permissions: Permissions) -> Result<()> {
        self.write_and_rename(path, permissions)
            .with_context(|| format!("cannot write {}", path.display()))
    }

    fn write_and_rename(&self, path: &Path, permissions: Permissions) -> Result<()> {
        let folder = path.parent().context("it has no folder")?;
        owner::create_folders(folder)?;
        let mut temporary = temporary::builder().tempfile_in(folder)?;
        temporary.write_all(&self.content)?;
        owner::keep(temporary.path(), path);
        temporary.as_file().set_permissions(permissions)?;
        temporary.persist(path)?;
        Ok(())
    }
}
