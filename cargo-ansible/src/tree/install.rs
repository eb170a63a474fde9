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
use super::record::{Record, other_record_of};
use super::{Tree, temporary};

/// `owner` tells this output from others in the same folder. `whole` is a folder that changes in
/// one step. Returns whether any file had to change.
pub fn install(out: &Path, owner: &str, tree: &Tree, whole: Option<&str>) -> Result<bool> {
    if tree.files.is_empty() && !Record::path(out, owner).exists() {
        return Ok(false);
    }
    fs::create_dir_all(out)?;
    let lock = fs::File::open(out)?;
    // Not every file system has locks, and only parallel builds need one.
    let _ = rustix::fs::flock(&lock, FlockOperation::LockExclusive);

    let record_path = Record::path(out, owner);
    let new = Record::of(tree);
    let mut old_and_new = Record::read(&record_path)?;
    old_and_new.add(&new);
    let mut changes = plan(out, tree, &old_and_new);
    check_nothing_in_the_way(out, &changes, &old_and_new, &record_path)?;
    sweep(out, &old_and_new)?;

    let has_changes = !changes.is_empty();
    if has_changes {
        old_and_new.write(&record_path)?;
        if let Some(folder) = whole {
            changes
                .take_below(folder)
                .apply_at_once(&out.join(folder))?;
        }
        changes.apply(out)?;
    }
    if tree.files.is_empty() {
        fs::remove_file(&record_path)?;
    } else {
        new.write(&record_path)?;
    }
    Ok(has_changes)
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
        if !file.is_at(&out.join(path)) {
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
