//! Making sure that a regular file has the wanted content and attributes.

use std::fs::{self, Metadata};
use std::io::Write;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::paths::{follow_links, require_regular};
use super::replacement::{Plan, Replacement};
use super::validator::Validator;
use super::{Algorithm, Checksum, FileOptions, Outcome, diff, digest};
use crate::task::{Context, Permit};
use crate::{Dict, ErrorContext, Result};

/// The state that a regular file should have. A symbolic link to it is followed and stays.
///
/// New content is written beside the file, synced and renamed over it, so an interruption or a full disk
/// leaves the old file whole. The new file has the old one's owner, permissions, extended attributes and
/// SELinux label unless the options say otherwise. Other hard links keep the old content.
#[doc(alias = "atomic_move", alias = "set_fs_attributes_if_different")]
#[must_use = "call `ensure`"]
pub struct File {
    pub(super) path: PathBuf,
    content: Option<Vec<u8>>,
    options: FileOptions,
    pub(super) backup: bool,
    validate: Option<String>,
    pub(super) create_parents: bool,
}

impl File {
    /// A file that must exist, unless it is given [`content`](Self::content).
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            content: None,
            options: FileOptions::new(),
            backup: false,
            validate: None,
            create_parents: false,
        }
    }

    /// Sets the content. A missing file is created.
    pub fn content(mut self, content: impl Into<Vec<u8>>) -> Self {
        self.content = Some(content.into());
        self
    }

    /// Sets the owner, the permissions and so on.
    pub fn options(mut self, options: &FileOptions) -> Self {
        self.options = options.clone();
        self
    }

    /// Keeps a copy of the old content beside the file, named as Ansible names its backups.
    #[doc(alias = "backup_local")]
    pub fn backup(mut self, backup: bool) -> Self {
        self.backup = backup;
        self
    }

    /// Has a command approve new content before it replaces the old. `%s` stands for the temporary file.
    ///
    /// The command is split into words as a shell would, but no shell runs it, and a dry run does not.
    pub fn validate<'a>(mut self, command: impl Into<Option<&'a str>>) -> Self {
        self.validate = match command.into() {
            None | Some("") => None,
            Some(command) => Some(command.to_owned()),
        };
        self
    }

    /// Creates the directories above a new file.
    pub fn create_parents(mut self, create_parents: bool) -> Self {
        self.create_parents = create_parents;
        self
    }

    /// Brings the file to this state.
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        self.converge(ctx)
            .with_context(|| format!("cannot update {}", self.path.display()))
    }

    /// Brings the file to this state, with the content that `write` streams into the staged file.
    ///
    /// `write` is not called in a dry run, nor if the file already has the `expected` checksum. If it fails,
    /// or what it wrote has another checksum, the old file stays whole and the task unchanged. Content that
    /// turns out to equal the old is no change.
    #[allow(dead_code, reason = "only `http` streams content")]
    pub(crate) fn ensure_streamed(
        &self,
        ctx: &mut Context,
        expected: Option<&Checksum>,
        write: impl FnOnce(&Permit, &mut dyn Write) -> Result<()>,
    ) -> Result<Outcome> {
        self.converge_streamed(ctx, expected, write)
            .with_context(|| format!("cannot update {}", self.path.display()))
    }

    fn converge_streamed(
        &self,
        ctx: &mut Context,
        expected: Option<&Checksum>,
        write: impl FnOnce(&Permit, &mut dyn Write) -> Result<()>,
    ) -> Result<Outcome> {
        let (target, existing) = follow_links(ctx, &self.path)?;
        let algorithm = expected.map_or(Algorithm::Sha256, Checksum::algorithm);
        let old = digest(&target, algorithm)?;
        let wanted = Attributes::wanted(ctx, &self.options, &target, existing.as_ref(), false)?;
        if expected.is_some() && old.as_ref() == expected {
            return wanted.converge(ctx, &self.path, &target);
        }

        let summary = format!("{}: new content\n", self.path.display());
        let mut diffs = vec![Dict::new().with("prepared", summary)];
        diffs.extend(wanted.diff(&self.path));

        let attributes = Attributes::wanted(ctx, &self.options, &target, existing.as_ref(), false)?;
        let replacement = self.replacement(ctx, &target, existing, attributes)?;
        let mut new = None;
        let staging = ctx.unless_dry_run(|permit| {
            replacement.stage(permit, |staged| {
                write(permit, &mut staged.writer())?;
                if let Some(expected) = expected {
                    expected.verify(staged.reader()?)?;
                } else if old.is_some() {
                    new = Some(Checksum::of(staged.reader()?, algorithm)?);
                }
                Ok(())
            })
        })?;
        let plan = staging.applied();
        if new.is_some() && new == old {
            return wanted.converge(ctx, &self.path, &target);
        }
        commit(ctx, &replacement, plan, diffs)
    }

    fn converge(&self, ctx: &mut Context) -> Result<Outcome> {
        let (target, existing) = follow_links(ctx, &self.path)?;
        if let Some(metadata) = &existing {
            require_regular(metadata)?;
        }
        self.validator()?;
        let attributes = Attributes::wanted(ctx, &self.options, &target, existing.as_ref(), false)?;

        let Some(content) = &self.content else {
            // In a dry run, an earlier task may have been about to create it.
            if existing.is_none() && !ctx.check_mode() {
                return Err("it does not exist".into());
            }
            return attributes.converge(ctx, &self.path, &target);
        };
        if let Some(metadata) = &existing
            && has_content(&target, metadata, content)?
        {
            return attributes.converge(ctx, &self.path, &target);
        }

        let mut diffs = Vec::new();
        if ctx.diff_mode() {
            diffs.push(diff::content(&self.path, existing.as_ref(), content)?);
        }
        diffs.extend(attributes.diff(&self.path));

        let replacement = self.replacement(ctx, &target, existing, attributes)?;
        let staging = ctx.unless_dry_run(|permit| {
            replacement.stage(permit, |staged| Ok(staged.fill(content.as_slice())?))
        })?;
        commit(ctx, &replacement, staging.applied(), diffs)
    }

    fn validator(&self) -> Result<Option<Validator>> {
        match &self.validate {
            Some(command) => Ok(Some(Validator::parse(command)?)),
            None => Ok(None),
        }
    }

    fn replacement<'a>(
        &'a self,
        ctx: &mut Context,
        target: &'a Path,
        existing: Option<Metadata>,
        mut attributes: Attributes,
    ) -> Result<Replacement<'a>> {
        if let Some(metadata) = &existing {
            attributes.keep_the_rest_of(metadata);
        }
        let scratch = if self.options.unsafe_writes && !ctx.check_mode() {
            Some(ctx.scratch_dir()?.to_path_buf())
        } else {
            None
        };
        Ok(Replacement {
            file: self,
            target,
            attributes,
            existing,
            validator: self.validator()?,
            scratch,
        })
    }
}

fn commit(
    ctx: &mut Context,
    replacement: &Replacement<'_>,
    plan: Option<Plan>,
    diffs: Vec<Dict>,
) -> Result<Outcome> {
    // Up to the rename a failure changes nothing, so the change goes on record only then.
    ctx.record(diffs);

    let mut backup = None;
    if let Some(plan) = plan {
        let commit = ctx.unless_dry_run(|permit| replacement.commit(permit, plan))?;
        backup = commit.applied().flatten();
    }
    Ok(Outcome {
        changed: true,
        backup,
    })
}

fn has_content(path: &Path, metadata: &Metadata, content: &[u8]) -> Result<bool> {
    Ok(metadata.len() == content.len() as u64 && fs::read(path)? == content)
}
