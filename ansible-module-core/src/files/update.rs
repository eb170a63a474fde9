//! One `ensure` of a regular file: comparing it, and then changing its attributes or replacing it.

use std::io::Write;
use std::path::Path;

use super::disk::entry::{Content, Entry, EntryKind};
use super::disk::other_writers::Claim;
use super::disk::view::{self, Found};
use super::disk::{content, dry_run};
use super::formats::checksum::Checksum;
use super::formats::mode;
use super::formats::paths::{has_final_slash, parent};
use super::metadata::options::FileOptions;
use super::metadata::request::{AttributeRequest, Comparison};
use super::metadata::times::Times;
use super::replacing::backup::Backup;
use super::replacing::replacement::{Prepared, Replacement};
use super::replacing::staged::Staged;
use super::replacing::validator::Validator;
use super::reporting::diff;
use super::reporting::outcome::{Fingerprint, Outcome, change};
use crate::task::{Context, Permit};
use crate::{Dict, Result};

/// What the builder `File` has been told, apart from the content and the options.
pub struct Handling {
    pub times: Times,
    pub follow: bool,
    pub backup: bool,
    pub validate: Option<String>,
    pub create_parents: bool,
    pub diff: bool,
}

pub struct Update<'a> {
    handling: &'a Handling,
    unsafe_writes: bool,
    /// What the task calls the file.
    path: &'a Path,
    found: Found,
    request: AttributeRequest<'a>,
    validator: Option<Validator>,
    claim: Claim,
    /// The permissions of the file that the content comes from, if it comes from one.
    pub source_mode: Option<u32>,
}

/// A replacement, with what is needed to report and to predict it.
struct Plan<'a> {
    replacement: Replacement<'a>,
    /// The file as it would be created, before its attributes are set.
    new: Entry,
    diffs: Vec<Dict>,
}

impl<'a> Update<'a> {
    pub fn new(
        ctx: &mut Context,
        handling: &'a Handling,
        path: &'a Path,
        options: &'a FileOptions,
    ) -> Result<Self> {
        let claim = Claim::take(ctx, path, handling.follow)?;
        let found = view::find(ctx, path, handling.follow)?;
        if let Some(entry) = &found.entry
            && !entry.is_link()
        {
            entry.content()?;
        }
        if has_final_slash(path) {
            return Err("the path ends in a slash, so it cannot be a file".into());
        }

        let validator = match &handling.validate {
            Some(command) => Some(Validator::parse(command)?),
            None => None,
        };
        let request = AttributeRequest::new(ctx, options, handling.times, found.entry.as_ref())?;
        Ok(Self {
            handling,
            unsafe_writes: options.unsafe_writes,
            path,
            found,
            request,
            validator,
            claim,
            source_mode: None,
        })
    }

    pub fn is_missing(&self) -> bool {
        self.found.entry.is_none()
    }

    fn old_content(&self) -> Option<&Content> {
        content::of(self.found.entry.as_ref())
    }

    /// Converges the attributes alone.
    pub fn keep_content(&self, ctx: &mut Context) -> Result<Outcome> {
        let target = &self.found.path;
        let (entry, comparison) = match &self.found.entry {
            Some(entry) => {
                entry.content()?;
                (entry.clone(), self.request.compare(target, entry)?)
            }
            None => {
                let assumed = dry_run::assume_file(ctx, target)?;
                let comparison = self.request.compare_new(target, &assumed)?;
                (assumed, comparison)
            }
        };
        let diff = comparison
            .diff(ctx, self.path)
            .filter(|_| self.handling.diff);
        let changed = comparison.converge(ctx, target, &entry, diff)?;
        Ok(Outcome::new(self.path, changed))
    }

    /// Converges on content that can be read at any time.
    pub fn set_content(&self, ctx: &mut Context, wanted: &Content) -> Result<Outcome> {
        if let Some(old) = self.old_content()
            && old.equals(wanted)?
        {
            return self.keep_content(ctx);
        }

        let plan = self.plan(ctx, wanted)?;
        let prepared = prepare(ctx, &plan, |_permit, staged| {
            Ok(staged.fill(wanted.open()?)?)
        })?;
        self.commit(ctx, plan, prepared)
    }

    /// Converges on content that only a real run can get, once.
    pub fn stream_content(
        &self,
        ctx: &mut Context,
        expected: Option<&Checksum>,
        write: impl FnOnce(&Permit, &mut dyn Write) -> Result<()>,
    ) -> Result<Outcome> {
        if let (Some(old), Some(expected)) = (self.old_content(), expected)
            && old.has_checksum(expected)?
        {
            return self.keep_content(ctx);
        }

        let checksum = expected.map(Checksum::to_string);
        let plan = self.plan(ctx, &Content::Unknown { checksum })?;
        let prepared = prepare(ctx, &plan, |permit, staged| {
            write(permit, &mut staged.writer())?;
            match expected {
                Some(expected) => expected.verify(staged.reader()?),
                None => Ok(()),
            }
        })?;

        if let (Some(old), Some(prepared)) = (self.old_content(), &prepared)
            && content::are_equal(old.open()?, prepared.staged.reader()?)?
        {
            return self.keep_content(ctx);
        }
        self.commit(ctx, plan, prepared)
    }

    fn plan(&self, ctx: &mut Context, wanted: &Content) -> Result<Plan<'_>> {
        let target = &self.found.path;
        let has_original = self.old_content().is_some();

        let mut missing_directories = Vec::new();
        if self.handling.create_parents {
            missing_directories = view::missing_directories(ctx, parent(target))?;
        } else {
            dry_run::require_parent(ctx, target)?;
        }

        let (new, comparison) = self.compare_for_replacing(ctx, wanted)?;
        let diffs = self.diffs(ctx, wanted, &comparison)?;

        let mut attributes = comparison.attributes;
        if has_original {
            attributes.keep_the_rest_of(&new);
        } else if attributes.has_owner_or_group() {
            // The staged file is unreadable until it has its owner, so it needs a mode to open it up.
            attributes.mode = attributes.mode.or(Some(new.mode));
        }

        let mut backup = None;
        if self.handling.backup {
            backup = Backup::plan(ctx, self.path)?;
        }
        let mut scratch = None;
        if self.unsafe_writes && has_original && !ctx.check_mode() {
            scratch = Some(ctx.scratch_dir()?.to_path_buf());
        }

        let replacement = Replacement {
            target,
            has_original,
            attributes,
            missing_directories,
            validator: self.validator.as_ref(),
            extension: self.path.extension(),
            backup,
            scratch,
        };
        Ok(Plan {
            replacement,
            new,
            diffs,
        })
    }

    /// The new file before the request is applied to it, and what the request changes.
    fn compare_for_replacing(
        &self,
        ctx: &mut Context,
        wanted: &Content,
    ) -> Result<(Entry, Comparison)> {
        let kind = EntryKind::File(wanted.clone());
        let target = &self.found.path;
        match &self.found.entry {
            Some(old) if !old.is_link() => {
                let comparison = self.request.compare(target, old)?;
                Ok((old.successor(ctx, kind), comparison))
            }
            _ => {
                let above = view::directory_above(ctx, target)?;
                let mut new = Entry::new_in(ctx, &above, kind)?;
                let usual_mode = new.mode;
                new.mode &= self.widest_mode(ctx, wanted);

                let mut comparison = self.request.compare_new(target, &new)?;
                if new.mode != usual_mode {
                    comparison.attributes.mode.get_or_insert(new.mode);
                }
                Ok((new, comparison))
            }
        }
    }

    /// The most that a new file with this content allows, unless the task gives a mode.
    fn widest_mode(&self, ctx: &Context, wanted: &Content) -> u32 {
        if let Some(source_mode) = self.source_mode {
            return source_mode | mode::PRIVATE;
        }
        match wanted {
            Content::Bytes(bytes) if !ctx.secrets.finder().find(bytes).is_empty() => mode::PRIVATE,
            _ => mode::ALL,
        }
    }

    fn diffs(&self, ctx: &Context, wanted: &Content, comparison: &Comparison) -> Result<Vec<Dict>> {
        let mut diffs = Vec::new();
        if !ctx.diff_mode() || !self.handling.diff {
            return Ok(diffs);
        }
        if self.found.entry.as_ref().is_some_and(Entry::is_link) {
            diffs.push(diff::state(self.path, "link", "file"));
        }
        diffs.push(diff::content(self.path, self.old_content(), wanted)?);
        diffs.extend(comparison.diff(ctx, self.path));
        Ok(diffs)
    }

    fn commit(
        &self,
        ctx: &mut Context,
        plan: Plan<'_>,
        prepared: Option<Prepared>,
    ) -> Result<Outcome> {
        let replacement = plan.replacement;
        self.claim.before_overwriting()?;
        change(
            ctx,
            plan.diffs,
            || Fingerprint::of(replacement.target),
            |permit| match &prepared {
                Some(prepared) => replacement.commit(permit, prepared),
                None => unreachable!("only a dry run prepares nothing"),
            },
            |ctx| {
                if let Some(backup) = &replacement.backup {
                    backup.predict(ctx)?;
                }
                let file = replacement.attributes.predict(&plan.new)?;
                dry_run::create(ctx, replacement.target, file)
            },
        )?;

        let mut outcome = Outcome::new(self.path, true);
        if !ctx.check_mode() {
            outcome.backup = replacement.backup.map(|backup| backup.path);
        }
        Ok(outcome)
    }
}

/// Stages the content, unless this is a dry run. That changes nothing yet, so it is not on record.
fn prepare(
    ctx: &mut Context,
    plan: &Plan<'_>,
    fill: impl FnOnce(&Permit, &Staged) -> Result<()>,
) -> Result<Option<Prepared>> {
    if ctx.check_mode() {
        return Ok(None);
    }
    let replacement = &plan.replacement;
    let prepared =
        ctx.unless_dry_run(|permit| replacement.prepare(permit, |staged| fill(permit, staged)))?;
    Ok(prepared.applied())
}
