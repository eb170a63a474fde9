//! Reading the arguments that Ansible, or a person, wrote.

use std::fs::File;
use std::io::Read;

use crate::value::{json_reader, python};
use crate::{Dict, Error, ErrorContext, Result, Value};

const MAX_SIZE: u64 = 256 << 20;
const TOO_LARGE: &str = "they are larger than 256 MiB";

const UTF8_MARK: &[u8] = b"\xef\xbb\xbf";
const UTF16_MARKS: [&[u8]; 2] = [b"\xff\xfe", b"\xfe\xff"];

pub fn read(source: &File) -> Result<Vec<u8>> {
    // A pipe has no size, so what arrives is checked as well.
    let size = source.metadata()?.len();
    if size > MAX_SIZE {
        return Err(Error::msg(TOO_LARGE));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_SIZE {
        return Err(Error::msg(TOO_LARGE));
    }
    Ok(bytes)
}

/// Reads a JSON object of arguments, with or without Python's `ANSIBLE_MODULE_ARGS` around them.
pub fn parse(bytes: &[u8]) -> Result<Dict> {
    if UTF16_MARKS.iter().any(|mark| bytes.starts_with(mark)) {
        return Err(Error::msg("they are in UTF-16; save the file as UTF-8"));
    }
    let bytes = bytes.strip_prefix(UTF8_MARK).unwrap_or(bytes);
    if bytes.trim_ascii().is_empty() {
        return Err(Error::msg("they are empty; expected a JSON object"));
    }
    let mut arguments = object(json_reader::parse(bytes)?)?;
    // Keys beside the wrapper are kept: one may be `_ansible_check_mode`.
    if let Some(wrapped) = arguments.remove("ANSIBLE_MODULE_ARGS") {
        arguments.extend(object(wrapped).context("ANSIBLE_MODULE_ARGS")?);
    }
    Ok(arguments)
}

fn object(value: Value) -> Result<Dict> {
    match value {
        Value::Dict(dict) => Ok(dict),
        other => Err(Error::msg(format!(
            "expected a JSON object, found a value of type {}",
            python::type_name(&other)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_beside_the_wrapper_are_kept() {
        let text = "\u{feff}{\"ANSIBLE_MODULE_ARGS\": {\"a\": 1}, \"_ansible_check_mode\": true}";
        let expected = Dict::new().with("_ansible_check_mode", true).with("a", 1);
        assert_eq!(parse(text.as_bytes()).unwrap(), expected);
    }

    #[test]
    fn each_error_names_its_cause() {
        let error = |bytes: &[u8]| parse(bytes).unwrap_err().to_string();
        assert!(error(b"\xff\xfe{\0").contains("UTF-16"));
        assert!(error(b" \n").contains("empty"));
        assert!(error(b"[]").ends_with("of type list"));
    }
}
