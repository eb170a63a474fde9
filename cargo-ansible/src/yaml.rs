//! Reading YAML as Ansible does, by version 1.1: `yes` is true, and `0644` is octal.

use std::collections::HashMap;

use ansible_module_core::{Dict, Error, ErrorContext, Result, Value};
use yaml_rust2::parser::{Event, Parser};
use yaml_rust2::scanner::TScalarStyle;

const MAX_DEPTH: usize = 128;
/// Aliases of aliases could otherwise fill the memory.
const MAX_ALIASED_BYTES: usize = 64 << 20;

/// The text of a file as editors save it: UTF-8 or UTF-16, with or without a byte-order mark.
pub fn read_text(path: &std::path::Path) -> Result<String> {
    let bytes = std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&Vec::from_iter(
            bytes.as_chunks().0.iter().copied().map(unit),
        ))
        .ok()
    };
    let text = match bytes[..] {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes).ok(),
    };
    let text =
        text.with_context(|| format!("{} is not text in UTF-8; save it as that", path.display()))?;
    Ok(text.trim_start_matches('\u{feff}').into())
}

pub fn documents(text: &str) -> Result<Vec<Value>> {
    let mut reader = Reader {
        parser: Parser::new_from_str(text),
        anchors: HashMap::new(),
        aliased_bytes: 0,
    };
    let mut documents = Vec::new();
    loop {
        match reader.parser.next_token()?.0 {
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
        let refuse = |problem: &str| Err(Error::msg(format!("line {}: {problem}", place.line())));
        let (value, anchor) = match event {
            _ if depth > MAX_DEPTH => return refuse("nesting deeper than 128 levels"),
            Event::Alias(anchor) => {
                let value = self.anchors.get(&anchor).cloned().unwrap_or_default();
                self.aliased_bytes += value.to_string().len();
                return if self.aliased_bytes > MAX_ALIASED_BYTES {
                    refuse("the aliases expand too far")
                } else {
                    Ok(Some(value))
                };
            }
            Event::Scalar(_, _, anchor, Some(tag)) if tag.suffix == "vault" => {
                (VAULTED.into(), anchor)
            }
            Event::Scalar(text, TScalarStyle::Plain, anchor, None) => {
                (resolve(&text).unwrap_or(text.into()), anchor)
            }
            Event::Scalar(text, _, anchor, _) => (text.into(), anchor),
            Event::SequenceStart(anchor, _) => (
                std::iter::from_fn(|| self.value(depth + 1).transpose())
                    .collect::<Result<Value>>()?,
                anchor,
            ),
            Event::MappingStart(anchor, _) => (
                self.mapping(depth + 1)
                    .with_context(|| format!("line {}", place.line()))?
                    .into(),
                anchor,
            ),
            _ => return Ok(None),
        };
        if anchor != 0 {
            self.anchors.insert(anchor, value.clone());
        }
        Ok(Some(value))
    }

    fn mapping(&mut self, depth: usize) -> Result<Dict> {
        let (mut merged, mut own) = (Dict::new(), Dict::new());
        while let Some(key) = self.value(depth)? {
            let value = self.value(depth)?.unwrap_or_default();
            match key {
                Value::String(key) if key == "<<" => {
                    let sources = value.as_list().unwrap_or(std::slice::from_ref(&value));
                    merged.extend(
                        sources
                            .iter()
                            .rev()
                            .filter_map(Value::as_dict)
                            .flat_map(Dict::clone),
                    );
                }
                Value::String(key) => drop(own.insert(key, value)),
                Value::Dict(_) | Value::List(_) => {
                    return Err(Error::msg("a value that starts with `{{` needs quotes"));
                }
                key => drop(own.insert(key.to_string(), value)),
            }
        }
        merged.extend(own);
        Ok(merged)
    }
}

/// Stands for a value that only Ansible can decrypt. It passes wherever a template does.
pub const VAULTED: &str = "{{ !vault }}";

fn resolve(text: &str) -> Option<Value> {
    let is = |word: &str| {
        [
            word.to_owned(),
            word.to_uppercase(),
            word[..1].to_uppercase() + &word[1..],
        ]
        .contains(&text.to_owned())
    };
    let sign = if text.starts_with('-') { -1 } else { 1 };
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let digits = unsigned.replace('_', "");
    let integer = |digits: &str, radix| {
        i128::from_str_radix(digits, radix)
            .ok()
            .filter(|_| !digits.starts_with(['+', '-']))
    };
    let number = match digits.as_bytes() {
        _ if text.is_empty() || text == "~" || is("null") => return Some(Value::Null),
        _ if ["yes", "true", "on"].into_iter().any(is) => return Some(true.into()),
        _ if ["no", "false", "off"].into_iter().any(is) => return Some(false.into()),
        _ if unsigned.eq_ignore_ascii_case(".inf") => {
            return Some((f64::INFINITY * sign as f64).into());
        }
        _ if text.eq_ignore_ascii_case(".nan") => return Some(f64::NAN.into()),
        _ if !unsigned.starts_with(|first: char| first.is_ascii_digit() || first == '.') => {
            return None;
        }
        _ if digits.contains('.') => {
            let has_signed_exponent = digits
                .split_once(['e', 'E'])
                .is_none_or(|(_, exponent)| exponent.starts_with(['+', '-']));
            return digits
                .parse::<f64>()
                .ok()
                .filter(|_| has_signed_exponent)
                .map(|number| (number * sign as f64).into());
        }
        [b'0', b'x', ..] => integer(&digits[2..], 16)?,
        [b'0', b'b', ..] => integer(&digits[2..], 2)?,
        [b'0', ..] => integer(&digits, 8)?,
        _ => {
            let mut parts = digits.split(':').map(|part| integer(part, 10));
            let first = parts.next()??;
            parts.try_fold(first, |number, part| {
                number
                    .checked_mul(60)?
                    .checked_add(part.filter(|part| *part < 60)?)
            })?
        }
    };
    Some((number * sign).into())
}

#[cfg(test)]
mod tests {
    #[test]
    fn scalars_and_merges_follow_yaml_1_1() {
        let text = "base: &b {k: 1}\nm: {<<: *b, j: ~}\nv: [yes, 'yes', yEs, Off, 0644, 089, 0x1f, 1_000, 1:30, 80:80, 1.10, 1e3, 1.2.3, -5]";
        let expected = r#"{"base": {"k": 1}, "m": {"k": 1, "j": null}, "v": [true, "yes", "yEs", false, 420, "089", 31, 1000, 90, "80:80", 1.1, "1e3", "1.2.3", -5]}"#;
        assert_eq!(super::documents(text).unwrap()[0].to_string(), expected);
    }
}
