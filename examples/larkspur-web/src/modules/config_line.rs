//! A module that edits a file, with a diff, a backup and validation.

use std::ffi::OsString;
use std::path::PathBuf;

use ansible_module_core::files::{self, CurrentContent, File, FileOptions};
use ansible_module_core::prelude::*;
use regex::bytes::Regex;

use crate::{State, python_regex};

/// Keep a line in a file, or out of it.
///
/// The options mean what they mean in M(ansible.builtin.lineinfile). Other lines keep their exact bytes.
///
/// # Notes
///
/// - `regexp` is read as Python reads it. Look-around, back-references, possessive repetition and
///   a few rare spellings, such as octal escapes, are refused.
/// - A symbolic link is followed, and `mode` applies to the file that it leads to.
/// - Tasks on one machine take turns at the file, so several hosts can delegate to one.
#[derive(ModuleArgs)]
#[module(name = "config_line", check_mode, sandbox, examples = include_str!("config_line.yml"))]
#[module(required_if(state = State::Present, line), required_one_of(line, regexp))]
pub struct ConfigLine {
    /// File to edit.
    #[arg(alias = "dest", alias = "destfile", alias = "name")]
    path: PathBuf,
    /// Line that should be there. It is appended unless it is there or `regexp` finds one to replace.
    #[arg(alias = "value")]
    line: Option<OsString>,
    /// With `state=present`, the last line that matches is replaced. With `state=absent`, all are removed.
    #[arg(alias = "regex")]
    regexp: Option<String>,
    /// Whether the line should be there.
    #[arg(default = State::Present)]
    state: State,
    /// Create the file and its directory if they are missing.
    #[arg(default = false)]
    create: bool,
    /// Keep a timestamped copy of the old file.
    #[arg(default = false)]
    backup: bool,
    /// Command that must accept the new content, with `%s` for its temporary file.
    validate: Option<String>,
    #[arg(flatten)]
    file: FileOptions,
}

#[derive(ModuleOutput)]
pub struct Edit {
    /// The backup, if one was made.
    backup: Option<PathBuf>,
}

impl Module for ConfigLine {
    type Output = Edit;

    fn run(self, ctx: &mut Context) -> Result<Edit> {
        let pattern = match &self.regexp {
            Some(regexp) => Some(python_regex::compile(regexp).context("regexp is not valid")?),
            None => None,
        };
        let line = self.line.as_ref().map(|line| line.as_encoded_bytes());

        let old = match files::current_content(ctx, &self.path)? {
            CurrentContent::Known(content) => content,
            CurrentContent::Unknown => {
                ctx.change("edit a file that only a real run would fetch", |_| Ok(()))?;
                return Ok(Edit { backup: None });
            }
            _ if self.state == State::Absent => return Ok(Edit { backup: None }),
            _ if self.create => Vec::new(),
            _ => {
                let message = format!("Destination {} does not exist !", self.path.display());
                return Err(Error::msg(message).with_field("rc", 257));
            }
        };
        let new = match self.state {
            State::Present => {
                let line = line.context("line is required with state=present")?;
                with_line(&old, line, pattern.as_ref())
            }
            State::Absent => without_line(&old, line, pattern.as_ref()),
        };

        let outcome = File::new(&self.path)
            .content(new)
            .options(&self.file)
            .backup(self.backup)
            .validate(self.validate.as_deref())
            .create_parents(self.create)
            .ensure(ctx)?;
        Ok(Edit {
            backup: outcome.backup().map(PathBuf::from),
        })
    }
}

/// The content with `wanted` in place of an old line, or else at the end.
fn with_line(content: &[u8], wanted: &[u8], pattern: Option<&Regex>) -> Vec<u8> {
    let lines = split_lines(content);
    let Some(index) = line_to_replace(&lines, wanted, pattern) else {
        return append_line(content, wanted);
    };

    let mut new = lines[..index].concat();
    new.extend(wanted);
    if !wanted.ends_with(b"\n") {
        new.push(b'\n');
    }
    new.extend(lines[index + 1..].concat());
    new
}

/// The last line that matches the pattern, or else the last that is already as wanted.
fn line_to_replace(lines: &[&[u8]], wanted: &[u8], pattern: Option<&Regex>) -> Option<usize> {
    if let Some(pattern) = pattern
        && let Some(index) = lines.iter().rposition(|line| pattern.is_match(line))
    {
        return Some(index);
    }
    lines
        .iter()
        .rposition(|line| without_ending(line) == wanted)
}

fn append_line(content: &[u8], line: &[u8]) -> Vec<u8> {
    let mut new = content.to_vec();
    let lacks_ending = !content.is_empty() && without_ending(content) == content;
    if lacks_ending {
        new.push(b'\n');
    }
    new.extend(line);
    new.push(b'\n');
    new
}

/// The content without the lines that match the pattern or, if there is none, that equal `unwanted`.
fn without_line(content: &[u8], unwanted: Option<&[u8]>, pattern: Option<&Regex>) -> Vec<u8> {
    let mut new = Vec::new();
    for line in split_lines(content) {
        let is_unwanted = match pattern {
            Some(pattern) => pattern.is_match(line),
            None => unwanted == Some(without_ending(line)),
        };
        if !is_unwanted {
            new.extend(line);
        }
    }
    new
}

/// Each line keeps its ending.
fn split_lines(content: &[u8]) -> Vec<&[u8]> {
    content.split_inclusive(|byte| *byte == b'\n').collect()
}

fn without_ending(mut line: &[u8]) -> &[u8] {
    while line.ends_with(b"\n") || line.ends_with(b"\r") {
        line = &line[..line.len() - 1];
    }
    line
}

#[cfg(test)]
mod tests {
    use ansible_module_core::testing::{Task, json};

    use super::ConfigLine;

    #[test]
    fn creates_replaces_and_removes() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("conf.d/app.conf");
        for (args, content) in [
            (
                json!({"path": path, "line": "port=80", "create": true, "mode": "0640"}),
                "port=80\n",
            ),
            (json!({"path": path, "line": "tls=on"}), "port=80\ntls=on\n"),
            (
                json!({"path": path, "line": "port=443", "regexp": "^port=\\d+$", "backup": true}),
                "port=443\ntls=on\n",
            ),
            (
                json!({"path": path, "regexp": "^tls", "state": "absent"}),
                "port=443\n",
            ),
        ] {
            assert!(
                Task::<ConfigLine>::new(args)
                    .watch_dir(folder.path())
                    .assert_idempotent()
                    .changed()
            );
            assert_eq!(std::fs::read_to_string(&path).unwrap(), content);
        }
    }
}
