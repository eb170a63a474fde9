//! Modules that exercise files from a static executable.

use std::path::{Path, PathBuf};

use ansible_module_core::ByteSize;
use ansible_module_core::files::{
    self, Directory, File, FileOptions, Link, Outcome, PathInfo, Timestamp,
};
use ansible_module_core::prelude::*;

/// Fill a file with one letter.
#[derive(ModuleArgs)]
#[module(name = "put_file", check_mode)]
pub struct PutFile {
    /// The file.
    path: PathBuf,
    /// Its size.
    #[arg(default = 4)]
    size: ByteSize,
    /// Whether to keep a backup.
    #[arg(default = false)]
    backup: bool,
    /// Command that approves the content.
    validate: Option<String>,
    #[arg(flatten)]
    file: FileOptions,
}

impl Module for PutFile {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let size = usize::try_from(self.size.get())?;
        File::new(self.path)
            .content(vec![b'n'; size])
            .options(&self.file)
            .backup(self.backup)
            .validate(self.validate.as_deref())
            .ensure(ctx)?;
        Ok(())
    }
}

/// Add a line to a file that exists.
#[derive(ModuleArgs)]
#[module(name = "add_line", check_mode)]
pub struct AddLine {
    /// The file.
    path: PathBuf,
    /// The line.
    line: String,
}

impl Module for AddLine {
    type Output = ();

    fn run(self, ctx: &mut Context) -> Result<()> {
        let content = files::read(&self.path)?.context("there is no such file")?;
        let mut text = String::from_utf8(content)?;
        if !text.lines().any(|line| line == self.line) {
            text += &format!("{}\n", self.line);
        }
        File::new(self.path).content(text).ensure(ctx)?;
        Ok(())
    }
}

#[derive(ModuleOutput)]
pub struct Placed {
    /// The path.
    dest: PathBuf,
    /// What is there.
    info: Option<PathInfo>,
}

impl Placed {
    fn of(outcome: &Outcome) -> Result<Self> {
        Ok(Self {
            dest: outcome.path().to_owned(),
            info: PathInfo::of(outcome.path())?,
        })
    }
}

/// Do what `ansible.builtin.file` does.
#[derive(ModuleArgs)]
#[module(name = "like_file", check_mode)]
pub struct LikeFile {
    /// The path.
    path: PathBuf,
    /// What should be there.
    state: State,
    /// A link's target.
    src: Option<PathBuf>,
    /// Whether to go through a tree.
    #[arg(default = false)]
    recurse: bool,
    /// Whether a link may replace a file.
    #[arg(default = false)]
    force: bool,
    /// Whether to follow links.
    #[arg(default = true)]
    follow: bool,
    /// Modification time.
    modification_time: Option<String>,
    /// Its format.
    #[arg(default = "%Y%m%d%H%M.%S")]
    modification_time_format: String,
    /// Access time.
    access_time: Option<String>,
    /// Its format.
    #[arg(default = "%Y%m%d%H%M.%S")]
    access_time_format: String,
    #[arg(flatten)]
    file: FileOptions,
}

#[derive(Choices, PartialEq)]
enum State {
    /// Nothing.
    Absent,
    /// A directory.
    Directory,
    /// A file that exists.
    File,
    /// A hard link.
    Hard,
    /// A symbolic link.
    Link,
    /// A file with new times.
    Touch,
}

impl Module for LikeFile {
    type Output = Placed;

    fn run(self, ctx: &mut Context) -> Result<Placed> {
        let modified = self.time(&self.modification_time, &self.modification_time_format)?;
        let accessed = self.time(&self.access_time, &self.access_time_format)?;
        let is_touch = self.state == State::Touch;

        let outcome = if self.state == State::Absent {
            files::remove_tree(ctx, &self.path)?
        } else if self.state == State::Link || self.state == State::Hard {
            self.link(ctx, modified, accessed)?
        } else if self.state == State::Directory || (is_touch && self.path.is_dir()) {
            Directory::new(&self.path)
                .options(&self.file)
                .modified(modified)
                .accessed(accessed)
                .follow(self.follow)
                .recurse(self.recurse)
                .follow_in_tree(self.follow)
                .ensure(ctx)?
        } else {
            File::new(&self.path)
                .create(is_touch)
                .options(&self.file)
                .modified(modified)
                .accessed(accessed)
                .follow(self.follow)
                .ensure(ctx)?
        };
        Placed::of(&outcome)
    }
}

impl LikeFile {
    fn time(&self, text: &Option<String>, format: &str) -> Result<Timestamp> {
        match text {
            Some(text) => Timestamp::parse(text, format),
            None if self.state == State::Touch => Ok(Timestamp::Now),
            None => Ok(Timestamp::Preserve),
        }
    }

    fn link(&self, ctx: &mut Context, modified: Timestamp, accessed: Timestamp) -> Result<Outcome> {
        let src = self.src.as_ref().context("src is required")?;
        if self.state == State::Hard {
            let link = Link::hard(&self.path, src).force(self.force);
            let link = link.modified(modified).accessed(accessed);
            return link.options(&self.file).ensure(ctx);
        }

        let target = self.path.parent().unwrap_or(Path::new("")).join(src);
        if !self.force && !target.exists() {
            return Err("src file does not exist".into());
        }
        let link = Link::new(&self.path, src).force(self.force);
        if !self.follow {
            return link.options(&self.file).ensure(ctx);
        }
        let outcome = link.ensure(ctx)?;
        if target.is_file() {
            let file = File::new(target).modified(modified).accessed(accessed);
            file.options(&self.file).ensure(ctx)?;
        }
        Ok(outcome)
    }
}

/// Do what `ansible.builtin.copy` does with `content`, or with `remote_src`.
#[derive(ModuleArgs)]
#[module(name = "like_copy", check_mode, required_one_of(src, content))]
pub struct LikeCopy {
    /// The file, or its directory.
    dest: PathBuf,
    /// A file on the host.
    src: Option<PathBuf>,
    /// The text.
    content: Option<String>,
    /// Whether to follow a link.
    #[arg(default = false)]
    follow: bool,
    /// Whether to keep a backup.
    #[arg(default = false)]
    backup: bool,
    /// Command that approves the content.
    validate: Option<String>,
    #[arg(flatten)]
    file: FileOptions,
}

impl Module for LikeCopy {
    type Output = Placed;

    fn run(self, ctx: &mut Context) -> Result<Placed> {
        let file = match self.src {
            Some(src) => File::new(&self.dest).source(src),
            None => File::new(&self.dest).content(self.content.unwrap_or_default()),
        };
        let outcome = file
            .create_parents(self.dest.to_string_lossy().ends_with('/'))
            .follow(self.follow)
            .backup(self.backup)
            .validate(self.validate.as_deref())
            .options(&self.file)
            .ensure(ctx)?;
        Placed::of(&outcome)
    }
}
