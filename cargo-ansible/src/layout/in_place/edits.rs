//! One of the author's files, with our lines brought up to date.

use std::fs;
use std::path::{Path, PathBuf};

use ansible_module_core::{ErrorContext, Result, Value, files};

use crate::tree::File;
use crate::yaml;
use crate::yaml::edit::{self, Entry, MARK};

pub struct Edit {
    pub path: PathBuf,
    old: String,
    new: String,
    /// The lines that it needs, and that the author has to add.
    pub missing: Vec<String>,
}

impl Edit {
    /// The file without our lines. One that does not exist is empty.
    pub(super) fn start(path: PathBuf) -> Result<Self> {
        let bytes = files::read(&path)?.unwrap_or_default();
        let old = String::from_utf8(bytes)
            .ok()
            .with_context(|| format!("{} is not text in UTF-8; save it as that", path.display()))?;
        Ok(Self {
            new: edit::without_ours(&old),
            old,
            path,
            missing: Vec::new(),
        })
    }

    /// What it says so far.
    pub(super) fn document(&self) -> Result<Value> {
        yaml::document(&self.new).with_context(|| format!("cannot read {}", self.path.display()))
    }

    pub(super) fn add_entries(&mut self, entries: &[Entry]) {
        for entry in entries {
            match edit::add(&self.new, entry) {
                Some(edited) => self.new = edited,
                None => self.missing.extend(entry.lines(0)),
            }
        }
        // The author may have moved our lines.
        let meaning = |text: &str| yaml::document(text).ok();
        if self.new.contains(MARK) && meaning(&self.new) == meaning(&self.old) {
            self.new = self.old.clone();
        }
    }

    /// For a file of lines, which may end in a comment.
    pub(super) fn add_lines(&mut self, lines: &[String]) {
        let newline = if self.old.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        for line in lines {
            if self
                .new
                .lines()
                .any(|own| own.split(" #").next().unwrap_or_default().trim() == line)
            {
                continue;
            }
            if !self.new.is_empty() && !self.new.ends_with('\n') {
                self.new += newline;
            }
            self.new += &format!("{line}{MARK}{newline}");
        }
        // The author may have sorted them.
        if sorted_lines(&self.new) == sorted_lines(&self.old) {
            self.new = self.old.clone();
        }
    }

    pub fn changes_file(&self) -> bool {
        self.new != self.old
    }

    /// A file that held only our lines goes with them.
    pub fn write(&self) -> Result<()> {
        if self.new.is_empty() {
            fs::remove_file(&self.path)?;
            return Ok(());
        }
        replace(&self.path, &self.new)
    }
}

fn sorted_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text.lines().collect();
    lines.sort_unstable();
    lines
}

/// A link stays a link, and the file keeps its permissions.
fn replace(path: &Path, text: &str) -> Result<()> {
    let Ok(real_path) = path.canonicalize() else {
        return File::plain(text).write(path);
    };
    let permissions = real_path.metadata()?.permissions();
    File::plain(text).write(&real_path)?;
    Ok(fs::set_permissions(real_path, permissions)?)
}
