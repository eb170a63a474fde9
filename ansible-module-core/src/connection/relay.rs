//! The socket on which the launcher takes calls for the connection. `relay.py` is the other end.
//!
//! Ansible's own socket answers in Python's pickle format, which is left to Python.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;

use crate::types::into_dict;
use crate::value::{MAX_DEPTH, json_reader};
use crate::{Dict, Error, ErrorContext, Result, Value};

const DIED: &str =
    "the connection to the device has died, and the call may or may not have been carried out";

/// Waits for as long as it takes, since the connection has a timeout of its own.
pub fn call(mut stream: &UnixStream, method: &str, args: &[Value], kwargs: &Dict) -> Result<Value> {
    let named = kwargs.iter().map(|(_, value)| value);
    for value in args.iter().chain(named) {
        if is_deeper_than(MAX_DEPTH, value) {
            return Err(format!("an argument is nested deeper than {MAX_DEPTH} levels").into());
        }
    }
    let request = Dict::new()
        .with("method", method)
        .with("args", args)
        .with("kwargs", kwargs.clone());
    stream
        .write_all(format!("{request}\n").as_bytes())
        .context(DIED)?;

    let mut line = Vec::new();
    BufReader::new(stream)
        .read_until(b'\n', &mut line)
        .context(DIED)?;
    if !line.ends_with(b"\n") {
        return Err(Error::msg(DIED));
    }
    let reply =
        json_reader::parse(&line).context("the call was made, but its answer cannot be read")?;
    let mut reply = into_dict(reply)?;
    if let Some(result) = reply.remove("result") {
        return Ok(result);
    }
    match reply["error"].as_str() {
        Some(message) => Err(Error::msg(message.trim()).with_field("code", reply["code"].clone())),
        None => Err(Error::msg(DIED)),
    }
}

fn is_deeper_than(levels: usize, value: &Value) -> bool {
    let is_too_deep = |inner: &Value| is_deeper_than(levels - 1, inner);
    match value {
        Value::List(_) | Value::Dict(_) if levels == 0 => true,
        Value::List(items) => items.iter().any(is_too_deep),
        Value::Dict(entries) => entries.iter().any(|(_, inner)| is_too_deep(inner)),
        _ => false,
    }
}
