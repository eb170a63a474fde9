//! What Ansible's file modules return about a path.

use std::os::unix::fs::MetadataExt;
use std::path::Path;

use ansible_module_derive::ModuleOutput;

use super::disk::earlier::{self, Earlier};
use super::disk::entry::{Entry, EntryKind};
use super::formats::mode;
use super::formats::paths::unless_missing;
use super::metadata::label;
use crate::dry_run::files::PredictedFiles;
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
    /// Number of the owner. It is null if only a real run would know it.
    uid: Option<u32>,
    /// Number of the group. It is null if only a real run would know it.
    gid: Option<u32>,
    /// Size in bytes. It is null if only a real run would know it.
    size: Option<u64>,
    /// SELinux label.
    #[output(omit_none, returned = "when the path has one")]
    secontext: Option<String>,
}

impl PathInfo {
    /// Describes what the disk has at `path`, or gives `None` if there is nothing. A link is not followed.
    ///
    /// A dry run sees what earlier tasks would have left.
    pub fn of(path: impl AsRef<Path>) -> Result<Option<Self>> {
        let path = path.as_ref();
        Self::read(path).with_context(|| format!("cannot examine {}", path.display()))
    }

    fn read(path: &Path) -> Result<Option<Self>> {
        match earlier::at(path, false)? {
            Earlier::AsOnDisk => Self::on_disk(path),
            Earlier::Missing => Ok(None),
            Earlier::Left(entry) => Self::predicted(&entry),
        }
    }

    fn predicted(entry: &Entry) -> Result<Option<Self>> {
        let mut real = None;
        if entry.is_on_disk() {
            real = Self::on_disk(&entry.on_disk)?;
        }
        let size = match &entry.kind {
            EntryKind::File(content) => content.size(),
            EntryKind::Link(target) => Some(target.as_os_str().len() as u64),
            EntryKind::Directory | EntryKind::Special => real.as_ref().and_then(|real| real.size),
        };
        let predicted = PredictedFiles::of_earlier_tasks().unwrap_or_default();
        let account = |database: Database, id: u32| match predicted.stand_in_name(id) {
            Some(name) => (name.clone(), None),
            None => (database.name(id), Some(id)),
        };
        let (owner, uid) = account(Database::Users, entry.owner);
        let (group, gid) = account(Database::Groups, entry.group);
        Ok(Some(Self {
            state: real.as_ref().map_or(entry.noun(), |real| real.state),
            mode: format!("0{:03o}", entry.mode),
            owner,
            group,
            uid,
            gid,
            size,
            secontext: entry.label.clone().or(real.and_then(|real| real.secontext)),
        }))
    }

    fn on_disk(path: &Path) -> Result<Option<Self>> {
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
            uid: Some(metadata.uid()),
            gid: Some(metadata.gid()),
            size: Some(metadata.len()),
            secontext: label::on_disk(path)?,
        }))
    }
}
