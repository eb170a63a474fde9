//! The format of dotenv files. Parsed by hand, since the usual crates expand `$NAME` in values.

use std::collections::HashMap;

use ansible_module_core::prelude::*;

const BLANKS: [char; 2] = [' ', '\t'];

/// Errors give the line's number and not its text, which may be secret.
pub fn parse(text: &str) -> Result<HashMap<String, String>> {
    let mut values = HashMap::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let (line, later_lines) = split_first_line(rest);
        if line.starts_with('#') {
            rest = later_lines.trim_start();
            continue;
        }

        let place = || format!("line {}", line_number(text, rest));
        let Some(equals) = line.find('=') else {
            return Err(Error::msg("expected KEY=value").context(place()));
        };
        let key = without_export(&line[..equals]).trim();
        // A quoted value may go on past this line.
        let (value, after_value) = read_value(&rest[equals + 1..]).with_context(place)?;
        values.insert(key.to_owned(), value);
        rest = after_value.trim_start();
    }
    Ok(values)
}

/// The number of the line on which `rest`, the unread end of `text`, starts.
fn line_number(text: &str, rest: &str) -> usize {
    let read = &text[..text.len() - rest.len()];
    read.matches('\n').count() + 1
}

fn split_first_line(text: &str) -> (&str, &str) {
    text.split_once('\n').unwrap_or((text, ""))
}

/// Drops the word `export` before a key. `exporter`, and `export` alone, are keys themselves.
fn without_export(key: &str) -> &str {
    match key.strip_prefix("export") {
        Some(name) if name.starts_with(BLANKS) && !name.trim().is_empty() => name,
        _ => key,
    }
}

/// The value at the start of the text, and the lines after it.
fn read_value(text: &str) -> Result<(String, &str)> {
    let start = text.trim_start_matches(BLANKS);
    if let Some(inner) = start.strip_prefix('\'') {
        let (value, later_lines) = read_quoted(inner, '\'')?;
        return Ok((value.to_owned(), later_lines));
    }
    if let Some(inner) = start.strip_prefix('"') {
        let (value, later_lines) = read_quoted(inner, '"')?;
        return Ok((value.replace("\\\"", "\""), later_lines));
    }

    let (mut value, later_lines) = split_first_line(text);
    for comment_start in [" #", "\t#"] {
        if let Some((before, _comment)) = value.split_once(comment_start) {
            value = before;
        }
    }
    Ok((value.trim().to_owned(), later_lines))
}

/// The text up to the closing quote, and the lines after it.
fn read_quoted(text: &str, quote: char) -> Result<(&str, &str)> {
    for (position, _) in text.match_indices(quote) {
        let value = &text[..position];
        let is_escaped = quote == '"' && value.ends_with('\\');
        if is_escaped {
            continue;
        }
        let (trailing, later_lines) = split_first_line(&text[position + 1..]);
        let trailing = trailing.trim();
        if !trailing.is_empty() && !trailing.starts_with('#') {
            return Err(Error::msg("there is text after the closing quote"));
        }
        return Ok((value, later_lines));
    }
    Err(Error::msg("a quote is never closed"))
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
    fn an_error_is_located_and_not_quoted() {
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
