//! Block-style YAML that a YAML 1.1 reader such as PyYAML reads back unchanged.

use super::{Dict, Value, python};

const LINE_WIDTH: usize = 100;

pub fn to_yaml(dict: &Dict) -> String {
    let mut out = String::new();
    mapping(&mut out, dict, 0);
    if dict.is_empty() { "{}\n".into() } else { out }
}

/// Writes entries, of which the first continues the current line.
fn mapping(out: &mut String, dict: &Dict, indent: usize) {
    for (index, (key, value)) in dict.iter().enumerate() {
        *out += &" ".repeat(if index == 0 { 0 } else { indent });
        *out += &quoted(key);
        out.push(':');
        if is_block(value) {
            out.push('\n');
            *out += &" ".repeat(indent + 2);
        } else {
            out.push(' ');
        }
        node(out, value, indent + 2);
    }
}

fn is_block(value: &Value) -> bool {
    !value.items().is_empty() || value.as_dict().is_some_and(|dict| !dict.is_empty())
}

fn node(out: &mut String, value: &Value, indent: usize) {
    match value {
        Value::Dict(dict) if is_block(value) => mapping(out, dict, indent),
        Value::List(items) if is_block(value) => {
            for (index, item) in items.iter().enumerate() {
                *out += &" ".repeat(if index == 0 { 0 } else { indent });
                *out += "- ";
                node(out, item, indent + 2);
            }
        }
        Value::String(text) if suits_literal_block(text) => {
            *out += "|\n";
            for line in text.lines() {
                *out += &format!(
                    "{:width$}{line}\n",
                    "",
                    width = if line.is_empty() { 0 } else { indent }
                );
            }
        }
        Value::String(_) | Value::Bytes(_) => {
            *out += &folded(&quoted(&python::to_text(value)), indent)
        }
        Value::Float(number) => *out += &format!("{}\n", float(*number)),
        _ => *out += &format!("{value}\n"),
    }
}

fn float(number: f64) -> String {
    match python::float_repr(number) {
        text if !number.is_finite() => text.replace("inf", ".inf").replace("nan", ".nan"),
        text if text.contains('.') => text,
        text => text.replace('e', ".0e"),
    }
}

fn suits_literal_block(text: &str) -> bool {
    text.ends_with('\n')
        && !text.ends_with("\n\n")
        && !text.starts_with([' ', '\n'])
        && text
            .chars()
            .all(|character| character == '\n' || python::is_printable(character))
}

fn quoted(text: &str) -> String {
    const KEYWORDS: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let plain = text.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && !text.ends_with(' ')
        && text
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || " _-.,/()=;".contains(character))
        && !KEYWORDS
            .iter()
            .any(|keyword| keyword.eq_ignore_ascii_case(text));
    if plain {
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
            out.pop();
            out += &format!("\n{:indent$}", "");
            column = indent;
        }
        out += word;
        column += word.len();
    }
    out + "\n"
}
