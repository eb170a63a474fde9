//! Which symbolic links may be followed.
//!
//! Whoever can write to a directory can put a link there. Through it, a module with more rights than
//! theirs would read or change what they cannot.

use std::io;
use std::path::{Component, Path, PathBuf};

use super::entry::{Entry, EntryKind};
use crate::sys::accounts::{self, Database};
use crate::sys::places::MAX_LINKS;

const ROOT: u32 = 0;

/// Gives what is at a path itself.
type Look<'a> = &'a dyn Fn(&Path) -> io::Result<Option<Entry>>;

/// Where `path` leads, as a path without links.
///
/// Fails unless each link on the way belongs to root, to the module's user or to its target's owner.
pub fn resolve(path: &Path, look: Look<'_>) -> io::Result<PathBuf> {
    let mut walk = Walk {
        look,
        links: 0,
        path: PathBuf::new(),
        owner: ROOT,
    };
    walk.go(&std::path::absolute(path)?)?;
    Ok(walk.path)
}

struct Walk<'a> {
    look: Look<'a>,
    links: usize,
    /// How far it has come.
    path: PathBuf,
    /// The owner of what is there or, if that is missing, of the last directory on the way.
    owner: u32,
}

impl Walk<'_> {
    fn go(&mut self, rest: &Path) -> io::Result<()> {
        for name in rest.components() {
            match name {
                Component::CurDir => continue,
                Component::ParentDir => {
                    self.path.pop();
                }
                _ => self.path.push(name),
            }
            let Some(entry) = (self.look)(&self.path)? else {
                continue;
            };
            match &entry.kind {
                EntryKind::Link(target) => self.follow(entry.owner, target)?,
                _ => self.owner = entry.owner,
            }
        }
        Ok(())
    }

    /// Goes on from the link that the walk has come to.
    fn follow(&mut self, link_owner: u32, target: &Path) -> io::Result<()> {
        self.links += 1;
        if self.links > MAX_LINKS {
            return Err(io::Error::other("too many levels of symbolic links"));
        }
        let link = self.path.clone();
        self.path.pop();
        self.go(target)?;

        if [ROOT, accounts::own_uid(), self.owner].contains(&link_owner) {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "the symbolic link {} belongs to {}, but leads to {}, which is {}'s. \
             If that is meant, name the target itself, or give the link to root",
            link.display(),
            Database::Users.name(link_owner),
            self.path.display(),
            Database::Users.name(self.owner),
        )))
    }
}
