//! Reading the arguments that Ansible, or a person, wrote.

use std::fs::File;
use std::io::Read;

use crate::value::{json_reader, python};
use crate::{Dict, Error, ErrorContext, Result, Value};

const MAX_SIZE: u64 = 256 << 20;
const TOO_LARGE: &str = "they are larger than 256 MiB";

pub fn read(source: &File) -> Result<Vec<u8>> {
    let size = source.metadata()?.len();
    if size > MAX_SIZE {
        return Err(Error::msg(TOO_LARGE));
    }
    let mut bytes = Vec::with_capacity(size as usize + 1);
    source.take(MAX_SIZE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_SIZE {
        Err(Error::msg(TOO_LARGE))
    } else {
        Ok(bytes)
    }
}

pub fn parse(bytes: &[u8]) -> Result<Dict> {
    let bytes = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => rest,
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => {
            return Err(Error::msg("they are in UTF-16; save the file as UTF-8"));
        }
        _ => bytes,
    };
    if bytes.trim_ascii().is_empty() {
        return Err(Error::msg("they are empty; expected a JSON object"));
    }
    let mut arguments = object(json_reader::parse(bytes)?)?;
    match arguments.remove("ANSIBLE_MODULE_ARGS") {
        // Keys beside the wrapper are kept: one may be `_ansible_check_mode`.
        Some(wrapped) => Ok(arguments
            .into_iter()
            .chain(object(wrapped).context("ANSIBLE_MODULE_ARGS")?)
            .collect()),
        None => Ok(arguments),
    }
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
