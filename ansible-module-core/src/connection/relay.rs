//! The socket on which the launcher takes calls for the connection. `relay.py` is the other end.
//!
//! Ansible's own socket answers in Python's pickle format, which is left to Python.

use std::io::{Read, Write};
use std::os::unix::net::UnixStream;
use std::path::Path;

use crate::{Dict, Error, ErrorContext, Result, Value};

const DIED: &str =
    "the connection to the device has died, and the call may or may not have been carried out";

/// Waits for as long as it takes, since the connection has a timeout of its own.
pub fn call(socket: &Path, method: &str, args: &[Value], kwargs: &Dict) -> Result<Value> {
    let request = Dict::new()
        .with("method", method)
        .with("args", args)
        .with("kwargs", kwargs.clone());
    let mut stream = UnixStream::connect(socket).context("cannot reach the launcher")?;
    stream
        .write_all(format!("{request}\n").as_bytes())
        .context(DIED)?;
    let mut text = String::new();
    stream.read_to_string(&mut text).context(DIED)?;

    let Ok(Value::Dict(mut reply)) = text.parse() else {
        return Err(Error::msg(DIED));
    };
    if let Some(result) = reply.remove("result") {
        return Ok(result);
    }
    match reply["error"].as_str() {
        Some(message) => Err(Error::msg(message.trim()).with_field("code", reply["code"].clone())),
        None => Err(Error::msg(DIED)),
    }
}
