//! The sealed values that the launcher has for this host and user, each in a slot.
//!
//! So that a task's cost does not grow with the run, the launcher sends only the latest values, and names the other
//! slots. A task that needs one of those gives up before it has changed anything, and is started again with it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use indexmap::IndexSet;

use super::seal::KEY_LENGTH;
use crate::{Result, Value};

pub const SLOT_BYTES: usize = 16;

pub struct Shelf {
    pub key: [u8; KEY_LENGTH],
    /// The launcher's argument, with the values that are `kept` and the slots that are `withheld`.
    pub given: Value,
    wanted: Mutex<IndexSet<String>>,
}

impl Shelf {
    /// `None` where no launcher keeps anything.
    pub fn new(given: Value) -> Option<Self> {
        let key = crate::value::base64::decode(given["key"].as_str()?).ok()?;
        Some(Self {
            key: key.try_into().ok()?,
            given,
            wanted: Mutex::default(),
        })
    }

    /// The value in a slot, if it has been sent.
    pub fn sent(&self, slot: &str) -> Option<&str> {
        self.given["kept"][slot].as_str()
    }

    /// Fails if the launcher has withheld the slot's value, and notes that it is wanted.
    pub fn require(&self, slot: &str) -> Result<()> {
        let mut withheld = self.given["withheld"].items().iter();
        if !withheld.any(|other| other.as_str() == Some(slot)) {
            return Ok(());
        }
        self.wanted().insert(slot.to_owned());
        Err("the launcher has yet to send what an earlier task has left".into())
    }

    /// The slots with which the task has to be started again.
    pub fn wanted(&self) -> MutexGuard<'_, IndexSet<String>> {
        self.wanted.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The launcher takes it for the name of a file.
pub fn slot_name(bytes: &[u8; SLOT_BYTES]) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(bytes)
}
