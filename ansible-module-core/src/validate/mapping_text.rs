//! A mapping given as text: JSON, a Python literal, or `key=value` pairs.

use std::collections::HashSet;

use crate::value::{json_reader, python, python_literal};
use crate::{Dict, Value};

/// The mapping, or Python's message for why there is none.
pub fn parse(text: &str) -> Result<Dict, &'static str> {
    if text.starts_with('{') {
        parse_braces(text)
    } else if text.contains('=') {
        parse_pairs(text)
    } else {
        Err("dictionary requested, could not parse JSON or key=value")
    }
}

fn parse_braces(text: &str) -> Result<Dict, &'static str> {
    let parsed = match json_reader::parse(text.as_bytes()) {
        Ok(value) => Some(value),
        Err(_) => python_literal::parse(text),
    };
    match parsed {
        Some(Value::Dict(dict)) => Ok(dict),
        _ => Err("unable to evaluate string as dictionary"),
    }
}

fn parse_pairs(text: &str) -> Result<Dict, &'static str> {
    let mut dict = Dict::new();
    for pair in split_pairs(text.trim_matches(python::is_space)) {
        if pair.is_empty() {
            continue;
        }
        let Some((key, value)) = pair.split_once('=') else {
            return Err("unable to evaluate string in the \"key=value\" format as dictionary");
        };
        dict.insert(key, value);
    }
    Ok(dict)
}

/// Whether `key=value` text has a key twice. Only the last of its values would count.
pub fn repeats_a_key(text: &str) -> bool {
    if text.starts_with('{') {
        return false;
    }
    let mut keys = HashSet::new();
    for pair in split_pairs(text) {
        if let Some((key, _)) = pair.split_once('=')
            && !keys.insert(key.to_owned())
        {
            return true;
        }
    }
    false
}

/// Splits at commas and spaces that are neither quoted nor escaped.
fn split_pairs(text: &str) -> Vec<String> {
    let mut pairs = Vec::new();
    let mut pair = String::new();
    let mut quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => {
                if let Some(escaped) = characters.next() {
                    pair.push(escaped);
                }
            }
            ('\'' | '"', None) => quote = Some(character),
            (',' | ' ', None) => pairs.push(std::mem::take(&mut pair)),
            _ if quote == Some(character) => quote = None,
            _ => pair.push(character),
        }
    }
    pairs.push(pair);
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_json_python_and_pairs() {
        let expected = Dict::new().with("a", "1").with("b", "x y");
        for text in [
            r#"{"a": "1", "b": "x y"}"#,
            "{'a': '1', 'b': 'x y'}",
            "a=1, b='x y'",
            r" a=1 b=x\ y ",
        ] {
            assert_eq!(parse(text), Ok(expected.clone()), "{text}");
        }
    }

    #[test]
    fn a_value_keeps_other_quotes_and_equals_signs() {
        assert_eq!(
            parse(r#"a="it's,b=2""#),
            Ok(Dict::new().with("a", "it's,b=2"))
        );
    }

    #[test]
    fn each_form_has_its_own_error() {
        assert!(parse("{a").unwrap_err().ends_with("string as dictionary"));
        assert!(
            parse("a=1 b")
                .unwrap_err()
                .ends_with("format as dictionary")
        );
        assert!(parse("a").unwrap_err().starts_with("dictionary requested"));
    }
}
