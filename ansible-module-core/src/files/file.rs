use std::fs::{self, Metadata};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::attributes::Attributes;
use super::replacement::Replacement;
use super::{FileOptions, Outcome, follow_links, require_regular};
use crate::{Context, Dict, ErrorContext, Result, Value};

/// Ansible's own limit for the files that it shows a diff of.
const MAX_DIFF_SIZE: usize = 104_448;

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
    pub fn content(self, content: impl Into<Vec<u8>>) -> Self {
        Self {
            content: Some(content.into()),
            ..self
        }
    }

    /// Sets the owner, the permissions and so on.
    pub fn options(self, options: &FileOptions) -> Self {
        Self {
            options: options.clone(),
            ..self
        }
    }

    /// Keeps a copy of the old content beside the file, named as Ansible names its backups.
    #[doc(alias = "backup_local")]
    pub fn backup(self, backup: bool) -> Self {
        Self { backup, ..self }
    }

    /// Has a command approve new content before it replaces the old. `%s` stands for the temporary file.
    ///
    /// The command is split into words as a shell would, but no shell runs it, and a dry run does not.
    pub fn validate<'a>(self, command: impl Into<Option<&'a str>>) -> Self {
        Self {
            validate: command
                .into()
                .filter(|command| !command.is_empty())
                .map(Into::into),
            ..self
        }
    }

    /// Creates the directories above a new file.
    pub fn create_parents(self, create_parents: bool) -> Self {
        Self {
            create_parents,
            ..self
        }
    }

    /// Brings the file to this state.
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        self.converge(ctx)
            .with_context(|| format!("cannot update {}", self.path.display()))
    }

    fn converge(&self, ctx: &mut Context) -> Result<Outcome> {
        let (target, existing) = follow_links(ctx, &self.path)?;
        existing.as_ref().map_or(Ok(()), require_regular)?;
        let validator = self.validate.as_deref().map(split_validator).transpose()?;
        let attributes = Attributes::wanted(ctx, &self.options, &target, existing.as_ref(), false)?;
        let attribute_diff = attributes.diff(&self.path);
        let content = match (&self.content, &existing) {
            (Some(content), Some(metadata)) if has_content(&target, metadata, content)? => None,
            (None, None) if !ctx.check_mode() => return Err("it does not exist".into()),
            (content, _) => content.as_deref(),
        };
        let Some(content) = content else {
            return attributes.converge(ctx, &self.path, &target);
        };
        let content_diff = ctx
            .diff_mode()
            .then(|| content_diff(&self.path, existing.as_ref(), content))
            .transpose()?;
        let scratch = (self.options.unsafe_writes && !ctx.check_mode())
            .then(|| ctx.scratch_dir().map(Path::to_path_buf))
            .transpose()?;
        let replacement = Replacement {
            file: self,
            target: &target,
            content,
            attributes: attributes.or(existing.as_ref().map(Attributes::of).unwrap_or_default()),
            existing,
            validator,
            scratch,
        };
        // Up to the rename a failure changes nothing, so the change goes on record only then.
        let staged = ctx
            .unless_dry_run(|permit| replacement.stage(permit))?
            .applied();
        ctx.record(content_diff.into_iter().chain(attribute_diff));
        let backup = ctx
            .unless_dry_run(|permit| replacement.commit(permit, staged.flatten()))?
            .applied();
        Ok(Outcome {
            changed: true,
            backup: backup.flatten(),
        })
    }
}

fn split_validator(command: &str) -> Result<Vec<String>> {
    if !command.contains("%s") {
        return Err(format!("validate must contain %s: {command}").into());
    }
    shlex::split(command)
        .filter(|words| !words.is_empty())
        .context("validate has an unclosed quote")
}

fn has_content(path: &Path, metadata: &Metadata, content: &[u8]) -> Result<bool> {
    Ok(metadata.len() == content.len() as u64 && fs::read(path)? == content)
}

fn content_diff(path: &Path, existing: Option<&Metadata>, after: &[u8]) -> Result<Dict> {
    let mut before = Vec::new();
    if existing.is_some() {
        fs::File::open(path)?
            .take(MAX_DIFF_SIZE as u64 + 1)
            .read_to_end(&mut before)?;
    }
    let kind = match [&before[..], after] {
        sides if sides.iter().any(|side| side.len() > MAX_DIFF_SIZE) => "large",
        sides if sides.iter().any(|side| side.contains(&0)) => "binary",
        _ => {
            return Ok(super::diff(
                path,
                "content",
                Value::from_text_bytes(before),
                Value::from_text_bytes(after.into()),
            ));
        }
    };
    let (path, old_size) = (path.display(), existing.map_or(0, Metadata::len));
    Ok(Dict::new().with(
        "prepared",
        format!(
            "{path}: {kind} content differs, {old_size} bytes before and {} after\n",
            after.len()
        ),
    ))
}
