//! A copy of a file's old content, named as Ansible names its backups.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::staged::Staged;
use crate::Result;
use crate::files::disk::entry::Entry;
use crate::files::disk::{dry_run, view};
use crate::files::formats::paths::temporary_beside;
use crate::files::metadata::attributes::Attributes;
use crate::sys::clock;
use crate::task::{Context, Permit};

pub struct Backup {
    pub path: PathBuf,
    original: Entry,
}

impl Backup {
    /// The backup to make beside `path`, if that leads to a regular file.
    pub fn plan(ctx: &Context, path: &Path) -> Result<Option<Self>> {
        let found = view::find(ctx, path, true).ok();
        let Some(original) = found.and_then(|found| found.entry) else {
            return Ok(None);
        };
        if original.content().is_err() {
            return Ok(None);
        }

        let mut name = path.as_os_str().to_owned();
        let now = clock::format(SystemTime::now());
        name.push(format!(".{}.{now}~", std::process::id()));
        // The same process may back a file up twice in one second.
        while view::entry(ctx, Path::new(&name))?.is_some() {
            name.push("~");
        }
        Ok(Some(Self {
            path: name.into(),
            original,
        }))
    }

    pub fn make(&self, permit: &Permit) -> Result<()> {
        let mut attributes = Attributes::default();
        attributes.keep_the_rest_of(&self.original);

        let copy = Staged::create(permit, temporary_beside(&self.path, None), &attributes)?;
        copy.fill(self.original.content()?.open()?)?;
        copy.finish(&attributes, Some(&self.original.on_disk))?;
        copy.sync()?;
        Ok(copy.rename(&self.path)?)
    }

    pub fn predict(&self, ctx: &mut Context) -> Result<()> {
        let mut copy = self.original.successor(ctx, self.original.kind.clone());
        copy.flags = Some(0);
        dry_run::create(ctx, &self.path, copy)
    }
}
