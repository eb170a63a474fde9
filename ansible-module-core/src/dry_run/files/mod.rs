//! What a dry run would have done to the file system by now, which its later steps must see.
//!
//! This is only the record. `files` fills it in, and lays it over the disk.

#[cfg(feature = "files")]
mod notes;

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Weak};
use std::time::SystemTime;

use indexmap::IndexSet;

use super::memory::{Parcel, Reliance};

/// The ids of accounts that do not exist yet count down from here, where no real ones are.
const FIRST_STAND_IN: u32 = u32::MAX - 2;

thread_local! {
    /// `files::read` has no `Context`, so it finds the record as of the task's start here.
    static OF_EARLIER_TASKS: RefCell<Weak<PredictedFiles>> = const { RefCell::new(Weak::new()) };
}

/// A file, a directory or a link, as it is or as a dry run would have left it.
#[derive(Clone)]
pub struct Entry {
    pub id: Id,
    pub kind: EntryKind,
    pub mode: u32,
    pub owner: u32,
    pub group: u32,
    /// `None` stands for a moment during the run.
    pub modified: Option<SystemTime>,
    pub accessed: Option<SystemTime>,
    /// The SELinux label, if a dry run has set it.
    pub label: Option<String>,
    /// The `chattr` flags, if a dry run has set them.
    pub flags: Option<u32>,
    /// Where the disk has the rest: this entry's own path or, for a new one, the directory that it inherits from.
    pub on_disk: PathBuf,
}

/// What hard links share.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Id {
    OnDisk { device: u64, inode: u64 },
    New(u64),
}

#[derive(Clone)]
pub enum EntryKind {
    File(Content),
    Directory,
    /// A symbolic link, with its target.
    Link(PathBuf),
    /// A device, a pipe or a socket.
    Special,
}

#[derive(Clone)]
pub enum Content {
    Bytes(Arc<Vec<u8>>),
    OnDisk {
        path: PathBuf,
        size: u64,
    },
    /// What an earlier task would have written.
    InParcel {
        parcel: Parcel,
        size: u64,
    },
    /// What only a real run would fetch or make.
    Unknown {
        checksum: Option<String>,
    },
}

#[derive(Clone, Copy, PartialEq)]
enum Alteration {
    /// Only a directory's time, by a change to what is in it.
    Touched,
    Other,
}

/// A place is an absolute path with no `..`, and no link before its last name.
#[derive(Clone, Default)]
pub struct PredictedFiles {
    /// The places that were filled, and as `None` those that were emptied.
    places: BTreeMap<PathBuf, Option<Id>>,
    /// The entries that were made or altered.
    entries: HashMap<Id, Entry>,
    new_entries: u64,
    assumed_accounts: IndexSet<String>,
    has_other_changes: bool,

    /// Which of the places and entries come from this task, and which from earlier ones.
    own_places: BTreeSet<PathBuf>,
    own_entries: HashMap<Id, Alteration>,
    earlier_places: BTreeSet<PathBuf>,
    earlier_entries: HashMap<Id, Alteration>,
    /// What [`Self::of_earlier_tasks`] gives, for as long as the task lasts.
    at_start: Option<Arc<Self>>,
    relied_on: Reliance,
}

impl PredictedFiles {
    /// The record as this thread's task found it, if that has anything.
    pub fn of_earlier_tasks() -> Option<Arc<Self>> {
        OF_EARLIER_TASKS.with_borrow(Weak::upgrade)
    }

    pub fn is_empty(&self) -> bool {
        self.places.is_empty() && self.entries.is_empty()
    }

    /// Whether the record, and not the disk, says what is at `place`. A new directory hides what the disk has below it.
    pub fn covers(&self, place: &Path) -> bool {
        let mut ancestors = place.ancestors();
        let Some(known) = ancestors.find(|ancestor| self.places.contains_key(*ancestor)) else {
            return false;
        };
        self.note_use_of(known);
        true
    }

    fn note_use_of(&self, place: &Path) {
        if self.earlier_places.contains(place) {
            self.relied_on.note();
        }
    }

    pub fn at(&self, place: &Path) -> Option<&Entry> {
        self.note_use_of(place);
        let id = self.places.get(place)?.as_ref()?;
        self.entries.get(id)
    }

    pub fn altered(&self, id: Id) -> Option<&Entry> {
        if self.earlier_entries.get(&id) == Some(&Alteration::Other) {
            self.relied_on.note();
        }
        self.entries.get(&id)
    }

    /// The places below `directory` that were filled or emptied.
    pub fn below<'a>(&'a self, directory: &'a Path) -> impl Iterator<Item = &'a PathBuf> {
        let after_it = (Bound::Excluded(directory), Bound::Unbounded);
        self.places
            .range::<Path, _>(after_it)
            .map(|(place, _)| place)
            .take_while(move |place| place.starts_with(directory))
    }

    /// Every place that was filled or emptied, or whose entry was altered.
    pub fn paths(&self) -> BTreeSet<PathBuf> {
        let mut paths: BTreeSet<PathBuf> = self.places.keys().cloned().collect();
        for entry in self.entries.values() {
            if matches!(entry.id, Id::OnDisk { .. }) {
                paths.insert(entry.on_disk.clone());
            }
        }
        paths
    }

    /// Puts an entry, or nothing, in the place of whatever was there and below it.
    pub fn put(&mut self, place: PathBuf, entry: Option<Entry>) {
        let gone: Vec<PathBuf> = self.below(&place).cloned().collect();
        for place in gone {
            self.places.remove(&place);
        }

        self.own_places.insert(place.clone());
        self.places.insert(place, entry.as_ref().map(|new| new.id));
        if let Some(entry) = entry {
            self.alter(entry);
        }
    }

    pub fn alter(&mut self, entry: Entry) {
        self.own_entries.insert(entry.id, Alteration::Other);
        self.entries.insert(entry.id, entry);
    }

    /// Notes that something in a directory has changed.
    pub fn touch(&mut self, directory: Entry) {
        if directory.modified.is_some() || !self.entries.contains_key(&directory.id) {
            self.own_entries
                .entry(directory.id)
                .or_insert(Alteration::Touched);
        }
        self.entries
            .entry(directory.id)
            .or_insert(directory)
            .modified = None;
    }

    pub fn new_id(&mut self) -> Id {
        self.new_entries += 1;
        Id::New(self.new_entries)
    }

    /// An id for a user or group that does not exist yet.
    pub fn stand_in_id(&mut self, name: &str) -> u32 {
        let (index, _) = self.assumed_accounts.insert_full(name.to_owned());
        FIRST_STAND_IN - index as u32
    }

    pub fn stand_in_name(&self, id: u32) -> Option<&String> {
        let index = FIRST_STAND_IN.checked_sub(id)?;
        self.assumed_accounts.get_index(index as usize)
    }

    /// Notes that the dry run skipped a change whose effect is unknown, such as a command.
    pub fn note_other_change(&mut self) {
        self.has_other_changes = true;
    }

    pub fn has_other_changes(&self) -> bool {
        self.has_other_changes
    }
}
