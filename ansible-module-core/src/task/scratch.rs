//! A task's temporary directory.

use std::fs::DirBuilder;
use std::io;
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use super::settings::Settings;
use crate::declaration::Kind;
use crate::validate::{coerce::coerce, process_environment};
use crate::{ErrorContext, Result, Value};

/// A private temporary directory, removed on drop unless the user keeps remote files.
pub struct Scratch {
    path: PathBuf,
    keep: bool,
}

impl Scratch {
    /// Tries the directory that Ansible made for the task, then `remote_tmp`, then the system's.
    pub fn create(settings: &Settings) -> Result<Self> {
        let mut remote_tmp = Value::from(settings.remote_tmp.as_ref());
        coerce(&mut remote_tmp, Kind::Path, false, &process_environment)?;

        let path = match create_in_first_usable(&[settings.tmpdir.as_deref(), remote_tmp.as_str()])
        {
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

fn create_in_first_usable(parents: &[Option<&str>]) -> Option<PathBuf> {
    for parent in parents.iter().flatten() {
        let parent = Path::new(parent);
        if parent.is_absolute()
            && let Ok(path) = create_in(parent)
        {
            return Some(path);
        }
    }
    None
}

// By hand, since the mode of the parents counts too, and `tempfile` would add to every module's build.
fn create_in(parent: &Path) -> io::Result<PathBuf> {
    let path = parent.join(format!("ansible-moduletmp-{}", crate::sys::random_suffix()));
    DirBuilder::new()
        .mode(0o700)
        .recursive(true)
        .create(parent)?;
    // Not recursive, so that it fails if something is there already.
    DirBuilder::new().mode(0o700).create(&path)?;
    Ok(path)
}
