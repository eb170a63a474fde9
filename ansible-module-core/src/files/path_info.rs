//! What Ansible's file modules return about a path.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ansible_module_derive::ModuleOutput;

use super::paths::unless_missing;
use super::{label, mode};
use crate::sys::accounts::Database;
use crate::{ErrorContext, Result};

/// The fields that Python adds to a result that has a `path` or a `dest`.
///
/// ```
/// use ansible_module_core::{Value, files::PathInfo};
///
/// let info = Value::from_serialize(&PathInfo::of("/")?)?;
/// assert_eq!(info["state"].as_str(), Some("directory"));
/// # Ok::<(), ansible_module_core::Error>(())
/// ```
#[doc(alias = "add_path_info")]
#[derive(ModuleOutput, Clone, Debug, PartialEq, Eq)]
pub struct PathInfo {
    /// What is at the path: `file`, `directory`, `link`, or `hard` for a file with several names.
    #[output(sample = "file")]
    state: &'static str,
    /// Permissions, in octal.
    #[output(sample = "0644")]
    mode: String,
    /// Name of the owner, or the number if it has none.
    #[output(sample = "root")]
    owner: String,
    /// Name of the group, or the number if it has none.
    #[output(sample = "root")]
    group: String,
    /// Number of the owner.
    uid: u32,
    /// Number of the group.
    gid: u32,
    /// Size in bytes.
    size: u64,
    /// SELinux label.
    #[output(omit_none, returned = "when the path has one")]
    secontext: Option<String>,
}

impl PathInfo {
    /// Describes what the disk has at `path`, or gives `None` if there is nothing. A link is not followed.
    pub fn of(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let path = path.as_ref();
        Self::read(path).with_context(|| format!("cannot examine {}", path.display()))
    }

    fn read(path: &Path) -> Result<Option<Self>> {
        let Some(metadata) = unless_missing(path.symlink_metadata())? else {
            return Ok(None);
        };
        let state = if metadata.is_symlink() {
            "link"
        } else if metadata.is_dir() {
            "directory"
        } else if metadata.nlink() > 1 {
            "hard"
        } else {
            "file"
        };
        Ok(Some(Self {
            state,
            mode: format!("0{:03o}", metadata.mode() & mode::ALL),
            owner: Database::Users.name(metadata.uid()),
            group: Database::Groups.name(metadata.gid()),
            uid: metadata.uid(),
            gid: metadata.gid(),
            size: metadata.len(),
            secontext: label::on_disk(path)?,
        }))
    }
}
