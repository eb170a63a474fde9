//! Pieces of Rust source: literals, attributes and comments.

use ansible_module_core::__private::tool::python;
use ansible_module_core::Value;

const COMMENT_WIDTH: usize = 96;
const SETTINGS_WIDTH: usize = 68;

/// A value as the derive's attributes take it.
pub fn literal(value: &Value) -> String {
    match value {
        Value::String(_) | Value::Bytes(_) => format!("{:?}", python::to_text(value)),
        Value::Float(number) if !number.is_finite() => format!("\"{number}\""),
        Value::List(items) => {
            let items: Vec<String> = items.iter().map(literal).collect();
            format!("[{}]", items.join(", "))
        }
        Value::Dict(dict) => {
            let entries: Vec<String> = dict
                .iter()
                .map(|(key, item)| format!("{key:?}: {}", literal(item)))
                .collect();
            format!("{{{}}}", entries.join(", "))
        }
        other => other.to_string(),
    }
}

/// A literal for several lines of text: raw, unless a character needs an escape.
pub fn multiline_literal(text: &str) -> String {
    let is_plain = |character| character == '\n' || python::is_printable(character);
    if !text.chars().all(is_plain) {
        return format!("{text:?}");
    }
    let mut hashes = String::from("#");
    while text.contains(&format!("\"{hashes}")) {
        hashes.push('#');
    }
    format!("r{hashes}\"\n{text}\"{hashes}")
}

/// `#[name(settings)]`, spread over several attributes where one would be too long.
pub fn attribute(name: &str, settings: Vec<String>) -> String {
    let mut lines: Vec<String> = Vec::new();
    for setting in settings {
        match lines.last_mut() {
            Some(line) if line.len() + setting.len() < SETTINGS_WIDTH => {
                *line += &format!(", {setting}")
            }
            _ => lines.push(setting),
        }
    }
    lines
        .iter()
        .map(|line| format!("#[{name}({line})]\n"))
        .collect()
}

/// Comment lines. No character of the text can end the comment, and no line starts like a list item.
pub fn wrap(first_prefix: &str, prefix: &str, text: &str) -> String {
    // The joiners are invisible too, but words and emoji are spelt with them.
    let is_kept =
        |character| python::is_printable(character) || matches!(character, '\u{200c}' | '\u{200d}');
    let text = text.replace(|character| !is_kept(character), " ");
    let mut finished = String::new();
    let mut line = first_prefix.to_owned();
    for (index, word) in text.split_whitespace().enumerate() {
        if index > 0 {
            if line.len() + word.len() >= COMMENT_WIDTH && can_start_line(word) {
                finished += &format!("{line}\n");
                line = prefix.to_owned();
            } else {
                line.push(' ');
            }
        }
        line += word;
    }
    format!("{finished}{}\n", line.trim_end())
}

fn can_start_line(word: &str) -> bool {
    word.starts_with(char::is_alphabetic) || word.starts_with(['`', '(', '"'])
}

#[cfg(test)]
mod tests {
    use super::{multiline_literal, wrap};

    #[test]
    fn text_cannot_leave_its_comment_or_literal() {
        assert_eq!(wrap("// ", "// ", "a\nb\rc"), "// a b c\n");
        assert_eq!(multiline_literal("\"#"), "r##\"\n\"#\"##");
    }

    #[test]
    fn a_wrapped_line_never_starts_like_a_list_item() {
        let long = "x".repeat(95);
        let wrapped = wrap("// ", "// ", &format!("{long} - next"));
        assert_eq!(wrapped, format!("// {long} -\n// next\n"));
    }
}
