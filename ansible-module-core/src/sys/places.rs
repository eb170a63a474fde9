//! One spelling for a path, whichever links lead to it and whether or not it exists.

use std::path::{Path, PathBuf};

/// As many links as Linux follows in one path.
pub const MAX_LINKS: usize = 40;

/// Where a path leads, through any links. Unlike with `canonicalize`, nothing needs to be there.
pub fn destination(path: &Path) -> PathBuf {
    let mut links_left = MAX_LINKS;
    follow(path, &mut links_left)
}

/// Where a path's last part stands, even if that is a link.
#[cfg_attr(not(feature = "files"), allow(dead_code))]
pub fn entry(path: &Path) -> PathBuf {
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
}
