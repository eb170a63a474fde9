//! Filters and a test for Jinja, each an ordinary function.

use ansible_module_core::prelude::*;
use ansible_module_core::{filter, jinja_test};

#[derive(Choices, Clone, Copy)]
pub enum Base {
    /// Units of `kB`, `MB` and so on.
    Decimal = 1000,
    /// Units of `KiB`, `MiB` and so on.
    Binary = 1024,
}

/// Write a number of bytes for people to read.
///
/// # Returns
///
/// Text such as `1.5 KiB`.
///
/// # Examples
///
/// ```yaml
/// size: "{{ 1536 | larkspur.web.human_bytes }}"
/// ```
#[filter]
pub fn human_bytes(
    /// Number of bytes.
    size: f64,
    /// Ratio of one unit to the next.
    #[arg(default = Base::Binary)]
    base: Base,
) -> Result<String> {
    if !(size.is_finite() && size >= 0.0) {
        return Err(Error::msg(format!(
            "human_bytes expects a non-negative number, got {size}"
        )));
    }
    let units = match base {
        Base::Decimal => ["kB", "MB", "GB", "TB", "PB", "EB"],
        Base::Binary => ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"],
    };
    let step = f64::from(base as u16);
    if size < step {
        return Ok(format!("{} B", size.floor()));
    }

    let mut amount = size / step;
    let mut unit = 0;
    // The margin keeps rounding from giving `1024.0 KiB`.
    while amount >= step - 0.05 && unit + 1 < units.len() {
        amount /= step;
        unit += 1;
    }
    Ok(format!("{amount:.1} {}", units[unit]))
}

/// Turn lines of `key=value` into a dictionary.
///
/// Blank lines and those that start with `#` are skipped. A line is split at its first `=`.
///
/// # Examples
///
/// ```yaml
/// settings: "{{ 'a=1' | larkspur.web.kv_to_dict }}"
/// ```
#[filter]
pub fn kv_to_dict(
    /// The lines, as one string or as a list.
    text: Value,
) -> Result<Dict> {
    let text = join_lines(&text).context("kv_to_dict expects a string or a list of strings")?;
    let text = text.trim_start_matches('\u{feff}');

    let mut dict = Dict::new();
    for (index, line) in text.lines().enumerate() {
        let line = line.trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        let Some((key, value)) = line.split_once('=') else {
            return Err(Error::msg(format!("line {} has no '=': {line}", index + 1)));
        };
        dict.insert(key.trim(), value.trim());
    }
    Ok(dict)
}

/// A string as it is, or a list of strings as one text.
fn join_lines(text: &Value) -> Option<String> {
    let Some(items) = text.as_list() else {
        return text.as_str().map(String::from);
    };
    let mut lines = Vec::new();
    for item in items {
        lines.push(item.as_str()?);
    }
    Some(lines.join("\n"))
}

/// Hide the values of keys that look sensitive.
///
/// Gives a copy with `********` under each key that contains password, secret, token or key, at any depth.
///
/// # Notes
///
/// - This makes output tidier, and is no security control: it goes by the names of keys alone.
///
/// # Examples
///
/// ```yaml
/// shown: "{{ settings | larkspur.web.mask_secrets }}"
/// ```
#[filter]
pub fn mask_secrets(
    /// Any data.
    data: Value,
) -> Value {
    match data {
        Value::Dict(dict) => {
            let mut masked = Dict::new();
            for (key, value) in dict {
                if is_sensitive(&key) {
                    masked.insert(key, "********");
                } else {
                    masked.insert(key, mask_secrets(value));
                }
            }
            Value::Dict(masked)
        }
        Value::List(items) => items.into_iter().map(mask_secrets).collect(),
        other => other,
    }
}

fn is_sensitive(key: &str) -> bool {
    let key = key.to_lowercase();
    let words = ["password", "secret", "token", "key"];
    words.iter().any(|word| key.contains(word))
}

/// Split a list into shorter lists.
///
/// # Examples
///
/// ```yaml
/// pairs: "{{ [1, 2, 3] | larkspur.web.chunk(2) }}"
/// ```
#[filter]
pub fn chunk(
    /// List to split.
    items: &[Value],
    /// Most items in each part.
    n: i64,
) -> Result<Vec<Vec<Value>>> {
    let size = usize::try_from(n).unwrap_or(0);
    if size == 0 {
        return Err(Error::msg(format!(
            "chunk expects a size of at least 1, got {n}"
        )));
    }
    Ok(items.chunks(size).map(|part| part.to_vec()).collect())
}

/// Whether a string is a semantic version.
///
/// See [the specification](https://semver.org).
///
/// # Examples
///
/// ```yaml
/// is_release: "{{ '1.4.2' is larkspur.web.semver }}"
/// ```
#[jinja_test]
pub fn semver(
    /// String to examine.
    text: &str,
) -> bool {
    ::semver::Version::parse(text).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_round_into_the_next_unit() {
        let shown = [0.0, 1023.0, 1024.0, 1536.0, 1048575.0]
            .map(|size| human_bytes(size, Base::Binary).unwrap());
        assert_eq!(shown, ["0 B", "1023 B", "1.0 KiB", "1.5 KiB", "1.0 MiB"]);
    }

    #[test]
    fn a_line_without_a_value_is_named() {
        assert_eq!(
            kv_to_dict("a=1\r\n\r\noops".into())
                .unwrap_err()
                .to_string(),
            "line 3 has no '=': oops"
        );
    }
}
