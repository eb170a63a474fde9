//! A module that reads and changes its state by running a program.

use std::path::PathBuf;

use ansible_module_core::command::Command;
use ansible_module_core::prelude::*;

/// Set a key in a git configuration file.
///
/// A key with several values is left with only `value`. One that stands without `=` counts as empty.
///
/// # Requirements
///
/// - git
#[derive(ModuleArgs)]
#[module(name = "git_setting", check_mode, sandbox, examples = include_str!("git_setting.yml"))]
pub struct GitSetting {
    /// Configuration file.
    #[arg(default = "~/.gitconfig", alias = "file")]
    path: PathBuf,
    /// Key, such as `user.name`.
    #[arg(alias = "name")]
    key: String,

    /// Whether the key should be set.
    #[arg(default = "present")]
    state: State,
}

#[derive(Choices)]
enum State {
    /// Set it.
    Present {
        /// Value that the key should have.
        value: String,
    },
    /// Remove it.
    Absent,
}

#[derive(ModuleOutput)]
pub struct Setting {
    /// Values that the key had before the task.
    previous: Vec<String>,
}

impl Module for GitSetting {
    type Output = Setting;

    fn run(self, ctx: &mut Context) -> Result<Setting> {
        let previous = self.current_values()?;
        let wanted = match &self.state {
            State::Present { value } => vec![value.clone()],
            State::Absent => Vec::new(),
        };

        ctx.converge(&previous, &wanted, |permit| match wanted.first() {
            Some(value) => self.git_config(&["--replace-all"]).arg(value).run(permit),
            None => self.git_config(&["--unset-all"]).run(permit),
        })?;
        Ok(Setting { previous })
    }
}

impl GitSetting {
    fn current_values(&self) -> Result<Vec<String>> {
        let output = self
            .git_config(&["--null", "--get-all"])
            .allow_exit_codes([1])
            .query()?;
        // Git exits with 1 both for a key that is not set and, with a message, for one that is malformed.
        if output.rc() == 1 && !output.stderr().is_empty() {
            return Err(Error::msg(output.stderr().trim()));
        }
        let values = output.stdout();
        Ok(values.split_terminator('\0').map(String::from).collect())
    }

    /// The command `git config --file PATH OPTIONS -- KEY`.
    fn git_config(&self, options: &[&str]) -> Command {
        Command::new("git")
            .args(["config", "--file"])
            .arg(&self.path)
            .args(options)
            .args(["--", &self.key])
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use ansible_module_core::testing::{Task, json};

    use super::GitSetting;

    /// Whether the test must be skipped. In CI it fails instead.
    fn lacks_git() -> bool {
        if ansible_module_core::command::find_program("git").is_ok() {
            return false;
        }
        assert!(std::env::var_os("CI").is_none(), "CI needs git");
        // The test harness would swallow what `eprintln!` prints.
        writeln!(std::io::stderr(), "skipped: needs git").unwrap();
        true
    }

    #[test]
    fn sets_and_unsets_text_that_looks_like_an_option() {
        if lacks_git() {
            return;
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("config");
        let run = |args| {
            Task::<GitSetting>::new(args)
                .watch_dir(folder.path())
                .assert_idempotent()
        };
        assert!(
            run(json!({"path": path, "key": "alias.x", "value": "--help $HOME\n; true"})).changed()
        );
        let removal = run(json!({"path": path, "key": "alias.x", "state": "absent"}));
        assert_eq!(removal["previous"], json!(["--help $HOME\n; true"]));
    }

    #[test]
    fn a_malformed_key_fails_in_a_dry_run_too() {
        if lacks_git() {
            return;
        }
        let result =
            Task::<GitSetting>::new(json!({"path": "/dev/null", "key": "nodot", "value": "1"}))
                .check();
        assert!(
            result.msg().contains("does not contain a section"),
            "{result}"
        );
    }
}
