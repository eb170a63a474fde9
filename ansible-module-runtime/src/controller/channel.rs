use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::types::field::into_dict;
use crate::value::json_reader;
use crate::{Dict, Error, ErrorContext, Result, Value};

/// The pipe to the Python shim: one JSON object a line, in each direction.
pub struct Channel(Mutex<Pipe>);

struct Pipe {
    input: BufReader<File>,
    output: File,
}

impl Channel {
    pub fn new(input: File, output: File) -> Self {
        Self(Mutex::new(Pipe {
            input: BufReader::new(input),
            output,
        }))
    }

    fn pipe(&self) -> MutexGuard<'_, Pipe> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn send(&self, message: &Dict) -> Result<()> {
        self.pipe().send(message)
    }

    pub fn receive(&self) -> Result<Option<Dict>> {
        self.pipe().receive()
    }

    /// Has the shim do something, and waits for its answer.
    pub fn ask(&self, service: &str, arguments: Dict) -> Result<Value> {
        let mut pipe = self.pipe();
        pipe.send(&Dict::new().with("ask", service).with("kwargs", arguments))?;
        let mut answer = pipe.receive()?.context("Ansible has gone away")?;
        answer
            .remove("ok")
            .ok_or_else(|| Error::msg(answer["error"].as_str().unwrap_or_default()))
    }
}

impl Pipe {
    fn send(&mut self, message: &Dict) -> Result<()> {
        let mut line = Vec::with_capacity(256);
        writeln!(line, "{message}")?;
        Ok(self.output.write_all(&line)?)
    }

    fn receive(&mut self) -> Result<Option<Dict>> {
        crate::sys::stdio::expect_input(self.input.get_ref());
        let mut line = Vec::new();
        if self.input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        Ok(Some(into_dict(json_reader::parse(&line)?)?))
    }
}
