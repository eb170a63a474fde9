//! Block-style YAML that a YAML 1.1 reader such as PyYAML reads back unchanged.
//!
//! Written by hand, since serde_yaml is unmaintained and follows YAML 1.2, where `yes` is a string.

use super::{Dict, Value, python};

const LINE_WIDTH: usize = 100;

/// A mapping as a YAML document.
pub fn to_yaml(dict: &Dict) -> String {
    if dict.is_empty() {
        return "{}\n".into();
    }
    let mut out = String::new();
    write_mapping(&mut out, dict, 0);
    out
}

/// Writes a value and ends its last line. It starts on the current line, and later lines get `indent`.
fn write_value(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Dict(dict) if is_block(value) => write_mapping(out, dict, indent),
        Value::List(items) if is_block(value) => write_list(out, items, indent),
        Value::String(text) if suits_literal_block(text) => write_literal_block(out, text, indent),
        Value::String(_) | Value::Bytes(_) => {
            let scalar = quoted(&python::to_text(value));
            out.push_str(&folded(&scalar, indent));
        }
        Value::Float(number) => out.push_str(&format!("{}\n", float(*number))),
        // YAML spells the rest as JSON does.
        _ => out.push_str(&format!("{value}\n")),
    }
}

fn write_mapping(out: &mut String, dict: &Dict, indent: usize) {
    for (index, (key, value)) in dict.iter().enumerate() {
        if index > 0 {
            write_indent(out, indent);
        }
        out.push_str(&quoted(key));
        if is_block(value) {
            out.push_str(":\n");
            write_indent(out, indent + 2);
        } else {
            out.push_str(": ");
        }
        write_value(out, value, indent + 2);
    }
}

fn write_list(out: &mut String, items: &[Value], indent: usize) {
    for (index, item) in items.iter().enumerate() {
        if index > 0 {
            write_indent(out, indent);
        }
        out.push_str("- ");
        write_value(out, item, indent + 2);
    }
}

fn write_literal_block(out: &mut String, text: &str, indent: usize) {
    out.push_str("|\n");
    for line in text.lines() {
        if !line.is_empty() {
            write_indent(out, indent);
        }
        out.push_str(line);
        out.push('\n');
    }
}

fn write_indent(out: &mut String, indent: usize) {
    out.push_str(&" ".repeat(indent));
}

/// Whether the value takes lines of its own. An empty list or mapping is written as `[]` or `{}`.
fn is_block(value: &Value) -> bool {
    match value {
        Value::List(items) => !items.is_empty(),
        Value::Dict(dict) => !dict.is_empty(),
        _ => false,
    }
}

fn float(number: f64) -> String {
    let text = python::float_repr(number);
    if !number.is_finite() {
        text.replace("inf", ".inf").replace("nan", ".nan")
    } else if text.contains('.') {
        text
    } else {
        // Without a point, YAML 1.1 reads `1e+16` as a string.
        text.replace('e', ".0e")
    }
}

/// Whether the text comes back unchanged from a block that starts with a bare `|`.
fn suits_literal_block(text: &str) -> bool {
    text.ends_with('\n')
        && !text.ends_with("\n\n")
        && !text.starts_with([' ', '\n'])
        && text
            .chars()
            .all(|character| character == '\n' || python::is_printable(character))
}

/// Whether the text is certain to be read as this same string without quotes.
fn is_plain(text: &str) -> bool {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_safe =
        |character: char| character.is_ascii_alphanumeric() || " _-.,/()=;".contains(character);

    let starts_as_word =
        text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_');
    let is_keyword = KEYWORDS.contains(&text.to_ascii_lowercase().as_str());
    starts_as_word && !is_keyword && !text.ends_with(' ') && text.chars().all(is_safe)
}

/// The text as a scalar, in double quotes if it needs them.
fn quoted(text: &str) -> String {
    if is_plain(text) {
        return text.to_owned();
    }

    let mut out = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '\n' | '\t' => out.extend(character.escape_default()),
            _ if python::is_printable(character) => out.push(character),
            _ => out += &python::numeric_escape(character),
        }
    }
    out + "\""
}

/// Breaks a long scalar at single spaces before a letter, where a reader joins the lines again.
fn folded(scalar: &str, indent: usize) -> String {
    let mut out = String::new();
    let mut column = indent;
    for word in scalar.split_inclusive(' ') {
        let may_break =
            word.starts_with(char::is_alphabetic) && !out.is_empty() && !out.ends_with("  ");
        if may_break && column + word.len() > LINE_WIDTH {
            // The line break takes the place of the space.
            out.pop();
            out += &format!("\n{:indent$}", "");
            column = indent;
        }
        out += word;
        column += word.len();
    }
    out + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    fn yaml_of(value: impl Into<Value>) -> String {
        to_yaml(&Dict::new().with("key", value))
    }

    #[test]
    fn blocks_are_indented() {
        let item = Dict::new().with("a", "one\n\ntwo\n").with("b", Dict::new());
        assert_eq!(
            yaml_of([item]),
            "key:\n  - a: |\n      one\n\n      two\n    b: {}\n"
        );
    }

    #[test]
    fn a_scalar_keeps_its_type() {
        assert_eq!(yaml_of("plain text"), "key: plain text\n");
        for text in ["No", "1.0", "a: b", "a #b", "", "a "] {
            assert_eq!(yaml_of(text), format!("key: \"{text}\"\n"));
        }
        assert_eq!(yaml_of(1e16), "key: 1.0e+16\n");
        assert_eq!(yaml_of(f64::NEG_INFINITY), "key: -.inf\n");
    }

    #[test]
    fn long_text_breaks_only_at_a_single_space() {
        let word = "w".repeat(LINE_WIDTH);
        assert_eq!(yaml_of(format!("{word} a")), format!("key: {word}\n  a\n"));
        assert_eq!(yaml_of(format!("{word}  a")), format!("key: {word}  a\n"));
    }
}
