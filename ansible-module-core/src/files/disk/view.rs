//! What is at a path and on the way to it: on the disk or, in a dry run, as earlier steps would have left it.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::io;
use std::path::{Component, Path, PathBuf};

use super::entry::{Entry, EntryKind};
use super::trust;
use crate::Result;
use crate::dry_run::files::PredictedFiles;
use crate::files::formats::paths::{has_final_slash, parent, without_final_slash};
use crate::sys::places::MAX_LINKS;
use crate::task::Context;

/// A path, and what is there, if anything.
pub struct Found {
    pub path: PathBuf,
    pub entry: Option<Entry>,
}

/// What is at `path` itself.
pub fn entry(ctx: &Context, path: &Path) -> io::Result<Option<Entry>> {
    if ctx.predicted.is_empty() || path.as_os_str().is_empty() {
        return Entry::read(path);
    }
    match place_of(&ctx.predicted, path)? {
        Some(place) => entry_at_place(&ctx.predicted, &place),
        None => Ok(None),
    }
}

/// What is at `path` itself or, with `follow`, where a link there leads.
///
/// Every path that a module gives comes through here, since this refuses the links that cannot be trusted.
pub fn find(ctx: &Context, path: &Path, follow: bool) -> Result<Found> {
    if follow {
        check_links(ctx, path)?;
        follow_links(ctx, path)
    } else {
        check_links(ctx, parent(path))?;
        find_itself(ctx, path)
    }
}

/// Fails if `path` is, or leads through, a link that cannot be trusted.
pub fn check_links(ctx: &Context, path: &Path) -> Result<()> {
    trust::resolve(path, &|path| entry(ctx, path))?;
    Ok(())
}

fn find_itself(ctx: &Context, path: &Path) -> Result<Found> {
    let path = without_final_slash(&std::path::absolute(path)?);
    let entry = entry(ctx, &path)?;
    if entry.is_none() {
        reject_dots_after_missing(ctx, &path)?;
    }
    Ok(Found { path, entry })
}

/// Where a chain of symbolic links ends.
pub fn follow_links(ctx: &Context, path: &Path) -> Result<Found> {
    let mut path = path.to_path_buf();
    let mut must_be_directory = false;
    for _ in 0..MAX_LINKS {
        let found = find_itself(ctx, &path)?;
        match found.entry.as_ref().map(|entry| &entry.kind) {
            Some(EntryKind::Link(target)) => {
                must_be_directory |= has_final_slash(target);
                path = parent(&found.path).join(target);
            }
            Some(EntryKind::File(_) | EntryKind::Special) if must_be_directory => {
                return Err(io::Error::from_raw_os_error(libc::ENOTDIR).into());
            }
            _ => return Ok(found),
        }
    }
    Err("too many levels of symbolic links".into())
}

/// Once the missing directory had been created, `..` could name something that exists.
fn reject_dots_after_missing(ctx: &Context, path: &Path) -> Result<()> {
    for ancestor in path.ancestors() {
        if ancestor.ends_with("..") && entry(ctx, ancestor)?.is_none() {
            return Err("the path has `..` after a directory that does not exist".into());
        }
    }
    Ok(())
}

/// Whether `path` is a directory, or a link to one.
pub fn is_directory(ctx: &Context, path: &Path) -> bool {
    match follow_links(ctx, path) {
        Ok(found) => found.entry.is_some_and(|entry| entry.is_directory()),
        Err(_) => false,
    }
}

/// The closest directory above `path` that exists. Something new inherits from it.
pub fn directory_above(ctx: &Context, path: &Path) -> Result<Entry> {
    let found = follow_links(ctx, parent(path))?;
    match found.entry {
        Some(directory) => Ok(directory),
        None => directory_above(ctx, &found.path),
    }
}

/// The directories to create so that `directory` exists, outermost first.
pub fn missing_directories(ctx: &Context, directory: &Path) -> Result<Vec<PathBuf>> {
    let mut missing = Vec::new();
    for ancestor in directory.ancestors() {
        if entry(ctx, ancestor)?.is_none() {
            missing.push(ancestor.to_path_buf());
        } else if is_directory(ctx, ancestor) {
            break;
        } else {
            return Err(format!("{} does not lead to a directory", ancestor.display()).into());
        }
    }
    missing.reverse();
    Ok(missing)
}

/// The names in the directory at `path`, in order.
pub fn names_in(ctx: &Context, path: &Path, directory: &Entry) -> io::Result<BTreeSet<OsString>> {
    let mut names = BTreeSet::new();
    if directory.is_on_disk() {
        for child in directory.on_disk.read_dir()? {
            names.insert(child?.file_name());
        }
    }

    if !ctx.predicted.is_empty()
        && let Some(place) = place_of(&ctx.predicted, path)?
    {
        for below in ctx.predicted.below(&place) {
            if parent(below) != place {
                continue;
            }
            let name = below.file_name().unwrap_or_default();
            if ctx.predicted.at(below).is_some() {
                names.insert(name.to_owned());
            } else {
                names.remove(name);
            }
        }
    }
    Ok(names)
}

/// One spelling for `path`, whichever links lead to its directory, or `None` if that directory is missing.
///
/// The system cannot resolve the path, since it knows nothing of what a dry run would have made.
pub fn place_of(predicted: &PredictedFiles, path: &Path) -> io::Result<Option<PathBuf>> {
    let mut pending = names_last_first(&std::path::absolute(path)?);
    let mut place = PathBuf::new();
    let mut links = 0;

    while let Some(name) = pending.pop() {
        if name == ".." {
            place.pop();
        } else {
            place.push(name);
        }
        if pending.is_empty() {
            break;
        }

        let Some(entry) = entry_at_place(predicted, &place)? else {
            return Ok(None);
        };
        match entry.kind {
            EntryKind::Directory => {}
            EntryKind::Link(target) if links < MAX_LINKS => {
                links += 1;
                place.pop();
                pending.extend(names_last_first(&target));
            }
            EntryKind::Link(_) => return Err(io::Error::from_raw_os_error(libc::ELOOP)),
            EntryKind::File(_) | EntryKind::Special => {
                return Err(io::Error::from_raw_os_error(libc::ENOTDIR));
            }
        }
    }
    Ok(Some(place))
}

/// The first name of an absolute path is `/`.
fn names_last_first(path: &Path) -> Vec<OsString> {
    path.components()
        .filter(|component| *component != Component::CurDir)
        .map(|component| component.as_os_str().to_owned())
        .rev()
        .collect()
}

pub fn entry_at_place(predicted: &PredictedFiles, place: &Path) -> io::Result<Option<Entry>> {
    if predicted.covers(place) {
        return Ok(predicted.at(place).cloned());
    }
    let Some(on_disk) = Entry::read(place)? else {
        return Ok(None);
    };
    match predicted.altered(on_disk.id) {
        Some(altered) => Ok(Some(altered.clone())),
        None => Ok(Some(on_disk)),
    }
}
