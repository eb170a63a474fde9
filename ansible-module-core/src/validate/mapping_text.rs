//! A mapping given as text: JSON, a Python literal, or `key=value` pairs.

use crate::value::{json_reader, python, python_literal};
use crate::{Dict, Value};

pub fn parse(text: &str) -> Result<Dict, &'static str> {
    if text.starts_with('{') {
        match json_reader::parse(text.as_bytes())
            .ok()
            .or_else(|| python_literal::parse(text))
        {
            Some(Value::Dict(dict)) => Ok(dict),
            _ => Err("unable to evaluate string as dictionary"),
        }
    } else if text.contains('=') {
        let pairs = pairs(text.trim_matches(python::is_space));
        let entries = pairs
            .iter()
            .filter(|pair| !pair.is_empty())
            .map(|pair| pair.split_once('='));
        entries
            .collect::<Option<_>>()
            .ok_or("unable to evaluate string in the \"key=value\" format as dictionary")
    } else {
        Err("dictionary requested, could not parse JSON or key=value")
    }
}

/// Splits at commas and spaces that are neither quoted nor escaped.
fn pairs(text: &str) -> Vec<String> {
    let mut pairs = Vec::new();
    let mut pair = String::new();
    let mut quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        match (character, quote) {
            ('\\', _) => pair.extend(characters.next()),
            ('\'' | '"', None) => quote = Some(character),
            (',' | ' ', None) => pairs.push(std::mem::take(&mut pair)),
            _ if quote == Some(character) => quote = None,
            _ => pair.push(character),
        }
    }
    pairs.push(pair);
    pairs
}
