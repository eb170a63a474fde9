//! The executable's command line. It is read by hand, since a parser crate would outweigh a small module.

use std::ffi::OsString;
use std::path::PathBuf;

use crate::{Error, Result};

pub struct CommandLine {
    pub program: PathBuf,
    pub purpose: Purpose,
}

#[derive(Debug, PartialEq)]
pub enum Purpose {
    Help,
    Describe,
    CheckExamples,
    Serve,
    RunModule(RunOptions),
}

/// `[--module NAME] [--chdir DIRECTORY] [FILE | -]`
#[derive(Debug, Default, PartialEq)]
pub struct RunOptions {
    pub module: Option<String>,
    /// The launcher starts the executable from inside its cache, and says where the task should run.
    pub directory: Option<PathBuf>,
    /// The file with the arguments, or `-` for stdin.
    pub source: Option<PathBuf>,
}

impl CommandLine {
    pub fn parse(mut words: impl Iterator<Item = OsString>) -> Result<Self> {
        let program = PathBuf::from(words.next().unwrap_or_default());
        let words: Vec<OsString> = words.collect();
        let purpose = match words.first().and_then(|word| word.to_str()) {
            Some("--help" | "-h") => Purpose::Help,
            Some("--describe") => Purpose::Describe,
            Some("--check-examples") => Purpose::CheckExamples,
            Some("--serve") => Purpose::Serve,
            _ => Purpose::RunModule(RunOptions::parse(&words)?),
        };
        Ok(Self { program, purpose })
    }
}

impl RunOptions {
    fn parse(mut words: &[OsString]) -> Result<Self> {
        let mut options = Self::default();
        while let [flag, value, rest @ ..] = words {
            if flag == "--module" {
                options.module = value.to_str().map(String::from);
            } else if flag == "--chdir" {
                options.directory = Some(value.into());
            } else {
                return Err(Error::msg(
                    "expected one file of JSON arguments; see --help",
                ));
            }
            words = rest;
        }
        options.source = words.first().map(PathBuf::from);
        Ok(options)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn purpose(line: &str) -> Result<Purpose> {
        Ok(CommandLine::parse(line.split(' ').map(OsString::from))?.purpose)
    }

    #[test]
    fn the_launchers_line_names_a_module_a_directory_and_stdin() {
        let expected = RunOptions {
            module: Some("motd".into()),
            directory: Some("/srv".into()),
            source: Some("-".into()),
        };
        let parsed = purpose("web --module motd --chdir /srv -").unwrap();
        assert_eq!(parsed, Purpose::RunModule(expected));
    }

    #[test]
    fn two_files_are_an_error() {
        let error = purpose("web a.json b.json").unwrap_err();
        assert!(error.to_string().starts_with("expected one file"));
    }
}
