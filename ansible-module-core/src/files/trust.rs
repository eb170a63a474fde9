//! Which symbolic links may be followed.
//!
//! Whoever can write to a directory can put a link there. Through it, a module with more rights than
//! theirs would read or change what they cannot.

use std::io;
use std::path::{Component, Path};

use super::entry::{Entry, EntryKind};
use super::paths::parent;
use crate::Result;
use crate::sys::accounts::{self, Database};
use crate::sys::places::MAX_LINKS;

const ROOT: u32 = 0;

/// Gives what is at a path itself.
type Look<'a> = &'a dyn Fn(&Path) -> io::Result<Option<Entry>>;

/// Fails unless each link on the way to `path`, and at it, belongs to root, to the module's user or to its target's owner.
pub fn check_links(path: &Path, look: Look<'_>) -> Result<()> {
    let mut walk = Walk { look, links: 0 };
    walk.owner_at_end(Path::new("/"), ROOT, &std::path::absolute(path)?)?;
    Ok(())
}

struct Walk<'a> {
    look: Look<'a>,
    links: usize,
}

impl Walk<'_> {
    /// Follows `rest` from the directory `start`, which belongs to `owner`.
    ///
    /// Gives the owner of what it leads to or, if that is missing, of the last directory on the way.
    fn owner_at_end(&mut self, start: &Path, mut owner: u32, rest: &Path) -> Result<u32> {
        let mut path = start.to_path_buf();
        for name in rest.components() {
            if name == Component::CurDir {
                continue;
            }
            path.push(name);
            let Some(entry) = (self.look)(&path)? else {
                break;
            };
            owner = match &entry.kind {
                EntryKind::Link(target) => self.follow(&path, entry.owner, target, owner)?,
                _ => entry.owner,
            };
        }
        Ok(owner)
    }

    /// Gives the owner of what the link leads to.
    fn follow(
        &mut self,
        link: &Path,
        link_owner: u32,
        target: &Path,
        directory_owner: u32,
    ) -> Result<u32> {
        self.links += 1;
        if self.links > MAX_LINKS {
            return Err("too many levels of symbolic links".into());
        }
        let target_owner = self.owner_at_end(parent(link), directory_owner, target)?;
        if [ROOT, accounts::own_uid(), target_owner].contains(&link_owner) {
            return Ok(target_owner);
        }
        let message = format!(
            "the symbolic link {} belongs to {}, but leads to {}, which is {}'s. \
             If that is meant, name the target itself, or give the link to root",
            link.display(),
            Database::Users.name(link_owner),
            target.display(),
            Database::Users.name(target_owner),
        );
        Err(message.into())
    }
}
