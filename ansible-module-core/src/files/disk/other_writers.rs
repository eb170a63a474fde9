//! Keeping a task from undoing what something else has written.
//!
//! Tasks take turns at a file. Other programs do not, so what was read is also checked before it is overwritten.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::content;
use super::entry::Entry;
use crate::Result;
use crate::files::formats::checksum::{Algorithm, Checksum};
use crate::sys::places;
use crate::task::Context;
use crate::task::claims::Claims;

/// The turn at a path. It ends on drop, unless the task has read the file and so may come back to it.
pub struct Claim {
    /// `None` in a run that writes nothing.
    claims: Option<Claims>,
    place: PathBuf,
    lasts: bool,
}

impl Claim {
    /// Waits for the turn at `path` itself or, with `follow`, where a link there leads.
    pub fn take(ctx: &Context, path: &Path, follow: bool) -> Result<Self> {
        let mut claim = Self {
            claims: None,
            place: place_of(path, follow)?,
            lasts: false,
        };
        if ctx.may_write() {
            let mut record = ctx.claims.record();
            claim.lasts = record.holds(&claim.place) || record.read_at(&claim.place).is_some();
            record.hold(&claim.place, checksum_on_disk)?;
            claim.claims = Some(ctx.claims.clone());
        }
        Ok(claim)
    }

    /// Notes what the task has found there, and keeps the turn until the task ends.
    pub fn keep_after_reading(mut self, content: Option<&[u8]>) -> Result<()> {
        if let Some(claims) = &self.claims {
            let checksum = checksum_of(content)?;
            claims.record().note_read(self.place.clone(), checksum);
        }
        self.lasts = true;
        Ok(())
    }

    /// Comes just before the task replaces or removes what is there. Fails if that is not what it has read.
    pub fn before_overwriting(&self) -> Result<()> {
        let Some(claims) = &self.claims else {
            return Ok(());
        };
        let mut record = claims.record();
        if let Some(read) = record.read_at(&self.place)
            && *read != checksum_on_disk(&self.place)?
        {
            let message = "it has changed since this task read it, and that change would be lost. \
                 Run the task again";
            return Err(message.into());
        }
        record.forget(&self.place);
        Ok(())
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if let Some(claims) = &self.claims
            && !self.lasts
        {
            claims.record().release(&self.place);
        }
    }
}

/// Notes what this thread's task has found at `path`, without a turn.
pub fn note_read(path: &Path, content: Option<&[u8]>) -> Result<()> {
    if let Some(claims) = Claims::of_thread() {
        let (place, checksum) = (place_of(path, true)?, checksum_of(content)?);
        claims.record().note_read(place, checksum);
    }
    Ok(())
}

/// One spelling for all the paths to a file.
fn place_of(path: &Path, follow: bool) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    if follow {
        Ok(places::destination(&path))
    } else {
        Ok(places::entry(&path))
    }
}

fn checksum_on_disk(place: &Path) -> io::Result<Option<String>> {
    let entry = Entry::read(place)?;
    match content::of(entry.as_ref()) {
        Some(content) => checksum_of(Some(content.open()?)),
        None => Ok(None),
    }
}

fn checksum_of(content: Option<impl Read>) -> io::Result<Option<String>> {
    match content {
        Some(content) => Ok(Some(Checksum::of(content, Algorithm::Sha256)?.to_string())),
        None => Ok(None),
    }
}
