//! Writing output over earlier output, without touching anything else.
//!
//! A record in the output folder lists each generated file with the hashes that it may have. It names the
//! new files before they are written, so that an interrupted build can be repeated.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use ansible_module_core::{Error, Result};
use rustix::fs::FlockOperation;

use super::changes::Changes;
use super::owner::create_folders;
use super::record::{Record, other_record_of};
use super::{Tree, temporary};

/// `owner` tells this output from others in the same folder. `whole` is a folder that changes in
/// one step. Returns whether any file had to change.
pub fn install(out: &Path, owner: &str, tree: &Tree, whole: Option<&str>) -> Result<bool> {
    Installation::start(out, owner, tree, whole)?.finish()
}

/// Output whose new files are written, and whose old ones are still there, for whatever refers to them.
pub struct Installation<'a> {
    out: &'a Path,
    record_path: PathBuf,
    tree: &'a Tree,
    stale: Vec<String>,
    has_changes: bool,
    _lock: Option<fs::File>,
}

impl<'a> Installation<'a> {
    pub fn start(out: &'a Path, owner: &str, tree: &'a Tree, whole: Option<&str>) -> Result<Self> {
        let mut installation = Self {
            out,
            record_path: Record::path(out, owner),
            tree,
            stale: Vec::new(),
            has_changes: false,
            _lock: None,
        };
        let record_path = &installation.record_path;
        if tree.files.is_empty() && !record_path.exists() {
            temporary::sweep(out)?;
            return Ok(installation);
        }
        create_folders(out)?;
        let lock = fs::File::open(out)?;
        // Not every file system has locks, and only parallel builds need one.
        let _ = rustix::fs::flock(&lock, FlockOperation::LockExclusive);
        installation._lock = Some(lock);

        let mut old_and_new = Record::read(record_path)?;
        old_and_new.add(&Record::of(tree));
        let mut changes = plan(out, tree, &old_and_new);
        check_nothing_in_the_way(out, &changes, &old_and_new, record_path)?;
        sweep(out, &old_and_new)?;

        installation.has_changes = !changes.is_empty();
        if installation.has_changes {
            old_and_new.write(record_path)?;
            if let Some(folder) = whole {
                changes
                    .take_below(folder)
                    .apply_at_once(&out.join(folder))?;
            }
            changes.write_files(out)?;
        }
        installation.stale = changes.stale.into_iter().map(String::from).collect();
        Ok(installation)
    }

    /// Removes the old files. Returns whether any file had to change.
    pub fn finish(self) -> Result<bool> {
        let changes = Changes {
            files: Vec::new(),
            stale: self.stale.iter().map(String::as_str).collect(),
        };
        changes.remove_stale(self.out)?;
        if !self.tree.files.is_empty() {
            Record::of(self.tree).write(&self.record_path)?;
        } else if self.record_path.exists() {
            fs::remove_file(&self.record_path)?;
        }
        Ok(self.has_changes)
    }
}

/// The files that [`install`] would write or remove.
pub fn stale_files(out: &Path, owner: &str, tree: &Tree) -> Result<Vec<PathBuf>> {
    let record = Record::read(&Record::path(out, owner))?;
    let changes = plan(out, tree, &record);
    let written = changes.files.iter().map(|(path, _)| path);
    Ok(written
        .chain(&changes.stale)
        .map(|path| out.join(path))
        .collect())
}

/// The files of an earlier build that [`install`] would leave behind, as they have changed since.
pub fn edited_leftovers(out: &Path, owner: &str, tree: &Tree) -> Result<Vec<String>> {
    let record = Record::read(&Record::path(out, owner))?;
    let mut leftovers = Vec::new();
    for path in record.paths() {
        if !tree.files.contains_key(path) && out.join(path).exists() && !record.owns(out, path) {
            leftovers.push(path.to_owned());
        }
    }
    Ok(leftovers)
}

/// Whether this owner has built into `out` before.
pub fn has_record(out: &Path, owner: &str) -> bool {
    Record::path(out, owner).exists()
}

fn check_nothing_in_the_way(
    out: &Path,
    changes: &Changes<'_>,
    record: &Record,
    record_path: &Path,
) -> Result<()> {
    let mut in_the_way = Vec::new();
    for (path, _) in &changes.files {
        let exists = out.join(path).symlink_metadata().is_ok();
        if exists && !record.owns(out, path) {
            in_the_way.push(*path);
        }
    }
    let Some(first) = in_the_way.first() else {
        return Ok(());
    };
    let problem = match other_record_of(first, out, record_path) {
        Some(record) => format!(
            "these files belong to another collection's build, all of which {record} lists; \
             delete them if that one was renamed"
        ),
        None => "these files were not generated, or have been edited; move them".into(),
    };
    let paths = in_the_way.join("\n  ");
    Err(Error::msg(format!("{problem}:\n  {paths}")))
}

/// Removes what an interrupted build has left in the folders that it wrote to.
fn sweep(out: &Path, record: &Record) -> Result<()> {
    let mut folders = BTreeSet::from([out.to_owned()]);
    for path in record.paths() {
        if let Some(folder) = Path::new(path).parent() {
            folders.insert(out.join(folder));
        }
    }
    for folder in folders {
        temporary::sweep(&folder)?;
    }
    Ok(())
}

fn plan<'a>(out: &Path, tree: &'a Tree, record: &'a Record) -> Changes<'a> {
    let mut changes = Changes::default();
    for (path, file) in &tree.files {
        let is_there = if tree.is_committed {
            file.is_checked_out_at(&out.join(path))
        } else {
            file.is_at(&out.join(path))
        };
        if !is_there {
            changes.files.push((path, file));
        }
    }
    // A file comes after those that it refers to: executables, then the runtime, then plugins.
    changes
        .files
        .sort_by_key(|(path, file)| (!file.executable, !path.contains("plugin_utils/")));

    for path in record.paths() {
        if !tree.files.contains_key(path) && record.owns(out, path) {
            changes.stale.push(path);
        }
    }
    changes
}
