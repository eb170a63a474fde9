//! The stand-in for seccomp where this crate has no table of system calls.

use std::io::PipeReader;

use super::Writable;
use crate::{Error, Result};

pub enum Supervisor {}

impl Supervisor {
    pub fn serve_until(self, _stop: &PipeReader, _on_denial: impl Fn(&str)) {
        match self {}
    }
}

pub fn install(_: &Writable, _supervise_writes: bool) -> Result<Option<Supervisor>> {
    Err(Error::msg("it needs Linux on x86_64 or aarch64"))
}
