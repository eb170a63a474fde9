//! One of the author's files, with our lines brought up to date.

use std::fs;
use std::path::{Path, PathBuf};

use ansible_module_core::__private::tool::to_yaml;
use ansible_module_core::{ErrorContext, Result, Value, files};

use crate::tree::{File, temporary};
use crate::yaml;
use crate::yaml::edit::{self, Entry, MARK};

/// Stands before the mark in a file that was there, and empty, so that the file stays when our lines go.
const WAS_EMPTY: &str = " # keep this file";

pub struct Edit {
    pub path: PathBuf,
    old: String,
    new: String,
    /// Whether the file is the author's, though it has no line of theirs.
    was_empty: bool,
    /// What it needs, and the author has to add: to a YAML file, or to one of lines.
    missing_entries: Value,
    missing_lines: Vec<String>,
}

impl Edit {
    /// The file without our lines. One that does not exist is empty.
    pub(super) fn start(path: PathBuf) -> Result<Self> {
        let bytes = files::read(&path)?;
        let exists = bytes.is_some();
        let old = String::from_utf8(bytes.unwrap_or_default())
            .ok()
            .with_context(|| format!("{} is not text in UTF-8; save it as that", path.display()))?;
        Ok(Self {
            new: edit::without_ours(&old),
            was_empty: exists && (old.is_empty() || old.contains(WAS_EMPTY)),
            old,
            path,
            missing_entries: Value::Null,
            missing_lines: Vec::new(),
        })
    }

    /// What it says so far.
    pub(super) fn document(&self) -> Result<Value> {
        yaml::document(&self.new).with_context(|| format!("cannot read {}", self.path.display()))
    }

    /// What it says on disk, with our lines.
    pub(super) fn saved_document(&self) -> Result<Value> {
        yaml::document(&self.old).with_context(|| format!("cannot read {}", self.path.display()))
    }

    pub(super) fn leave_to_author(&mut self, entry: &Entry) {
        if let Some(merged) = entry.added_to(&self.missing_entries, 0) {
            self.missing_entries = merged;
        }
    }

    /// The text that the author has to merge into it.
    pub fn missing(&self) -> String {
        match self.missing_entries.as_dict() {
            Some(entries) => to_yaml(entries),
            None => self.missing_lines.join("\n"),
        }
    }

    pub(super) fn add_entries(&mut self, entries: &[Entry]) {
        for entry in entries {
            match edit::add(&self.new, entry) {
                Some(edited) => self.new = edited,
                None => self.leave_to_author(entry),
            }
        }
        self.note_if_it_was_empty();
        // The author may have moved our lines.
        let meaning = |text: &str| yaml::document(text).ok();
        if self.new.contains(MARK) && meaning(&self.new) == meaning(&self.old) {
            self.new = self.old.clone();
        }
    }

    /// For a file of lines: each without its comment.
    pub(super) fn entries(&self) -> Vec<String> {
        let mut entries = Vec::new();
        for line in self.new.trim_start_matches('\u{feff}').lines() {
            entries.push(
                line.split(" #")
                    .next()
                    .unwrap_or_default()
                    .trim()
                    .to_owned(),
            );
        }
        entries
    }

    pub(super) fn add_lines(&mut self, lines: &[String]) {
        // It may be the file of another release, which needs other lines.
        let is_shared = self.path.is_symlink();
        if is_shared {
            self.new = self.old.clone();
        }
        let newline = if self.old.contains("\r\n") {
            "\r\n"
        } else {
            "\n"
        };
        let present = self.entries();
        for line in lines {
            if present.contains(line) {
                continue;
            }
            if is_shared {
                self.missing_lines.push(line.clone());
                continue;
            }
            if !self.new.is_empty() && !self.new.ends_with('\n') {
                self.new += newline;
            }
            self.new += &format!("{line}{MARK}{newline}");
        }
        self.note_if_it_was_empty();
        // The author may have sorted them, or spaced them otherwise.
        if sorted_words(&self.new) == sorted_words(&self.old) {
            self.new = self.old.clone();
        }
    }

    fn note_if_it_was_empty(&mut self) {
        if self.was_empty && !self.new.contains(WAS_EMPTY) {
            self.new = self.new.replacen(MARK, &format!("{WAS_EMPTY}{MARK}"), 1);
        }
    }

    /// Removes what a killed build has left beside it.
    pub fn sweep(&self) -> Result<()> {
        temporary::sweep(self.path.parent().unwrap_or(&self.path))
    }

    /// Whether a build has made the file, or is about to.
    pub(super) fn is_wholly_ours(&self) -> bool {
        !self.was_empty && !self.new.is_empty() && edit::without_ours(&self.new).is_empty()
    }

    pub fn changes_file(&self) -> bool {
        self.new != self.old
    }

    /// A file that a build has made goes with our lines.
    pub fn write(&self) -> Result<()> {
        if self.new.is_empty() && !self.was_empty {
            fs::remove_file(&self.path)?;
            return Ok(());
        }
        replace(&self.path, &self.new)
    }
}

fn sorted_words(text: &str) -> Vec<Vec<&str>> {
    let mut lines: Vec<Vec<&str>> = text
        .lines()
        .map(|line| line.split_whitespace().collect())
        .collect();
    lines.sort_unstable();
    lines
}

/// A link stays a link, and the file keeps its permissions.
fn replace(path: &Path, text: &str) -> Result<()> {
    let Ok(real_path) = path.canonicalize() else {
        return File::plain(text).write(path);
    };
    let permissions = real_path.metadata()?.permissions();
    File::plain(text).write_with(&real_path, permissions)
}
