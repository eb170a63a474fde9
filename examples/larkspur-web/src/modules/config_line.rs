use std::ffi::OsString;
use std::path::PathBuf;

use ansible_module_core::files::{self, File, FileOptions};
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
/// - A symbolic link is followed, but `mode` is not applied through it.
#[derive(ModuleArgs)]
#[module(name = "config_line", check_mode, examples = include_str!("config_line.yml"))]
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
        let pattern = self
            .regexp
            .as_deref()
            .map(python_regex::compile)
            .transpose()
            .context("regexp is not valid")?;
        let line = self.line.as_ref().map(|line| line.as_encoded_bytes());
        let old = match files::read(&self.path)? {
            Some(content) => content,
            None if self.state == State::Absent => return Ok(Edit { backup: None }),
            None if self.create => Vec::new(),
            None => {
                return Err(Error::msg(format!(
                    "Destination {} does not exist !",
                    self.path.display()
                ))
                .with_field("rc", 257));
            }
        };
        let lines = Vec::from_iter(old.split_inclusive(|byte| *byte == b'\n'));
        let new = match self.state {
            State::Present => with_line(
                lines,
                line.context("line is required with state=present")?,
                pattern.as_ref(),
            ),
            State::Absent => without_line(lines, line, pattern.as_ref()),
        };
        let options = if self.path.is_symlink() {
            self.file.clone().mode(Value::Null)
        } else {
            self.file.clone()
        };
        if options != self.file {
            ctx.warn("As in lineinfile, mode is not applied through a symbolic link. Name the file itself.");
        }
        let file = File::new(&self.path)
            .content(new)
            .options(&options)
            .backup(self.backup);
        let outcome = file
            .validate(self.validate.as_deref())
            .create_parents(self.create)
            .ensure(ctx)?;
        Ok(Edit {
            backup: outcome.backup().map(Into::into),
        })
    }
}

fn with_line(lines: Vec<&[u8]>, wanted: &[u8], pattern: Option<&Regex>) -> Vec<u8> {
    let matched = pattern.and_then(|pattern| lines.iter().rposition(|line| pattern.is_match(line)));
    let Some(index) = matched.or_else(|| {
        lines
            .iter()
            .rposition(|line| without_ending(line) == wanted)
    }) else {
        let is_open = lines
            .last()
            .is_some_and(|last| without_ending(last) == *last);
        return [
            &lines.concat()[..],
            if is_open { &b"\n"[..] } else { b"" },
            wanted,
            b"\n",
        ]
        .concat();
    };
    let ending = if wanted.ends_with(b"\n") {
        &b""[..]
    } else {
        b"\n"
    };
    [&lines[..index], &[wanted, ending], &lines[index + 1..]]
        .concat()
        .concat()
}

fn without_line(
    mut lines: Vec<&[u8]>,
    unwanted: Option<&[u8]>,
    pattern: Option<&Regex>,
) -> Vec<u8> {
    lines.retain(|line| {
        !pattern.map_or(Some(without_ending(line)) == unwanted, |pattern| {
            pattern.is_match(line)
        })
    });
    lines.concat()
}

fn without_ending(line: &[u8]) -> &[u8] {
    &line[..line
        .iter()
        .rposition(|byte| !b"\r\n".contains(byte))
        .map_or(0, |last| last + 1)]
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
