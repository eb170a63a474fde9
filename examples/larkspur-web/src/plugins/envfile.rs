use std::collections::HashMap;

use ansible_module_core::controller::{Controller, Lookup, LookupContext};
use ansible_module_core::prelude::*;

/// Read values from a dotenv file on the controller.
///
/// A line is `KEY=value`, optionally after `export`. A value may stand in single or double quotes, and
/// then span lines. Values are literal: nothing in them is expanded, and the only escape is `\"` inside
/// double quotes. A `#` after a space starts a comment.
///
/// # Terms
///
/// Keys to read.
///
/// # Returns
///
/// The value of each key.
#[derive(ModuleArgs)]
#[module(
    name = "envfile",
    examples = "url: \"{{ lookup('larkspur.web.envfile', 'DB_URL', file='prod.env') }}\"\n"
)]
pub struct EnvFile {
    /// File to read.
    #[arg(default = ".env", var = "larkspur_envfile", env = "LARKSPUR_ENVFILE")]
    #[arg(ini(section = "larkspur", key = "envfile"))]
    file: String,
    /// Value for a key that the file lacks. Without it, such a key is an error.
    default: Option<String>,
    /// Have ansible-core 2.22 and later mask the values in all output.
    #[arg(default = false)]
    sensitive: bool,
}

impl Lookup for EnvFile {
    type Term = String;
    type Item = String;

    fn run(
        self,
        keys: Vec<String>,
        ctx: &mut LookupContext,
        controller: &Controller,
    ) -> Result<Vec<String>> {
        let values = parse(&super::text_file::read(controller, &self.file)?).context(&self.file)?;
        let value = |key: &String| {
            let value = values.get(key).or(self.default.as_ref());
            value
                .cloned()
                .with_context(|| format!("key {key} is not in {}", self.file))
        };
        let found = keys.iter().map(value).collect::<Result<Vec<_>>>()?;
        if self.sensitive {
            ctx.secret(found.clone());
        }
        Ok(found)
    }
}

/// Errors give the line's number and not its text, which may be secret.
fn parse(text: &str) -> Result<HashMap<String, String>> {
    let mut values = HashMap::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (line, mut after) = rest.split_once('\n').unwrap_or((rest, ""));
        if !line.starts_with('#') {
            let place = || {
                format!(
                    "line {}",
                    1 + text[..text.len() - rest.len()].matches('\n').count()
                )
            };
            let (key, _) = line
                .split_once('=')
                .context("expected KEY=value")
                .with_context(place)?;
            let value;
            (value, after) = read_value(&rest[key.len() + 1..]).with_context(place)?;
            let exported = key
                .strip_prefix("export")
                .filter(|name| name.starts_with([' ', '\t']) && !name.trim().is_empty());
            values.insert(exported.unwrap_or(key).trim().into(), value);
        }
        rest = after.trim_start();
    }
    Ok(values)
}

/// The value at the start of the text, and the lines after it.
fn read_value(text: &str) -> Result<(String, &str)> {
    let start = text.trim_start_matches([' ', '\t']);
    let Some(quote) = start
        .chars()
        .next()
        .filter(|first| matches!(first, '"' | '\''))
    else {
        let (line, after) = text.split_once('\n').unwrap_or((text, ""));
        let end = [" #", "\t#"]
            .iter()
            .filter_map(|comment| line.find(comment))
            .min()
            .unwrap_or(line.len());
        return Ok((line[..end].trim().into(), after));
    };
    let inner = &start[1..];
    let closes = |(at, _): &(usize, &str)| quote == '\'' || !inner[..*at].ends_with('\\');
    let (end, _) = inner
        .match_indices(quote)
        .find(closes)
        .context("a quote is never closed")?;
    let (trailing, after) = inner[end + 1..]
        .split_once('\n')
        .unwrap_or((&inner[end + 1..], ""));
    if !trailing.trim().is_empty() && !trailing.trim().starts_with('#') {
        return Err(Error::msg("there is text after the closing quote"));
    }
    Ok((
        if quote == '"' {
            inner[..end].replace("\\\"", "\"")
        } else {
            inner[..end].into()
        },
        after,
    ))
}

#[cfg(test)]
mod tests {
    use super::parse;

    #[test]
    fn values_stay_literal() {
        let values = parse(
            "# c\n export A = 1 # c\nB=\"x # $y \\\"z\\\"\" # c\nC='{{ 1 }}\n2'\nD=a#b\nE=\nexporter=\\n",
        )
        .unwrap();
        let read = ["A", "B", "C", "D", "E", "exporter"].map(|key| values[key].as_str());
        assert_eq!(read, ["1", "x # $y \"z\"", "{{ 1 }}\n2", "a#b", "", "\\n"]);
    }

    #[test]
    fn a_mistake_is_located_and_not_quoted() {
        assert_eq!(
            parse("A=1\n\nhunter2").unwrap_err().to_string(),
            "line 3: expected KEY=value"
        );
        assert_eq!(
            parse("A='hunter2\n").unwrap_err().to_string(),
            "line 1: a quote is never closed"
        );
    }
}
