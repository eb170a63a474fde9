//! The attributes that a task asks for, and how an entry differs from them.

use std::path::Path;

use super::attributes::Attributes;
use super::flags;
use super::label::Label;
use super::options::FileOptions;
use super::times::Times;
use crate::files::disk::dry_run::{self, Supplier};
use crate::files::disk::entry::{Entry, EntryKind};
use crate::files::formats::mode;
use crate::files::reporting::diff;
use crate::files::reporting::outcome::{Fingerprint, change};
use crate::sys::accounts::Database;
use crate::task::Context;
use crate::{Dict, Result};

/// The options with their accounts looked up, which is done once for a whole tree.
pub struct AttributeRequest<'a> {
    options: &'a FileOptions,
    owner: Option<u32>,
    group: Option<u32>,
    times: Times,
}

/// What a request means for one entry.
pub struct Comparison {
    pub attributes: Attributes,
    differences: Vec<Difference>,
    is_new: bool,
}

/// An attribute that is not as it should be.
struct Difference {
    name: &'static str,
    current: Option<Shown>,
    wanted: Shown,
}

enum Shown {
    Text(String),
    /// The name may take a program to look up, so that waits until a diff needs it.
    Account(Database, u32),
}

impl<'a> AttributeRequest<'a> {
    /// The request for a path that now has `existing`.
    pub fn new(
        ctx: &mut Context,
        options: &'a FileOptions,
        times: Times,
        existing: Option<&Entry>,
    ) -> Result<Self> {
        let supplier = match existing {
            Some(entry) if entry.is_on_disk() => Supplier::EarlierStep,
            _ => Supplier::EarlierTask,
        };
        let mut request = Self {
            options,
            owner: None,
            group: None,
            times,
        };
        if let Some(name) = &options.owner {
            request.owner = Some(account_id(ctx, Database::Users, name, supplier)?);
        }
        if let Some(name) = &options.group {
            request.group = Some(account_id(ctx, Database::Groups, name, supplier)?);
        }
        Ok(request)
    }

    /// Compares with the `entry` that is at `path`.
    pub fn compare(&self, path: &Path, entry: &Entry) -> Result<Comparison> {
        self.compare_with(path, entry, false)
    }

    /// Compares with an `entry` that is yet to be created, so everything that is asked for differs.
    pub fn compare_new(&self, path: &Path, entry: &Entry) -> Result<Comparison> {
        self.compare_with(path, entry, true)
    }

    fn compare_with(&self, path: &Path, entry: &Entry, is_new: bool) -> Result<Comparison> {
        let mut found = Comparison {
            attributes: Attributes {
                owner: self.owner,
                group: self.group,
                label: Label::wanted(self.options, path)?,
                times: self.times,
                is_for_link: entry.is_link(),
                ..Attributes::default()
            },
            differences: Vec::new(),
            is_new,
        };

        // A symbolic link has no permissions of its own.
        if let Some(mode) = &self.options.mode
            && !entry.is_link()
        {
            let wanted = mode::resolve(mode, entry.mode, entry.is_directory())?;
            found.note("mode", entry.mode, wanted, |bits| {
                Shown::Text(format!("{bits:04o}"))
            });
            found.attributes.mode = Some(wanted);
        }

        if let Some(wanted) = self.owner {
            found.note("owner", entry.owner, wanted, |id| {
                Shown::Account(Database::Users, id)
            });
        }
        if let Some(wanted) = self.group {
            found.note("group", entry.group, wanted, |id| {
                Shown::Account(Database::Groups, id)
            });
        }

        if !is_new && let Some(label) = found.attributes.label.relabelling(entry)? {
            found.note("secontext", label.current, label.wanted, Shown::Text);
        }

        if let Some(request) = &self.options.attributes
            && !request.is_empty()
            && matches!(entry.kind, EntryKind::File(_) | EntryKind::Directory)
        {
            let current = flags::of(entry)?;
            let wanted = flags::wanted(request, current)?;
            found.note("attributes", current, wanted, |flags| {
                Shown::Text(flags::letters(flags))
            });
            found.attributes.flags = Some(wanted);
        }

        found.note_time("mtime", self.times.modified.difference(entry.modified));
        found.note_time("atime", self.times.accessed.difference(entry.accessed));
        Ok(found)
    }
}

impl Comparison {
    fn note<T: PartialEq>(
        &mut self,
        name: &'static str,
        current: T,
        wanted: T,
        show: impl Fn(T) -> Shown,
    ) {
        if !self.is_new && current == wanted {
            return;
        }
        let current = if self.is_new {
            None
        } else {
            Some(show(current))
        };
        self.differences.push(Difference {
            name,
            current,
            wanted: show(wanted),
        });
    }

    /// The old time is left out: after an earlier step, a dry run could not know it.
    fn note_time(&mut self, name: &'static str, wanted: Option<String>) {
        if let Some(wanted) = wanted {
            self.differences.push(Difference {
                name,
                current: None,
                wanted: Shown::Text(wanted),
            });
        }
    }

    /// The diff for what the task calls `path`, if something differs and the user asked for diffs.
    pub fn diff(&self, ctx: &Context, path: &Path) -> Option<Dict> {
        if self.differences.is_empty() || !ctx.diff_mode() {
            return None;
        }
        let mut before = Dict::new();
        let mut after = Dict::new();
        for difference in &self.differences {
            if let Some(current) = &difference.current {
                before.insert(difference.name, current.text(ctx));
            }
            after.insert(difference.name, difference.wanted.text(ctx));
        }
        Some(diff::sides(path, "file attributes", before, after))
    }

    /// Sets what differs on the `entry` at `target`, and says whether anything did.
    pub fn converge(
        &self,
        ctx: &mut Context,
        target: &Path,
        entry: &Entry,
        diff: Option<Dict>,
    ) -> Result<bool> {
        if self.differences.is_empty() {
            return Ok(false);
        }
        change(
            ctx,
            diff.into_iter().collect(),
            || Fingerprint::of(target),
            |permit| self.attributes.apply(permit, target),
            |ctx| {
                ctx.predicted.alter(self.attributes.predict(entry)?);
                Ok(())
            },
        )?;
        Ok(true)
    }
}

impl Shown {
    fn text(&self, ctx: &Context) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Account(database, id) => match ctx.predicted.stand_in_name(*id) {
                Some(name) => name.clone(),
                None => database.name(*id),
            },
        }
    }
}

fn account_id(
    ctx: &mut Context,
    database: Database,
    name: &str,
    supplier: Supplier,
) -> Result<u32> {
    if let Some(id) = database.id(name) {
        return Ok(id);
    }
    let noun = match database {
        Database::Users => "user",
        Database::Groups => "group",
    };
    dry_run::assume_mended(ctx, format!("failed to look up {noun} {name}"), supplier)?;
    Ok(ctx.predicted.stand_in_id(name))
}
