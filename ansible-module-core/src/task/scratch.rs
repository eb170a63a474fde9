use std::fs::DirBuilder;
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
    pub fn create(settings: &Settings) -> Result<Self> {
        let mut remote_tmp = Value::from(settings.remote_tmp.as_ref());
        coerce(&mut remote_tmp, Kind::Path, false, &process_environment)?;
        let create_in = |parent: &Path| {
            let path = parent.join(format!("ansible-moduletmp-{}", crate::sys::random_suffix()));
            DirBuilder::new()
                .mode(0o700)
                .recursive(true)
                .create(parent)?;
            DirBuilder::new().mode(0o700).create(&path).map(|()| path)
        };
        let preferred = [settings.tmpdir.as_deref(), remote_tmp.as_str()]
            .into_iter()
            .flatten()
            .map(Path::new);
        let path = match preferred
            .filter(|parent| parent.is_absolute())
            .find_map(|parent| create_in(parent).ok())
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
