//! The expansion of `$VARIABLE` and `~` in a `path` option.

use super::Environment;
use crate::sys::accounts;

pub fn expand(path: &[u8], env: Environment<'_>) -> Vec<u8> {
    let path = expand_variables(path, env);
    expand_home(&path, env).unwrap_or(path)
}

fn expand_variables(mut rest: &[u8], env: Environment<'_>) -> Vec<u8> {
    let mut expanded = Vec::new();
    while let Some(at) = rest.iter().position(|byte| *byte == b'$') {
        expanded.extend(&rest[..at]);
        let after = &rest[at + 1..];
        let (name, length) = if let Some(braced) = after.strip_prefix(b"{") {
            let Some(end) = braced.iter().position(|byte| *byte == b'}') else {
                return [&expanded, &rest[at..]].concat();
            };
            (&braced[..end], end + 2)
        } else {
            let end = after
                .iter()
                .take_while(|byte| byte.is_ascii_alphanumeric() || **byte == b'_')
                .count();
            (&after[..end], end)
        };
        let value = std::str::from_utf8(name).ok().and_then(env);
        expanded.extend(value.as_deref().unwrap_or(&rest[at..=at + length]));
        rest = &after[length..];
    }
    [&expanded, rest].concat()
}

fn expand_home(path: &[u8], env: Environment<'_>) -> Option<Vec<u8>> {
    let after = path.strip_prefix(b"~")?;
    let (user, rest) = after.split_at(
        after
            .iter()
            .position(|byte| *byte == b'/')
            .unwrap_or(after.len()),
    );
    let mut home = match std::str::from_utf8(user).ok()? {
        "" => env("HOME").or_else(accounts::own_home)?,
        user => accounts::home_of(user)?,
    };
    while home.pop_if(|byte| *byte == b'/').is_some() {}
    home.extend(rest);
    Some(if home.is_empty() { b"/".to_vec() } else { home })
}
