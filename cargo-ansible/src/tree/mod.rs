//! Generated files: in memory, on disk, and as a Galaxy tarball.

mod changes;
pub mod checksum;
mod file;
mod install;
pub mod owner;
mod record;
pub mod tarball;
pub mod temporary;

use std::collections::BTreeMap;
use std::path::{Component, Path};

use ansible_module_core::{Error, Result};

pub use file::File;
pub use install::{Installation, edited_leftovers, has_record, install, stale_files};
pub use record::record_name;

#[derive(Default)]
pub struct Tree {
    /// By their relative paths.
    pub files: BTreeMap<String, File>,
    /// Whether the files are text that goes into version control.
    pub is_committed: bool,
}

impl Tree {
    pub fn add(&mut self, path: impl Into<String>, content: impl Into<Vec<u8>>) -> Result<()> {
        self.add_file(path.into(), File::plain(content))
    }

    pub fn add_file(&mut self, path: String, file: File) -> Result<()> {
        if self.files.contains_key(&path) {
            return Err(Error::msg(format!(
                "{path} is generated, and is also among your own files; rename or remove yours"
            )));
        }
        self.files.insert(path, file);
        Ok(())
    }
}

/// Whether a path is relative and has no `..`.
pub fn stays_inside(path: impl AsRef<Path>) -> bool {
    path.as_ref()
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}
