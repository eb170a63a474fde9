//! The paths that may be written in the sandbox, and whether a given path is among them.
// Only the supervisor asks about a path, and not every platform has one.
#![cfg_attr(
    not(all(
        target_os = "linux",
        any(target_arch = "x86_64", target_arch = "aarch64")
    )),
    allow(dead_code)
)]

use std::path::{Path, PathBuf};

use crate::sys::places::destination;

/// These may be opened for writing, but not altered or removed. `sudo` and `su` may need a terminal.
pub const DEVICES: [&str; 6] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
];

/// Files and whole directories, which need not exist yet.
#[derive(Clone)]
pub struct Writable {
    /// With every link resolved.
    pub(super) paths: Vec<PathBuf>,
}

impl Writable {
    pub fn new(paths: &[PathBuf]) -> Self {
        Self {
            paths: paths.iter().map(|path| destination(path)).collect(),
        }
    }

    pub(super) fn has_only_directories(&self) -> bool {
        self.paths.iter().all(|path| path.is_dir())
    }

    /// Whether a resolved path is in a writable place, or is a missing directory on the way to one.
    pub(super) fn contains(&self, path: &Path) -> bool {
        self.paths.iter().any(|writable| {
            path.starts_with(writable) || (writable.starts_with(path) && !path.exists())
        })
    }
}

pub(super) fn is_harmless_device(path: &Path) -> bool {
    DEVICES.iter().any(|device| path.starts_with(device))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_missing_parents_of_a_writable_path_are_writable() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        let writable = Writable::new(&[root.join("cache/app")]);

        assert!(writable.contains(&root.join("cache/app/index")));
        assert!(writable.contains(&root.join("cache")));
        assert!(!writable.contains(&root.join("cache/application")));
        assert!(!writable.contains(&root));
    }
}
