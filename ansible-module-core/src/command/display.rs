//! A command line as a failed result shows it.

use std::ffi::{OsStr, OsString};

use crate::declaration::credential::looks_like_credential;
use crate::mask::HIDDEN;

/// Quoted for a shell, and without the value of a flag such as `--password`, declared secret or not.
pub fn command_line(program: &OsStr, args: &[OsString]) -> String {
    let mut words = vec![quoted(&program.to_string_lossy())];
    let mut follows_credential_flag = false;
    for arg in args {
        let arg = arg.to_string_lossy();
        if follows_credential_flag {
            words.push(HIDDEN.into());
        } else if let Some((name, _value)) = arg.split_once('=')
            && looks_like_credential(name)
        {
            words.push(format!("{}={HIDDEN}", quoted(name)));
        } else {
            words.push(quoted(&arg));
        }
        follows_credential_flag =
            arg.starts_with('-') && !arg.contains('=') && looks_like_credential(&arg);
    }
    words.join(" ")
}

/// Written by hand to use only escapes that masking sees through, which rules out the usual `'"'"'`.
fn quoted(word: &str) -> String {
    if !word.is_empty() && word.chars().all(needs_no_quotes) {
        return word.to_owned();
    }
    if !word.contains('\'') {
        return format!("'{word}'");
    }

    let mut escaped = String::new();
    for character in word.chars() {
        if matches!(character, '"' | '\\' | '$' | '`') {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    format!("\"{escaped}\"")
}

fn needs_no_quotes(character: char) -> bool {
    character.is_ascii_alphanumeric() || "@%+=:,./-_".contains(character)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_quoted_only_as_needed() {
        assert_eq!(quoted("a=/b,c"), "a=/b,c");
        assert_eq!(quoted(""), "''");
        assert_eq!(quoted("a $b"), "'a $b'");
        assert_eq!(quoted(r#"it's "$a` \"#), r#""it's \"\$a\` \\""#);
    }

    #[test]
    fn only_the_values_of_credentials_are_hidden() {
        let args = ["--password", "a", "--token=b", "c", "password", "d"].map(OsString::from);
        assert_eq!(
            command_line("login".as_ref(), &args),
            "login --password ******** --token=******** c password d"
        );
        let args = ["--secretKey", "a", "--accessKeyId=b"].map(OsString::from);
        assert_eq!(
            command_line("login".as_ref(), &args),
            "login --secretKey ******** --accessKeyId=********"
        );
    }
}
