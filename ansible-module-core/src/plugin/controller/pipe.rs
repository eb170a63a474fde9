//! The pipe to the Python shim: one JSON object a line, in each direction.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::sys::stdio::expect_input;
use crate::types::{ArgType, FileContents, into_dict};
use crate::value::{base64, json_reader};
use crate::{Dict, Error, ErrorContext, Result, Value};

/// The lock keeps a question and its answer together when the author uses threads.
pub struct Pipe(Mutex<Ends>);

impl Pipe {
    pub fn new(input: File, output: File) -> Self {
        let input = BufReader::new(input);
        Self(Mutex::new(Ends { input, output }))
    }

    fn ends(&self) -> MutexGuard<'_, Ends> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn send(&self, message: &Dict) -> Result<()> {
        self.ends().send(message)
    }

    /// The next message, or `None` once Ansible has closed the pipe.
    pub fn receive(&self) -> Result<Option<Dict>> {
        self.ends().receive()
    }

    /// Calls the shim's method `serve_SERVICE`, and waits for its answer.
    pub fn ask(&self, service: &str, arguments: Dict) -> Result<Value> {
        let mut ends = self.ends();
        ends.send(&Dict::new().with("ask", service).with("kwargs", arguments))?;
        let mut answer = ends.receive()?.context("Ansible has gone away")?;
        match answer.remove("ok") {
            Some(value) => Ok(value),
            None => Err(Error::msg(answer["error"].as_str().unwrap_or_default())),
        }
    }

    pub fn ask_for_path(&self, service: &str, arguments: Dict) -> Result<PathBuf> {
        let answer = self.ask(service, arguments)?;
        Ok(PathBuf::from_arg(answer, &FileContents::default())?)
    }

    pub fn ask_for_bytes(&self, service: &str, arguments: Dict) -> Result<Vec<u8>> {
        let answer = self.ask(service, arguments)?;
        Ok(base64::decode(answer.as_str().unwrap_or_default())?)
    }
}

struct Ends {
    input: BufReader<File>,
    output: File,
}

impl Ends {
    fn send(&mut self, message: &Dict) -> Result<()> {
        // Written whole, so that it takes one system call.
        let line = format!("{message}\n");
        self.output.write_all(line.as_bytes())?;
        Ok(())
    }

    fn receive(&mut self) -> Result<Option<Dict>> {
        expect_input(self.input.get_ref());
        let mut line = Vec::new();
        if self.input.read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        let message = into_dict(json_reader::parse(&line)?)?;
        Ok(Some(message))
    }
}
