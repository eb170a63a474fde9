//! The expansion of `$VARIABLE` and `~` in a `path` option.

use super::Environment;
use crate::sys::accounts;

/// Expands variables, then a leading `~`. What is unknown stays as it is written.
pub fn expand(path: &[u8], env: Environment<'_>) -> Vec<u8> {
    let path = expand_variables(path, env);
    expand_home(&path, env).unwrap_or(path)
}

fn expand_variables(path: &[u8], env: Environment<'_>) -> Vec<u8> {
    let mut expanded = Vec::new();
    let mut rest = path;
    while let Some(dollar) = find(rest, b'$') {
        expanded.extend(&rest[..dollar]);
        rest = &rest[dollar..];
        let Some(variable) = leading_variable(rest) else {
            break;
        };
        match str::from_utf8(variable.name).ok().and_then(env) {
            Some(value) => expanded.extend(value),
            None => expanded.extend(variable.written),
        }
        rest = &rest[variable.written.len()..];
    }
    expanded.extend(rest);
    expanded
}

struct Variable<'a> {
    name: &'a [u8],
    /// The whole of `$NAME` or `${NAME}`.
    written: &'a [u8],
}

/// `text` starts with `$`. There is no variable if a brace is never closed.
fn leading_variable(text: &[u8]) -> Option<Variable<'_>> {
    if text.starts_with(b"${") {
        let closing = find(text, b'}')?;
        return Some(Variable {
            name: &text[2..closing],
            written: &text[..=closing],
        });
    }
    let mut end = 1;
    while end < text.len() && (text[end].is_ascii_alphanumeric() || text[end] == b'_') {
        end += 1;
    }
    Some(Variable {
        name: &text[1..end],
        written: &text[..end],
    })
}

fn expand_home(path: &[u8], env: Environment<'_>) -> Option<Vec<u8>> {
    let after_tilde = path.strip_prefix(b"~")?;
    let user_end = find(after_tilde, b'/').unwrap_or(after_tilde.len());
    let (user, rest) = after_tilde.split_at(user_end);

    let mut expanded = match str::from_utf8(user).ok()? {
        "" => env("HOME").or_else(accounts::own_home)?,
        user => accounts::home_of(user)?,
    };
    while expanded.ends_with(b"/") {
        expanded.pop();
    }
    expanded.extend(rest);
    if expanded.is_empty() {
        expanded.push(b'/');
    }
    Some(expanded)
}

fn find(text: &[u8], wanted: u8) -> Option<usize> {
    text.iter().position(|byte| *byte == wanted)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn expanded(path: &str, home: &str) -> String {
        let env = |name: &str| match name {
            "HOME" => Some(home.into()),
            "APP_1" => Some("web".into()),
            _ => None,
        };
        String::from_utf8(expand(path.as_bytes(), &env)).unwrap()
    }

    #[test]
    fn expands_variables_with_and_without_braces() {
        assert_eq!(expanded("/$APP_1/${APP_1}s", "/"), "/web/webs");
    }

    #[test]
    fn leaves_alone_what_it_cannot_expand() {
        for path in [
            "$UNSET/${UNSET}",
            "a$",
            "${APP_1/$APP_1",
            "a/~",
            "~no-such-user/a",
        ] {
            assert_eq!(expanded(path, "/"), path);
        }
    }

    #[test]
    fn joins_the_home_directory_with_one_slash() {
        assert_eq!(expanded("~/a", "/home/web/"), "/home/web/a");
        assert_eq!(expanded("~/a", "/"), "/a");
        assert_eq!(expanded("~", "/"), "/");
    }
}
