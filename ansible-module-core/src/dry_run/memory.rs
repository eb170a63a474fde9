//! The memory of a dry run, by which a task sees what the earlier ones would have done.
//!
//! It is a list of short notes, which every later task is sent. Whatever is long goes into a parcel, which a note
//! names, and which is sent to the tasks that need it. `files` and `resource` say what their notes mean.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::sealed::{SLOT_BYTES, Seal, Shelf, slot_name};
use crate::{Dict, ErrorContext, Result, Value};

/// How many bytes are worth a parcel.
pub const PARCEL_FROM: usize = 512;

pub struct Memory {
    shelf: Arc<Shelf>,
    /// The notes so far, once they have been opened.
    notes: Option<Vec<Value>>,
    new_notes: Vec<String>,
    new_parcels: Dict,
    /// How much more the launcher takes, in sealed bytes.
    room: u64,
    is_full: bool,
    pub relied_on: Reliance,
}

/// Whether the task has gone by a prediction in place of the real thing. A clone is the same one.
#[derive(Clone, Default)]
pub struct Reliance(Arc<AtomicBool>);

/// A parcel that has not been opened, and need not have been sent.
#[derive(Clone)]
pub struct Parcel {
    shelf: Arc<Shelf>,
    pub slot: String,
}

impl Memory {
    /// `None` where no launcher keeps one.
    pub fn new(given: Value) -> Option<Self> {
        let shelf = Shelf::new(given)?;
        Some(Self {
            notes: None,
            new_notes: Vec::new(),
            new_parcels: Dict::new(),
            room: shelf.given["room"].as_u64()?,
            is_full: false,
            relied_on: Reliance::default(),
            shelf: Arc::new(shelf),
        })
    }

    /// The notes of the earlier tasks and of this one, oldest first.
    pub fn notes(&mut self) -> &mut Vec<Value> {
        self.notes.get_or_insert_with(|| {
            let seal = Seal::new(&self.shelf.key);
            let lines = self.shelf.given["notes"].as_str().unwrap_or_default();
            let opened = lines.lines().filter_map(|line| seal.open(line));
            opened.filter_map(|note| parse(&note).ok()).collect()
        })
    }

    pub fn note(&mut self, note: Dict) -> Result<()> {
        if let Some(sealed) = self.close(note.to_string().as_bytes())? {
            self.new_notes.push(sealed);
        }
        self.notes().push(note.into());
        Ok(())
    }

    /// Makes a parcel, and gives its slot.
    pub fn pack(&mut self, content: &[u8]) -> Result<String> {
        let mut random = [0; SLOT_BYTES];
        getrandom::fill(&mut random)
            .ok()
            .context("the host gives no random numbers")?;
        let slot = slot_name(&random);
        if let Some(sealed) = self.close(content)? {
            self.new_parcels.insert(&slot, sealed);
        }
        Ok(slot)
    }

    /// A parcel of an earlier task.
    pub fn parcel(&self, slot: &str) -> Parcel {
        Parcel {
            shelf: Arc::clone(&self.shelf),
            slot: slot.to_owned(),
        }
    }

    /// The JSON in a parcel of an earlier task or of this one.
    pub fn unpack(&self, slot: &str) -> Result<Value> {
        let content = match self.new_parcels[slot].as_str() {
            Some(sealed) => open(&self.shelf, Some(sealed))?,
            None => self.parcel(slot).open()?,
        };
        parse(&content)
    }

    pub fn has_room_for(&self, size: u64) -> bool {
        size <= self.room
    }

    /// `None` once there is no more room.
    fn close(&mut self, content: &[u8]) -> Result<Option<String>> {
        self.is_full |= !self.has_room_for(content.len() as u64);
        if self.is_full {
            return Ok(None);
        }
        let sealed = Seal::new(&self.shelf.key).close(content)?;
        self.room = self.room.saturating_sub(sealed.len() as u64);
        Ok(Some(sealed))
    }

    /// What the launcher is to do: start the task again, give up on remembering, or keep what is new.
    pub fn answer(self) -> Dict {
        let mut answer = Dict::new();
        let wanted: Value = self.shelf.wanted().iter().collect();
        if !wanted.items().is_empty() {
            answer.insert("wanted", wanted);
        } else if self.is_full {
            answer.insert("is_full", true);
        } else {
            answer.insert_some("notes", self.new_notes);
            answer.insert_some("kept", self.new_parcels);
        }
        answer
    }
}

impl Reliance {
    pub fn note(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_noted(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl Parcel {
    pub fn open(&self) -> Result<Vec<u8>> {
        self.shelf.require(&self.slot)?;
        open(&self.shelf, self.shelf.sent(&self.slot))
    }
}

fn open(shelf: &Shelf, sealed: Option<&str>) -> Result<Vec<u8>> {
    let content = sealed.and_then(|sealed| Seal::new(&shelf.key).open(sealed));
    content.context("what an earlier task of this dry run has predicted is lost or damaged")
}

fn parse(content: &[u8]) -> Result<Value> {
    str::from_utf8(content)?.parse()
}
