//! A task's temporary directory.

use std::fs::{DirBuilder, Permissions};
use std::io;
use std::os::unix::fs::{DirBuilderExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::declaration::Kind;
use crate::validate::{coerce::coerce, process_environment};
use crate::{ErrorContext, Result, Value};

const PRIVATE: u32 = 0o700;

/// A private temporary directory, removed on drop unless the user keeps remote files.
pub struct Scratch {
    path: PathBuf,
    keep: bool,
}

impl Scratch {
    /// Tries the directory that Ansible made for the task, then `remote_tmp`, then the system's.
    pub fn create(settings: &Settings) -> Result<Self> {
        Self::create_in_first_usable(preferred_parents(settings)?, settings)
    }

    /// The same, but leaves nothing behind: a missing `remote_tmp` is passed over, and not created.
    pub fn create_without_parents(settings: &Settings) -> Result<Self> {
        let mut parents = preferred_parents(settings)?;
        parents.retain(|parent| parent.is_dir());
        Self::create_in_first_usable(parents, settings)
    }

    fn create_in_first_usable(parents: Vec<PathBuf>, settings: &Settings) -> Result<Self> {
        let path = match parents.iter().find_map(|parent| create_in(parent).ok()) {
            Some(path) => path,
            None => {
                create_in(&std::env::temp_dir()).context("cannot create a scratch directory")?
            }
        };
        Ok(Self {
            path,
            keep: settings.keep_remote_files,
        })
    }

    /// The same directory, for a holder that is not to remove it.
    pub fn borrowed(&self) -> Self {
        Self {
            path: self.path.clone(),
            keep: true,
        }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        if !self.keep {
            let _ = std::fs::remove_dir_all(&self.path);
        }
    }
}

fn preferred_parents(settings: &Settings) -> Result<Vec<PathBuf>> {
    let mut remote_tmp = Value::from(settings.remote_tmp.as_ref());
    coerce(&mut remote_tmp, Kind::Path, false, &process_environment)?;

    let named = [settings.tmpdir.as_deref(), remote_tmp.as_str()];
    let parents = named.into_iter().flatten().map(PathBuf::from);
    Ok(parents.filter(|parent| parent.is_absolute()).collect())
}

fn create_in(parent: &Path) -> io::Result<PathBuf> {
    DirBuilder::new()
        .mode(PRIVATE)
        .recursive(true)
        .create(parent)?;
    let folder = tempfile::Builder::new()
        .prefix("ansible-moduletmp-")
        .permissions(Permissions::from_mode(PRIVATE))
        .tempdir_in(parent)?;
    Ok(folder.keep())
}
