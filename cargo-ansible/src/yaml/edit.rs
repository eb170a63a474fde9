//! Adding lines to a YAML file of the author's, and taking them out again, while every other byte stays.
//!
//! It goes by indentation, which is only a guess. So each edit is parsed, and counts only if it means what it should.

use std::ops::Range;

use ansible_module_core::{Dict, Value};

use super::{document, scalar};

/// What each of our lines ends with.
pub const MARK: &str = "  # cargo-ansible";

/// Whether the line ends with the mark. A formatter may have changed the spaces.
pub fn is_ours(line: &str) -> bool {
    let Some((code, comment)) = line.rsplit_once('#') else {
        return false;
    };
    !code.trim().is_empty() && comment.trim() == "cargo-ansible"
}

/// One value that a file needs.
pub struct Entry {
    /// The keys that lead to it.
    pub path: Vec<String>,
    pub value: String,
    /// Whether it is an item of the list at `path`, and not the value there.
    pub is_item: bool,
}

impl Entry {
    pub fn value(path: &[&str], value: &str) -> Self {
        Self {
            path: path.iter().map(|key| key.to_string()).collect(),
            value: value.to_owned(),
            is_item: false,
        }
    }

    pub fn item(path: &[&str], value: &str) -> Self {
        Self {
            is_item: true,
            ..Self::value(path, value)
        }
    }

    /// Its lines from the key at `depth` on.
    fn lines(&self, depth: usize) -> Vec<String> {
        let mut lines = Vec::new();
        let mut indent = String::new();
        for key in &self.path[depth..] {
            lines.push(format!("{indent}{}:", written(key)));
            indent += "  ";
        }
        match lines.last_mut() {
            Some(last) if !self.is_item => *last += &format!(" {}", written(&self.value)),
            _ => lines.push(format!("{indent}- {}", written(&self.value))),
        }
        lines
    }

    /// `None` if something else is in its place.
    pub fn added_to(&self, old: &Value, depth: usize) -> Option<Value> {
        match (self.path.get(depth), old) {
            (Some(key), Value::Null | Value::Dict(_)) => {
                let inner = self.added_to(&old[key.as_str()], depth + 1)?;
                Some(
                    old.as_dict()
                        .cloned()
                        .unwrap_or_else(Dict::new)
                        .with(key, inner)
                        .into(),
                )
            }
            (None, Value::Null | Value::List(_)) if self.is_item => {
                let mut items = vec![Value::from(&self.value)];
                items.extend_from_slice(old.as_list().unwrap_or_default());
                Some(items.into())
            }
            (None, Value::Null) => Some(Value::from(&self.value)),
            _ => None,
        }
    }
}

fn written(text: &str) -> String {
    let is_word = text.starts_with(char::is_alphabetic)
        && text
            .chars()
            .all(|character| character.is_alphanumeric() || "_./".contains(character));
    if is_word && text == scalar::resolve(text) {
        text.to_owned()
    } else {
        Value::from(text).to_string()
    }
}

/// The text with the entry, or `None` if there is no sure way to add it.
pub fn add(text: &str, entry: &Entry) -> Option<String> {
    let expected = entry.added_to(&document(text).ok()?, 0)?;
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let lines: Vec<&str> = text.split_inclusive('\n').collect();
    let place = Place::find(&lines, &entry.path);

    let mut edited = lines[..place.line].concat();
    if !edited.is_empty() && !edited.ends_with('\n') {
        edited += newline;
    }
    for line in entry.lines(place.depth) {
        edited += &format!("{}{line}{MARK}{newline}", " ".repeat(place.indent));
    }
    edited += &lines[place.line..].concat();
    (document(&edited).ok()? == expected).then_some(edited)
}

/// Where new lines go.
struct Place {
    line: usize,
    indent: usize,
    /// How many of the keys are there already.
    depth: usize,
}

impl Place {
    /// At the top of the innermost block that exists, or else at the end of the file.
    fn find(lines: &[&str], path: &[String]) -> Self {
        let mut block = 0..lines.len();
        let mut place = Self {
            line: lines.len(),
            indent: 0,
            depth: 0,
        };
        loop {
            if let Some(indent) = lines[block.clone()].iter().find_map(|line| indent_of(line)) {
                place.indent = indent;
            }
            let Some(key) = path.get(place.depth) else {
                return place;
            };
            let is_it = |&number: &usize| {
                indent_of(lines[number]) == Some(place.indent) && key_of(lines[number]) == Some(key)
            };
            let Some(number) = block.find(is_it) else {
                return place;
            };
            block = children(lines, number);
            place = Self {
                line: number + 1,
                indent: place.indent + 2,
                depth: place.depth + 1,
            };
        }
    }
}

/// The text without our lines. One under which the author has put lines of their own stays.
pub fn without_ours(text: &str) -> String {
    let mut lines: Vec<&str> = text.split_inclusive('\n').collect();
    for number in (0..lines.len()).rev() {
        if is_ours(lines[number]) {
            let has_children = lines[children(&lines, number)]
                .iter()
                .any(|line| indent_of(line).is_some());
            if !has_children {
                lines.remove(number);
            }
        }
    }
    lines.concat()
}

/// The lines below a key. The items of its list may have the key's own indentation.
fn children(lines: &[&str], parent: usize) -> Range<usize> {
    let is_item = |line: &str| line.trim_start().starts_with('-');
    let own = indent_of(lines[parent]).unwrap_or(0);
    let may_have_items = lines[parent]
        .split('#')
        .next()
        .is_some_and(|code| code.trim_end().ends_with(':'));
    for (number, line) in lines.iter().enumerate().skip(parent + 1) {
        match indent_of(line) {
            Some(indent) if indent == own && may_have_items && is_item(line) => {}
            Some(indent) if indent <= own => return parent + 1..number,
            _ => {}
        }
    }
    parent + 1..lines.len()
}

/// `None` for a line without content.
fn indent_of(line: &str) -> Option<usize> {
    let line = line.trim_start_matches('\u{feff}');
    let content = line.trim_start();
    if content.is_empty() || content.starts_with(['#', '%']) || line.starts_with("---") {
        return None;
    }
    Some(line.len() - content.len())
}

fn key_of(line: &str) -> Option<&str> {
    let (key, _) = line.split_once(':')?;
    Some(key.trim_matches([' ', '"', '\'', '\u{feff}']))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_takes_the_style_of_its_neighbours_and_leaves_no_trace() {
        let route = Entry::value(&["routing", "modules", "on"], "a.b");
        let item = Entry::item(&["ignore"], "*.json");
        for (entry, before, after) in [
            (&route, "", "routing:§\n  modules:§\n    \"on\": a.b§\n"),
            (
                &route,
                "---\n# Top.\nrouting: # Why.\n    'modules':\n\n        old: x\nz: 1\n",
                "---\n# Top.\nrouting: # Why.\n    'modules':\n        \"on\": a.b§\n\n        old: x\nz: 1\n",
            ),
            (
                &route,
                "\u{feff}routing:\r\n  lookup:\r\n    modules: x\r\n",
                "\u{feff}routing:\r\n  modules:§\r\n    \"on\": a.b§\r\n  lookup:\r\n    modules: x\r\n",
            ),
            (
                &item,
                "ignore:\n- a\nz: 1\n",
                "ignore:\n- \"*.json\"§\n- a\nz: 1\n",
            ),
            (
                &item,
                "ignore:\n# None.\nz: 1\n",
                "ignore:\n  - \"*.json\"§\n# None.\nz: 1\n",
            ),
            (&item, "z: 1\n", "z: 1\nignore:§\n  - \"*.json\"§\n"),
        ] {
            let after = after.replace('§', MARK);
            assert_eq!(add(before, entry).as_ref(), Some(&after));
            assert_eq!(without_ours(&after), before);
        }
        assert!(add("z: 1", &item).unwrap().starts_with("z: 1\nignore:"));
    }

    #[test]
    fn what_is_not_sure_is_not_done() {
        let item = Entry::item(&["ignore"], "x");
        for text in [
            "ignore: []\n",
            "ignore: null\n",
            "ignore: text\n",
            "{z: 1}\n",
            "z: 1\n...\n",
            "ignore: &a\n- y\nother: *a\n",
            "z: [\n",
        ] {
            assert_eq!(add(text, &item), None, "{text}");
        }
    }

    #[test]
    fn the_mark_is_known_however_it_is_spaced() {
        for mark in [
            " # cargo-ansible",
            "\t#cargo-ansible ",
            "    #  cargo-ansible\r",
        ] {
            let text = format!("z: 1\nignore:{mark}\n  - x{mark}\n");
            assert_eq!(without_ours(&text), "z: 1\n");
        }
        let theirs = "# cargo-ansible\nz: 1 # cargo-ansible needs this\n";
        assert_eq!(without_ours(theirs), theirs);
    }

    #[test]
    fn a_key_of_ours_stays_if_the_author_has_built_on_it() {
        let text = format!("ignore:{MARK}\n  - x{MARK}\n  - theirs\n");
        assert_eq!(without_ours(&text), format!("ignore:{MARK}\n  - theirs\n"));
    }
}
