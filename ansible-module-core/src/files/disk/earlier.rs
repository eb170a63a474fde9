//! What the earlier tasks of a dry run would have left at a path, for the functions that have no `Context`.

use std::cell::Cell;
use std::io::{self, Read};
use std::path::Path;

use super::entry::Entry;
use super::{content, pinned, trust, view};
use crate::Result;
use crate::dry_run::files::PredictedFiles;
use crate::files::formats::paths::{has_final_slash, parent};

pub enum Earlier {
    /// They would not have changed it.
    AsOnDisk,
    Missing,
    Left(Entry),
}

/// What is at `path` itself or, with `follow`, where a link there leads.
pub fn at(path: &Path, follow: bool) -> Result<Earlier> {
    let Some(predicted) = PredictedFiles::of_earlier_tasks() else {
        return Ok(Earlier::AsOnDisk);
    };
    let differs = Cell::new(false);
    let look = |place: &Path| {
        differs.set(differs.get() || predicted.covers(place));
        view::entry_at_place(&predicted, place)
    };
    let path = std::path::absolute(path)?;
    let place = match path.file_name() {
        Some(name) if !follow && !has_final_slash(&path) => {
            trust::resolve(parent(&path), &look)?.join(name)
        }
        _ => trust::resolve(&path, &look)?,
    };
    let entry = look(&place)?;
    let is_altered = entry
        .as_ref()
        .is_some_and(|entry| predicted.altered(entry.id).is_some());
    if !differs.get() && !is_altered {
        return Ok(Earlier::AsOnDisk);
    }

    // The system does not get past a missing directory, even if `..` follows.
    let is_reached = view::place_of(&predicted, &path)?.is_some();
    match entry {
        Some(entry) if has_final_slash(&path) && !entry.is_directory() => {
            Err(io::Error::from_raw_os_error(libc::ENOTDIR).into())
        }
        Some(entry) if is_reached => Ok(Earlier::Left(entry)),
        _ => Ok(Earlier::Missing),
    }
}

/// Reads the regular file that `path` leads to, if there is one. Where its content is unknown, the disk has to do.
pub fn read_with<T>(
    path: &Path,
    read: impl FnOnce(&mut dyn Read) -> Result<T>,
) -> Result<Option<T>> {
    match at(path, true)? {
        Earlier::Missing => return Ok(None),
        Earlier::Left(entry) if entry.content()?.size().is_some() => {
            return read(&mut entry.content()?.open()?).map(Some);
        }
        Earlier::Left(_) | Earlier::AsOnDisk => {}
    }
    if !content::regular_file_exists(path)? {
        return Ok(None);
    }
    read(&mut pinned::open_through_links(path)?).map(Some)
}
