//! Writing and removing a set of files, one by one or as a whole folder at once.

use std::fs;
use std::path::Path;

use ansible_module_core::{ErrorContext, Result};
use rustix::fs::{CWD, RenameFlags};
use walkdir::WalkDir;

use super::{File, owner, temporary};

#[derive(Default)]
pub struct Changes<'a> {
    /// The files to write, in this order.
    pub files: Vec<(&'a str, &'a File)>,
    /// The files to remove afterwards.
    pub stale: Vec<&'a str>,
}

impl Changes<'_> {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty() && self.stale.is_empty()
    }

    /// Takes out the changes inside a folder, with paths relative to that folder.
    pub fn take_below(&mut self, folder: &str) -> Self {
        let prefix = format!("{folder}/");
        let all = std::mem::take(self);
        let mut below = Self::default();
        for (path, file) in all.files {
            match path.strip_prefix(&prefix) {
                Some(relative) => below.files.push((relative, file)),
                None => self.files.push((path, file)),
            }
        }
        for path in all.stale {
            match path.strip_prefix(&prefix) {
                Some(relative) => below.stale.push(relative),
                None => self.stale.push(path),
            }
        }
        below
    }

    pub fn apply(&self, root: &Path) -> Result<()> {
        self.write_files(root)?;
        self.remove_stale(root)
    }

    pub fn write_files(&self, root: &Path) -> Result<()> {
        for (path, file) in &self.files {
            file.write(&root.join(path))?;
        }
        Ok(())
    }

    pub fn remove_stale(&self, root: &Path) -> Result<()> {
        for path in &self.stale {
            fs::remove_file(root.join(path))?;
            remove_empty_parents(root, Path::new(path));
        }
        Ok(())
    }

    /// Changes a linked copy of the folder and exchanges the two, or goes file by file where the system cannot.
    pub fn apply_at_once(&self, folder: &Path) -> Result<()> {
        let folder = &folder.canonicalize().unwrap_or(folder.into());
        let parent = folder.parent().context("the folder has no parent")?;
        owner::create_folders(parent)?;
        temporary::sweep(parent)?;
        let staging = temporary::builder().tempdir_in(parent)?;
        owner::keep(staging.path(), parent);
        let copy = staging.path().join("new");
        if !folder.exists() {
            self.apply(&copy)?;
            return Ok(fs::rename(copy, folder)?);
        }
        // A shell whose directory is inside would be left in a deleted one.
        let in_use = std::env::current_dir().is_ok_and(|current| current.starts_with(folder));
        if !in_use && link_all(folder, &copy).is_ok() {
            self.apply(&copy)?;
            if rustix::fs::renameat_with(CWD, &copy, CWD, folder, RenameFlags::EXCHANGE).is_ok() {
                return Ok(());
            }
        }
        self.apply(folder)
    }
}

fn remove_empty_parents(root: &Path, path: &Path) {
    for parent in path.ancestors().skip(1) {
        let is_root = parent.as_os_str().is_empty();
        if is_root || fs::remove_dir(root.join(parent)).is_err() {
            break;
        }
    }
}

fn link_all(source: &Path, copy: &Path) -> Result<()> {
    for entry in WalkDir::new(source) {
        let entry = entry?;
        let linked = copy.join(entry.path().strip_prefix(source)?);
        if entry.file_type().is_dir() {
            fs::create_dir(&linked)?;
            owner::keep(&linked, entry.path());
            fs::set_permissions(&linked, entry.metadata()?.permissions())?;
        } else {
            fs::hard_link(entry.path(), linked)?;
        }
    }
    Ok(())
}
