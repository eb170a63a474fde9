//! The stand-in for Landlock on other systems than Linux.

use super::Writable;
use crate::{Error, Result};

pub enum FileRules {}

impl FileRules {
    pub fn new() -> Result<Self> {
        Err(Error::msg("it needs Linux"))
    }

    pub fn enforce(self, _: &Writable, _is_supervised: bool) -> Result<()> {
        match self {}
    }
}
