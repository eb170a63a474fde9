//! Reading YAML as Ansible does, by version 1.1: `yes` is true, and `0644` is octal.

pub mod edit;
mod scalar;
mod text;

use std::collections::HashMap;
use std::path::Path;

use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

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
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        aliased_bytes: 0,
    };
    let mut documents = Vec::new();
    loop {
        let (event, _place) = reader.parser.next_token()?;
        match event {
            Event::StreamEnd => return Ok(documents),
            Event::DocumentStart => documents.extend(reader.value(0)?),
            _ => {}
        }
    }
}

struct Reader<'a> {
    parser: Parser<std::str::Chars<'a>>,
    anchors: HashMap<usize, Value>,
    aliased_bytes: usize,
}

impl Reader<'_> {
    /// Gives nothing at the end of a list or mapping.
    fn value(&mut self, depth: usize) -> Result<Option<Value>> {
        let (event, place) = self.parser.next_token()?;
        let line = place.line();
        if depth > MAX_DEPTH {
            return Err(Error::msg(format!(
                "line {line}: nesting deeper than {MAX_DEPTH} levels"
            )));
        }
        let (value, anchor) = match event {
            Event::Alias(anchor) => return Ok(Some(self.alias(anchor, line)?)),
            Event::Scalar(_, _, anchor, Some(tag)) if tag.suffix == "vault" => {
                (VAULTED.into(), anchor)
            }
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => {
                (scalar::resolve(&text), anchor)
            }
            Event::Scalar(text, _, anchor, _) => (text.into(), anchor),
            Event::SequenceStart(anchor, _) => (self.list(depth + 1)?, anchor),
            Event::MappingStart(anchor, _) => {
                let mapping = self
                    .mapping(depth + 1)
                    .with_context(|| format!("line {line}"))?;
                (mapping.into(), anchor)
            }
            _ => return Ok(None),
        };
        // The parser numbers anchors from 1.
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    fn alias(&mut self, anchor: usize, line: usize) -> Result<Value> {
        let value = self.anchors.get(&anchor).cloned().unwrap_or_default();
        self.aliased_bytes += value.to_string().len();
        if self.aliased_bytes > MAX_ALIASED_BYTES {
            return Err(Error::msg(format!(
                "line {line}: the aliases expand too far"
            )));
        }
        Ok(value)
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        while let Some(item) = self.value(depth)? {
            items.push(item);
        }
        Ok(Value::List(items))
    }

    fn mapping(&mut self, depth: usize) -> Result<Dict> {
        let mut merged = Dict::new();
        let mut own = Dict::new();
        while let Some(key) = self.value(depth)? {
            let value = self.value(depth)?.unwrap_or_default();
            let key = match key {
                Value::String(key) => key,
                Value::Dict(_) | Value::List(_) => {
                    return Err(Error::msg("a value that starts with `{{` needs quotes"));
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
    fn scalars_and_merges_follow_yaml_1_1() {
        let text = "base: &b {k: 1}\nm: {<<: *b, j: ~}\nv: [yes, 'yes', yEs, Off, 0644, 089, 0x1f, 1_000, 1:30, 80:80, 1.10, 1e3, 1.2.3, -5]";
        let expected = r#"{"base": {"k": 1}, "m": {"k": 1, "j": null}, "v": [true, "yes", "yEs", false, 420, "089", 31, 1000, 90, "80:80", 1.1, "1e3", "1.2.3", -5]}"#;
        assert_eq!(super::documents(text).unwrap()[0].to_string(), expected);
    }
}
