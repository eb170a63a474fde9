//! A command line as a failed result shows it.

use std::ffi::{OsStr, OsString};

use crate::declaration::credential::looks_like_credential;
use crate::mask::HIDDEN;

/// Quoted for a shell, and without the value of a flag such as `--password`, declared secret or not.
pub fn command_line(program: &OsStr, args: &[OsString]) -> String {
    let mut words = vec![quoted(&program.to_string_lossy())];
    let mut follows_credential_flag = false;
    for arg in args.iter().map(|arg| arg.to_string_lossy()) {
        words.push(match arg.split_once('=') {
            _ if follows_credential_flag => HIDDEN.into(),
            Some((name, _)) if looks_like_credential(name) => format!("{}={HIDDEN}", quoted(name)),
            _ => quoted(&arg),
        });
        follows_credential_flag =
            arg.starts_with('-') && !arg.contains('=') && looks_like_credential(&arg);
    }
    words.join(" ")
}

/// Uses only escapes that masking sees through, which rules out the usual `'"'"'`.
fn quoted(word: &str) -> String {
    if !word.is_empty()
        && word
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "@%+=:,./-_".contains(character))
    {
        word.into()
    } else if word.contains('\'') {
        let escape = |character| {
            "\"\\$`"
                .contains(character)
                .then_some('\\')
                .into_iter()
                .chain([character])
        };
        format!("\"{}\"", String::from_iter(word.chars().flat_map(escape)))
    } else {
        format!("'{word}'")
    }
}
