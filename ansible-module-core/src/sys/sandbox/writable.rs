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

/// These may be opened for writing, but not altered or removed. `sudo` and `su` may need a terminal.
pub const DEVICES: [&str; 6] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/tty",
    "/dev/ptmx",
    "/dev/pts",
];

/// As many links as Linux follows in one path.
const MAX_LINKS: usize = 40;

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

/// Where a path leads, through any links. Unlike with `canonicalize`, nothing needs to be there.
pub(super) fn destination(path: &Path) -> PathBuf {
    let mut links_left = MAX_LINKS;
    follow(path, &mut links_left)
}

/// Where a path's last part stands, even if that is a link.
pub(super) fn entry(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => destination(parent).join(name),
        _ => destination(path),
    }
}

fn follow(path: &Path, links_left: &mut usize) -> PathBuf {
    if let Ok(real) = path.canonicalize() {
        return real;
    }
    let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else {
        return path.into();
    };
    let parent = follow(parent, links_left);
    match parent.join(name).read_link() {
        Ok(target) if *links_left > 0 => {
            *links_left -= 1;
            follow(&parent.join(target), links_left)
        }
        _ => parent.join(name),
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    #[test]
    fn links_are_followed_even_to_nowhere_or_in_a_circle() {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().canonicalize().unwrap();
        symlink("missing/file", root.join("dangling")).unwrap();
        symlink("circle", root.join("circle")).unwrap();

        assert_eq!(
            destination(&root.join("dangling")),
            root.join("missing/file")
        );
        assert_eq!(entry(&root.join("dangling")), root.join("dangling"));
        assert_eq!(destination(&root.join("circle")), root.join("circle"));
    }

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
