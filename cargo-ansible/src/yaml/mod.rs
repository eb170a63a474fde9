//! Reading YAML as Ansible does, by version 1.1: `yes` is true, and `0644` is octal.

pub mod edit;
mod scalar;
mod text;

use std::collections::HashMap;
use std::path::Path;

use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};
use libyaml_safer::{EventData, Parser, ScalarStyle};

pub use text::read_text;

const MAX_DEPTH: usize = 128;
/// Aliases of aliases could otherwise fill the memory.
const MAX_ALIASED_BYTES: usize = 64 << 20;

/// The one document of a file, or null if it has none.
pub fn document(text: &str) -> Result<Value> {
    let mut documents = documents(text.trim_start_matches('\u{feff}'))?;
    documents.retain(|document| !document.is_null());
    if documents.len() > 1 {
        return Err(Error::msg("it has more than one document"));
    }
    Ok(documents.pop().unwrap_or_default())
}

pub fn read_document(path: &Path) -> Result<Value> {
    document(&read_text(path)?).with_context(|| format!("cannot read {}", path.display()))
}

pub fn documents(text: &str) -> Result<Vec<Value>> {
    // The parser panics where a block of text ends without a line break.
    let mut text = text.to_owned();
    if !text.ends_with('\n') {
        text.push('\n');
    }
    let mut reader = Reader {
        parser: Parser::new(),
        anchors: HashMap::new(),
        aliased_bytes: 0,
    };
    reader.parser.set_input(text.as_bytes());
    let mut documents = Vec::new();
    loop {
        match reader.parser.parse()?.data {
            EventData::StreamEnd => return Ok(documents),
            EventData::DocumentStart { .. } => documents.extend(reader.value(0)?),
            _ => {}
        }
    }
}

struct Reader<'a> {
    parser: Parser<&'a [u8]>,
    anchors: HashMap<String, Value>,
    aliased_bytes: usize,
}

impl Reader<'_> {
    /// Gives nothing at the end of a list or mapping.
    fn value(&mut self, depth: usize) -> Result<Option<Value>> {
        let event = self.parser.parse()?;
        let line = event.start_mark.line + 1;
        if depth > MAX_DEPTH {
            return Err(Error::msg(format!(
                "line {line}: nesting deeper than {MAX_DEPTH} levels"
            )));
        }
        let (value, anchor) = match event.data {
            EventData::Alias { anchor } => return Ok(Some(self.alias(&anchor, line)?)),
            EventData::Scalar {
                anchor,
                tag,
                value,
                style,
                ..
            } => match tag.as_deref() {
                Some("!vault") => (VAULTED.into(), anchor),
                None if style == ScalarStyle::Plain => (scalar::resolve(&value), anchor),
                _ => (value.into(), anchor),
            },
            EventData::SequenceStart { anchor, .. } => (self.list(depth + 1)?, anchor),
            EventData::MappingStart { anchor, .. } => {
                (self.mapping(depth + 1, line)?.into(), anchor)
            }
            _ => return Ok(None),
        };
        if let Some(anchor) = anchor {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    fn alias(&mut self, anchor: &str, line: u64) -> Result<Value> {
        let Some(value) = self.anchors.get(anchor) else {
            return Err(Error::msg(format!(
                "line {line}: there is no anchor `{anchor}`"
            )));
        };
        self.aliased_bytes += value.to_string().len();
        if self.aliased_bytes > MAX_ALIASED_BYTES {
            return Err(Error::msg(format!(
                "line {line}: the aliases expand too far"
            )));
        }
        Ok(value.clone())
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        while let Some(item) = self.value(depth)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn mapping(&mut self, depth: usize, line: u64) -> Result<Dict> {
        let mut merged = Dict::new();
        let mut own = Dict::new();
        while let Some(key) = self.value(depth)? {
            let value = self.value(depth)?.unwrap_or_default();
            let key = match key {
                Value::String(key) => key,
                Value::Dict(_) | Value::List(_) => {
                    return Err(Error::msg(format!(
                        "line {line}: a value that starts with `{{{{` needs quotes"
                    )));
                }
                other => other.to_string(),
            };
            if key == "<<" {
                // Of several merged mappings, the first wins.
                let sources = value.as_list().unwrap_or(std::slice::from_ref(&value));
                for source in sources.iter().rev().filter_map(Value::as_dict) {
                    merged.extend(source.clone());
                }
            } else {
                own.insert(key, value);
            }
        }
        merged.extend(own);
        Ok(merged)
    }
}

/// Stands for a value that only Ansible can decrypt. It passes wherever a template does.
pub const VAULTED: &str = "{{ !vault }}";

#[cfg(test)]
mod tests {
    #[test]
    fn what_ansible_reads_is_read() {
        for (text, expected) in [
            ("version: \"1.0.0\"# bump\n", r#"{"version": "1.0.0"}"#),
            ("tags: [a,\nb]\n", r#"{"tags": ["a", "b"]}"#),
            (
                "a:\n  b: {c: 1,\nd: 2}\n",
                r#"{"a": {"b": {"c": 1, "d": 2}}}"#,
            ),
            ("a: \"one\ntwo\"\n", r#"{"a": "one two"}"#),
            ("a: |-\n  last line", r#"{"a": "last line"}"#),
        ] {
            assert_eq!(super::document(text).unwrap().to_string(), expected);
        }
    }

    #[test]
    fn scalars_and_merges_follow_yaml_1_1() {
        let text = "base: &b {k: 1}\nm: {<<: *b, j: ~}\nv: [yes, 'yes', yEs, Off, 0644, 089, 0x1f, 1_000, 1:30, 80:80, 1.10, 1e3, 1.2.3, -5]";
        let expected = r#"{"base": {"k": 1}, "m": {"k": 1, "j": null}, "v": [true, "yes", "yEs", false, 420, "089", 31, 1000, 90, "80:80", 1.1, "1e3", "1.2.3", -5]}"#;
        assert_eq!(super::documents(text).unwrap()[0].to_string(), expected);
    }
}
