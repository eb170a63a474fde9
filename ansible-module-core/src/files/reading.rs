//! Reading a file for an author: its content, or its checksum.

use std::path::Path;

use super::disk::other_writers::{self, Claim};
use super::disk::{earlier, view};
use super::formats::checksum::{Algorithm, Checksum};
use crate::task::Context;
use crate::{ErrorContext, Result};

/// What the disk has in a file, or `None` if there is no such file.
///
/// A dry run sees what earlier tasks would have left. It is for a file that the task only looks at. For one that it may write, use [`current_content`].
#[track_caller]
pub fn read(path: impl AsRef<Path>) -> Result<Option<Vec<u8>>> {
    let path = path.as_ref();
    read_regular(path).with_context(|| format!("cannot read {}", path.display()))
}

/// What [`current_content`] finds at a path.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum CurrentContent {
    /// There is no such file.
    Missing,
    /// There would be a file, but only a real run would know its content, as with a download.
    Unknown,
    /// What the file holds.
    Known(Vec<u8>),
}

/// A file's content as the task's earlier steps have left it or, in a dry run, would have.
///
/// From here until the task ends, other tasks on this machine wait for the file. If another program
/// changes it meanwhile, replacing or removing it fails.
#[track_caller]
pub fn current_content(ctx: &Context, path: impl AsRef<Path>) -> Result<CurrentContent> {
    let path = path.as_ref();
    read_current(ctx, path).with_context(|| format!("cannot read {}", path.display()))
}

fn read_regular(path: &Path) -> Result<Option<Vec<u8>>> {
    let content = earlier::read_with(path, |file| {
        let mut bytes = Vec::new();
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    })?;
    other_writers::note_read(path, content.as_deref())?;
    Ok(content)
}

fn read_current(ctx: &Context, path: &Path) -> Result<CurrentContent> {
    let claim = Claim::take(ctx, path, true)?;
    let Some(entry) = view::find(ctx, path, true)?.entry else {
        claim.keep_after_reading(None)?;
        return Ok(CurrentContent::Missing);
    };
    let content = entry.content()?;
    if content.size().is_none() {
        return Ok(CurrentContent::Unknown);
    }
    let bytes = content.start(u64::MAX)?;
    claim.keep_after_reading(Some(&bytes))?;
    Ok(CurrentContent::Known(bytes))
}

/// A file's checksum, or `None` if there is no such file. The file is read in constant memory.
#[doc(alias = "digest_from_file", alias = "sha1", alias = "sha256")]
#[track_caller]
pub fn checksum(path: impl AsRef<Path>, algorithm: Algorithm) -> Result<Option<Checksum>> {
    let path = path.as_ref();
    checksum_regular(path, algorithm).with_context(|| format!("cannot read {}", path.display()))
}

fn checksum_regular(path: &Path, algorithm: Algorithm) -> Result<Option<Checksum>> {
    earlier::read_with(path, |file| Ok(Checksum::of(file, algorithm)?))
}
