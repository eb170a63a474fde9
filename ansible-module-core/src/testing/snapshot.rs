//! Watched state, as named descriptions that can be compared and shown.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

/// A description of each watched thing, by its name.
pub type Snapshot = BTreeMap<String, String>;
/// Describes some state as it is now.
pub type Watcher<'a> = Box<dyn Fn() -> Snapshot + 'a>;

/// If `path` is a link, this covers both it and what it leads to. Links further down are not followed.
pub fn of_directory(path: &Path) -> Snapshot {
    let mut snapshot = of_entry(path);
    if path.is_symlink()
        && let Ok(target) = path.canonicalize()
    {
        snapshot.extend(of_entry(&target));
    }
    snapshot
}

/// A file that is written again with the same content counts as altered.
fn of_entry(path: &Path) -> Snapshot {
    let mut snapshot = Snapshot::new();
    let Ok(metadata) = path.symlink_metadata() else {
        return snapshot;
    };
    let mut description = format!(
        "mode {:o}, owner {}:{}",
        metadata.mode() & 0o7777,
        metadata.uid(),
        metadata.gid()
    );
    if metadata.is_dir() {
        if let Ok(entries) = path.read_dir() {
            for entry in entries.flatten() {
                snapshot.extend(of_entry(&entry.path()));
            }
        }
    } else if let Ok(target) = path.read_link() {
        description += &format!(", link to {}", target.display());
    } else if metadata.is_file() {
        let mut hasher = DefaultHasher::new();
        std::fs::read(path).ok().hash(&mut hasher);
        description += &format!(
            ", {} bytes with hash {:016x}",
            metadata.len(),
            hasher.finish()
        );
        description += &format!(
            ", inode {}, written at {}.{:09}",
            metadata.ino(),
            metadata.mtime(),
            metadata.mtime_nsec()
        );
    }
    snapshot.insert(path.display().to_string(), description);
    snapshot
}

/// One line for each thing that differs.
pub fn differences(before: &Snapshot, after: &Snapshot) -> String {
    let names: BTreeSet<&String> = before.keys().chain(after.keys()).collect();
    let mut lines = String::new();
    for name in names {
        match (before.get(name), after.get(name)) {
            (None, _) => lines += &format!("\n  {name} was created"),
            (_, None) => lines += &format!("\n  {name} was removed"),
            (Some(before), Some(after)) if before == after => {}
            (Some(before), Some(after)) => {
                lines += &format!("\n  {name}\n    before: {before}\n    after:  {after}");
            }
        }
    }
    lines
}
