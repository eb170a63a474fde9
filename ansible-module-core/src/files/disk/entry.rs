//! An entry as the disk has it, and as the system would create it.

use std::io;
use std::os::unix::fs::MetadataExt;
use std::path::Path;

use crate::Result;
pub use crate::dry_run::files::{Content, Entry, EntryKind, Id};
use crate::files::formats::paths::unless_missing;
use crate::files::formats::{acl, mode};
use crate::sys::{accounts, umask};
use crate::task::Context;

impl Entry {
    /// What the disk has at `path` itself.
    pub fn read(path: &Path) -> io::Result<Option<Self>> {
        let Some(metadata) = unless_missing(path.symlink_metadata())? else {
            return Ok(None);
        };
        let on_disk = std::path::absolute(path)?;
        let kind = if metadata.is_file() {
            EntryKind::File(Content::OnDisk {
                path: on_disk.clone(),
                size: metadata.len(),
            })
        } else if metadata.is_dir() {
            EntryKind::Directory
        } else if metadata.is_symlink() {
            EntryKind::Link(path.read_link()?)
        } else {
            EntryKind::Special
        };
        Ok(Some(Self {
            id: Id::OnDisk {
                device: metadata.dev(),
                inode: metadata.ino(),
            },
            kind,
            mode: metadata.mode() & mode::ALL,
            owner: metadata.uid(),
            group: metadata.gid(),
            modified: metadata.modified().ok(),
            accessed: metadata.accessed().ok(),
            label: None,
            flags: None,
            on_disk,
        }))
    }

    /// What the system would create in `directory`, before any attribute is set.
    pub fn new_in(ctx: &mut Context, directory: &Self, kind: EntryKind) -> io::Result<Self> {
        // A default ACL takes the place of the umask.
        let allowed = match acl::default_mode(&directory.on_disk)? {
            Some(allowed) => allowed,
            None => !umask::current(),
        };
        let set_group_id = directory.mode & mode::SET_GROUP_ID;
        let mode = match kind {
            EntryKind::Directory => (0o777 & allowed) | set_group_id,
            EntryKind::Link(_) => 0o777,
            EntryKind::File(_) | EntryKind::Special => 0o666 & allowed,
        };
        let group = if set_group_id == 0 {
            accounts::own_gid()
        } else {
            directory.group
        };
        Ok(Self {
            id: ctx.predicted.new_id(),
            kind,
            mode,
            owner: accounts::own_uid(),
            group,
            modified: None,
            accessed: None,
            label: None,
            flags: Some(0),
            on_disk: directory.on_disk.clone(),
        })
    }

    /// A new file with the owner, the permissions, the label and the flags of this one.
    pub fn successor(&self, ctx: &mut Context, kind: EntryKind) -> Self {
        Self {
            id: ctx.predicted.new_id(),
            kind,
            modified: None,
            accessed: None,
            ..self.clone()
        }
    }

    pub fn is_directory(&self) -> bool {
        matches!(self.kind, EntryKind::Directory)
    }

    pub fn is_link(&self) -> bool {
        matches!(self.kind, EntryKind::Link(_))
    }

    pub fn is_on_disk(&self) -> bool {
        matches!(self.id, Id::OnDisk { .. })
    }

    /// Fails unless this is a regular file. Reading a device or a pipe might never end, and a rename would replace it.
    pub fn content(&self) -> Result<&Content> {
        match &self.kind {
            EntryKind::File(content) => Ok(content),
            EntryKind::Directory => Err("it is a directory".into()),
            EntryKind::Link(_) => Err("it is a symbolic link".into()),
            EntryKind::Special => Err("it is not a regular file".into()),
        }
    }

    /// What diffs and errors call it.
    pub fn noun(&self) -> &'static str {
        match self.kind {
            EntryKind::Directory => "directory",
            EntryKind::Link(_) => "link",
            EntryKind::File(_) | EntryKind::Special => "file",
        }
    }
}
