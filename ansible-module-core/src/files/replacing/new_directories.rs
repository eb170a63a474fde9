//! Directories that a change creates, and takes back if it fails.

use std::fs::{self, DirBuilder};
use std::os::unix::fs::DirBuilderExt;
use std::path::PathBuf;

use crate::files::disk::pinned::pin;
use crate::files::metadata::attributes::Attributes;
use crate::files::metadata::denial;
use crate::task::Permit;
use crate::{ErrorContext, Result};

/// On drop, those that are still empty are removed.
pub struct NewDirectories {
    created: Vec<PathBuf>,
}

impl NewDirectories {
    /// Creates `directories`, outermost first.
    pub fn create(
        permit: &Permit,
        directories: &[PathBuf],
        attributes: &Attributes,
    ) -> Result<Self> {
        // A directory stays private until it has the permissions that were asked for.
        let first_mode = match attributes.mode {
            Some(_) => 0o700,
            None => 0o777,
        };

        let mut new = Self {
            created: Vec::new(),
        };
        for directory in directories {
            // `recursive` accepts a directory that another process has just made.
            DirBuilder::new()
                .mode(first_mode)
                .recursive(true)
                .create(pin(directory)?)
                .map_err(|error| denial::of_name(error, directory))
                .with_context(|| format!("cannot create {}", directory.display()))?;
            new.created.push(directory.clone());
            attributes.set_owner_and_access(directory)?;
        }

        // Creating a directory sets the time of the one above, and a flag could forbid it.
        for directory in directories {
            attributes.times.set(directory)?;
            attributes.set_flags(permit, directory)?;
        }
        Ok(new)
    }

    pub fn keep(mut self) {
        self.created.clear();
    }
}

impl Drop for NewDirectories {
    fn drop(&mut self) {
        for directory in self.created.iter().rev() {
            let _ = pin(directory).and_then(fs::remove_dir);
        }
    }
}
