//! The command that approves new content, such as `visudo -cf %s`.

use std::ffi::OsString;
use std::path::Path;

use crate::command::Command;
use crate::task::Permit;
use crate::{ErrorContext, Result};

pub struct Validator {
    program: String,
    args: Vec<String>,
}

impl Validator {
    /// Splits the command into words as a shell would.
    pub fn parse(command: &str) -> Result<Self> {
        if !command.contains("%s") {
            return Err(format!("validate must contain %s: {command}").into());
        }
        let words = shlex::split(command).unwrap_or_default();
        let (program, args) = words
            .split_first()
            .context("validate has an unclosed quote")?;
        Ok(Self {
            program: program.clone(),
            args: args.to_vec(),
        })
    }

    /// Fails unless the command accepts the file `candidate`.
    pub fn run(&self, permit: &Permit, candidate: &Path) -> Result<()> {
        let mut command = Command::new(fill_in(&self.program, candidate));
        for arg in &self.args {
            command = command.arg(fill_in(arg, candidate));
        }
        command.run(permit).context("failed to validate")?;
        Ok(())
    }
}

/// Puts the path in place of `%s`, and `%` in place of `%%`.
fn fill_in(word: &str, path: &Path) -> OsString {
    let pieces: Vec<OsString> = word
        .split("%s")
        .map(|piece| piece.replace("%%", "%").into())
        .collect();
    pieces.join(path.as_os_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_path_goes_in_unchanged() {
        assert_eq!(fill_in("5%%=%s", Path::new("/a b/%%")), "5%=/a b/%%");
    }
}
