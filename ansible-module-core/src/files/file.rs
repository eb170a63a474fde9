//! The state that a regular file should have.

use std::ffi::OsString;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::disk::entry::{Content, Entry};
use super::disk::{dry_run, view};
use super::formats::checksum::Checksum;
use super::formats::paths::has_final_slash;
use super::metadata::options::FileOptions;
use super::metadata::times::{Times, Timestamp};
use super::reporting::outcome::Outcome;
use super::update::{Handling, Update};
use crate::task::{Context, Permit};
use crate::{ErrorContext, Result};

/// The state that a regular file should have. By default, a symbolic link to it is followed and stays.
///
/// New content is written beside the file, synced and renamed over it, so an interruption or a full disk
/// leaves the old file whole. The new file has the old one's owner, permissions, extended attributes, flags and
/// SELinux label unless the options say otherwise. Other hard links keep the old content.
///
/// Without a mode, a file that is created with a secret in it gets `0600`, and a copy is no more readable than its source.
#[doc(alias = "atomic_move", alias = "set_fs_attributes_if_different")]
#[must_use = "call `ensure`"]
pub struct File {
    path: PathBuf,
    name_in_directory: Option<OsString>,
    origin: Option<Origin>,
    create: bool,
    options: FileOptions,
    handling: Handling,
}

/// Where the content comes from.
enum Origin {
    Bytes(Arc<Vec<u8>>),
    Source(PathBuf),
}

impl File {
    /// A file that must exist, unless it is given [`content`](Self::content) or a [`source`](Self::source).
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self {
            path: path.into(),
            name_in_directory: None,
            origin: None,
            create: false,
            options: FileOptions::new(),
            handling: Handling {
                times: Times::default(),
                follow: true,
                backup: false,
                validate: None,
                create_parents: false,
                diff: true,
            },
        }
    }

    /// Sets the content. A missing file is created.
    pub fn content(mut self, content: impl Into<Vec<u8>>) -> Self {
        self.origin = Some(Origin::Bytes(Arc::new(content.into())));
        self
    }

    /// Takes the content from another file on the host, in constant memory. A missing file is created.
    ///
    /// The mode `preserve` stands for the source's permissions. If the path is a directory or ends in a
    /// slash, the file goes into it under the source's name.
    #[doc(alias = "remote_src")]
    pub fn source(mut self, source: impl Into<PathBuf>) -> Self {
        self.origin = Some(Origin::Source(source.into()));
        self
    }

    /// Creates a missing file empty, if it is given no content. An existing file keeps what it holds.
    #[doc(alias = "touch")]
    pub fn create(mut self, create: bool) -> Self {
        self.create = create;
        self
    }

    /// Names the file in case the path is a directory or ends in a slash. [`Outcome::path`] says where it went.
    pub fn name_in_directory(mut self, name: impl Into<OsString>) -> Self {
        self.name_in_directory = Some(name.into());
        self
    }

    /// Sets the owner, the permissions and so on.
    pub fn options(mut self, options: &FileOptions) -> Self {
        self.options = options.clone();
        self
    }

    /// Sets the modification time.
    pub fn modified(mut self, time: impl Into<Timestamp>) -> Self {
        self.handling.times.modified = time.into();
        self
    }

    /// Sets the access time.
    pub fn accessed(mut self, time: impl Into<Timestamp>) -> Self {
        self.handling.times.accessed = time.into();
        self
    }

    /// Whether a symbolic link at the path is followed, as it is by default.
    ///
    /// If not, the file takes the link's place. Without content to put there, a link is an error.
    pub fn follow(mut self, follow: bool) -> Self {
        self.handling.follow = follow;
        self
    }

    /// Keeps a copy of the old content beside the file, named as Ansible names its backups.
    #[doc(alias = "backup_local")]
    pub fn backup(mut self, backup: bool) -> Self {
        self.handling.backup = backup;
        self
    }

    /// Has a command approve new content before it replaces the old. `%s` stands for the temporary file,
    /// which has the path's extension.
    ///
    /// The command is split into words as a shell would, but no shell runs it, and a dry run does not.
    pub fn validate<'a>(mut self, command: impl Into<Option<&'a str>>) -> Self {
        self.handling.validate = match command.into() {
            None | Some("") => None,
            Some(command) => Some(command.to_owned()),
        };
        self
    }

    /// Creates the directories above a new file.
    pub fn create_parents(mut self, create_parents: bool) -> Self {
        self.handling.create_parents = create_parents;
        self
    }

    /// Whether `--diff` shows this file, as it does by default.
    ///
    /// Turn it off for a file that may hold secrets which the module does not know.
    pub fn diff(mut self, diff: bool) -> Self {
        self.handling.diff = diff;
        self
    }

    /// Brings the file to this state.
    #[track_caller]
    pub fn ensure(&self, ctx: &mut Context) -> Result<Outcome> {
        let path = self.destination(ctx)?;
        self.converge(ctx, &path)
            .with_context(|| format!("cannot update {}", path.display()))
    }

    /// Brings the file to this state, with the content that `write` streams into the staged file.
    ///
    /// `write` is not called in a dry run, nor if the file already has the `expected` checksum. If it fails,
    /// or what it wrote has another checksum, the old file stays whole and the task unchanged. Content that
    /// turns out to equal the old is no change.
    #[cfg_attr(not(feature = "http"), allow(dead_code))]
    pub(crate) fn ensure_streamed(
        &self,
        ctx: &mut Context,
        expected: Option<&Checksum>,
        write: impl FnOnce(&Permit, &mut dyn Write) -> Result<()>,
    ) -> Result<Outcome> {
        let path = self.destination(ctx)?;
        Update::new(ctx, &self.handling, &path, &self.options)
            .and_then(|update| update.stream_content(ctx, expected, write))
            .with_context(|| format!("cannot update {}", path.display()))
    }

    /// The path or, if that is a directory and the file has a name, the file in it.
    pub(crate) fn destination(&self, ctx: &Context) -> Result<PathBuf> {
        let name = match (&self.name_in_directory, &self.origin) {
            (Some(name), _) => Some(name.as_os_str()),
            (None, Some(Origin::Source(source))) => source.file_name(),
            (None, _) => None,
        };
        let Some(name) = name else {
            return Ok(self.path.clone());
        };
        if !has_final_slash(&self.path) && !view::is_directory(ctx, &self.path) {
            return Ok(self.path.clone());
        }

        // A name with `/` or `..` could lead out of the directory.
        if Path::new(name).file_name() != Some(name) {
            let (name, directory) = (name.display(), self.path.display());
            return Err(format!("'{name}' is not a name for a file in {directory}").into());
        }
        Ok(self.path.join(name))
    }

    fn converge(&self, ctx: &mut Context, path: &Path) -> Result<Outcome> {
        let mut options = self.options.clone();
        let mut source_mode = None;
        let content = match &self.origin {
            None => None,
            Some(Origin::Bytes(bytes)) => Some(Content::Bytes(Arc::clone(bytes))),
            Some(Origin::Source(source)) => {
                let source = find_source(ctx, source)
                    .with_context(|| format!("cannot read the source {}", source.display()))?;
                if options.preserves_mode() {
                    options = options.mode(format!("{:04o}", source.mode));
                }
                source_mode = Some(source.mode);
                Some(source.content()?.clone())
            }
        };

        let mut update = Update::new(ctx, &self.handling, path, &options)?;
        update.source_mode = source_mode;
        match content {
            Some(content) => update.set_content(ctx, &content),
            None if self.create && update.is_missing() => {
                update.set_content(ctx, &Content::Bytes(Arc::default()))
            }
            None => update.keep_content(ctx),
        }
    }
}

/// The regular file that `source` leads to, which can be read.
fn find_source(ctx: &mut Context, source: &Path) -> Result<Entry> {
    let found = view::find(ctx, source, true)?;
    let Some(entry) = found.entry else {
        return dry_run::assume_file(ctx, &found.path);
    };
    let content = entry.content()?;
    if content.size().is_some() {
        content.open()?;
    }
    Ok(entry)
}
