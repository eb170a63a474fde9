//! Watched state, as named descriptions that can be compared and shown.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::fs::MetadataExt;
use std::path::Path;

pub type Snapshot = BTreeMap<String, String>;
pub type Watcher<'a> = Box<dyn Fn() -> Snapshot + 'a>;

/// If `path` is a link, this covers both it and what it leads to. Links further down are not followed.
pub fn of_directory(path: &Path) -> Snapshot {
    let mut snapshot = of_entry(path);
    snapshot.extend(
        path.canonicalize()
            .iter()
            .filter(|_| path.is_symlink())
            .flat_map(|target| of_entry(target)),
    );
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
        snapshot.extend(
            path.read_dir()
                .into_iter()
                .flatten()
                .flatten()
                .flat_map(|entry| of_entry(&entry.path())),
        );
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
    let describe = |name: &String| match (before.get(name), after.get(name)) {
        (None, _) => Some(format!("\n  {name} was created")),
        (_, None) => Some(format!("\n  {name} was removed")),
        (Some(before), Some(after)) => (before != after)
            .then(|| format!("\n  {name}\n    before: {before}\n    after:  {after}")),
    };
    BTreeSet::from_iter(before.keys().chain(after.keys()))
        .into_iter()
        .filter_map(describe)
        .collect()
}
