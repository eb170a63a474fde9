//! A module's result, printed for a person.

use ansible_module_core::__private::tool::to_yaml;
use ansible_module_core::{Result, Value};
use similar::TextDiff;

use crate::terminal::{self, AnsiColor, paint};

/// The keys that are shown in a form of their own. All others are listed as YAML.
const SPECIAL_KEYS: [&str; 8] = [
    "failed",
    "skipped",
    "changed",
    "warnings",
    "deprecations",
    "diff",
    "msg",
    "exception",
];

pub fn show(name: &str, result: &Value, check_mode: bool) -> Result<()> {
    for key in ["warnings", "deprecations"] {
        for notice in result[key].as_list().unwrap_or_default() {
            if let Some(message) = notice.as_str().or(notice["msg"].as_str()) {
                terminal::warning(message);
            }
        }
    }

    let mut text = String::new();
    let debug_lines = result["invocation"]["debug"].as_list().unwrap_or_default();
    for line in debug_lines.iter().filter_map(Value::as_str) {
        text += &format!("{} {line}\n", paint(AnsiColor::Blue, "debug:"));
    }
    match &result["diff"] {
        Value::List(diffs) => text.extend(diffs.iter().map(unified_diff)),
        diff => text += &unified_diff(diff),
    }
    let (color, status) = status(result, check_mode);
    text += &format!("{} {name}\n", paint(color, format!("{status}:")));
    if let Some(message) = result["msg"].as_str() {
        text += &format!("  {message}\n");
    }
    for line in result["exception"].as_str().unwrap_or_default().lines() {
        text += &format!("  {line}\n");
    }

    let mut fields = result.as_dict().cloned().unwrap_or_default();
    for key in SPECIAL_KEYS {
        fields.remove(key);
    }
    if result["invocation"]["module_args"].is_null() {
        fields.remove("invocation");
    }
    if !fields.is_empty() {
        for line in to_yaml(&fields).lines() {
            text += &format!("  {line}\n");
        }
    }
    terminal::print(&text)
}

fn status(result: &Value, check_mode: bool) -> (AnsiColor, &'static str) {
    let is = |flag: &str| result[flag] == Value::Bool(true);
    if is("failed") && is("changed") {
        (AnsiColor::Red, "failed after a change")
    } else if is("failed") {
        (AnsiColor::Red, "failed")
    } else if is("skipped") {
        (AnsiColor::Cyan, "skipped")
    } else if is("changed") && check_mode {
        (AnsiColor::Yellow, "would change")
    } else if is("changed") {
        (AnsiColor::Yellow, "changed")
    } else {
        (AnsiColor::Green, "ok")
    }
}

fn unified_diff(diff: &Value) -> String {
    if let Some(prepared) = diff["prepared"].as_str() {
        return prepared.into();
    }
    let before = side_text(&diff["before"]);
    let after = side_text(&diff["after"]);
    let unified = TextDiff::from_lines(&before, &after)
        .unified_diff()
        .header(&header(diff, "before"), &header(diff, "after"))
        .to_string();
    unified.lines().map(colored_line).collect()
}

fn side_text(side: &Value) -> String {
    match side.as_dict() {
        Some(mapping) => to_yaml(mapping),
        None => side.as_str().unwrap_or_default().into(),
    }
}

fn header(diff: &Value, side: &str) -> String {
    let key = format!("{side}_header");
    match diff[key.as_str()].as_str() {
        Some(header) => format!("{side}: {header}"),
        None => side.into(),
    }
}

fn colored_line(line: &str) -> String {
    match line.chars().next() {
        Some('+') => paint(AnsiColor::Green, line) + "\n",
        Some('-') => paint(AnsiColor::Red, line) + "\n",
        _ => format!("{line}\n"),
    }
}
