//! Carrying the predicted files from task to task, as notes in the dry run's memory.
//!
//! Each prediction has a stamp of what the disk had in its place. It holds only while the disk still has that.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::{Alteration, Content, Entry, EntryKind, Id, OF_EARLIER_TASKS, PredictedFiles};
use crate::dry_run::memory::{Memory, PARCEL_FROM};
use crate::sys::accounts::Database;
use crate::value::base64;
use crate::{Dict, Result, Value};

impl PredictedFiles {
    /// The files as the earlier tasks would have left them.
    pub fn recall(memory: &mut Memory) -> Self {
        let mut files = Self {
            // Tasks that run at the same time must not number their new entries alike.
            new_entries: u64::from_str_radix(&crate::sys::random_suffix()[..15], 16).unwrap_or(0),
            ..Self::default()
        };
        let notes = std::mem::take(memory.notes());
        for note in &notes {
            files.replay(note, memory);
        }
        *memory.notes() = notes;

        files.relied_on = memory.relied_on.clone();
        files.earlier_places = std::mem::take(&mut files.own_places);
        files.earlier_entries = std::mem::take(&mut files.own_entries);
        if !files.is_empty() {
            let at_start = Arc::new(files.clone());
            OF_EARLIER_TASKS.set(Arc::downgrade(&at_start));
            files.at_start = Some(at_start);
        }
        files
    }

    /// Notes what this task would have done to the files.
    pub fn remember(&self, memory: &mut Memory, scratch: Option<&Path>) -> Result<()> {
        let mut places = Vec::new();
        // A directory comes before what is in it.
        for place in &self.own_places {
            if let Some(id) = self.places.get(place) {
                let parts = [
                    place.as_path().into(),
                    id.map(id_value).into(),
                    stamp(place),
                ];
                places.push(Value::from(parts));
            }
        }

        let in_use: HashSet<&Id> = self.places.values().flatten().collect();
        let mut entries = Vec::new();
        for (id, alteration) in &self.own_entries {
            if matches!(id, Id::OnDisk { .. }) || in_use.contains(id) {
                let mut entry = self.written(&self.entries[id], memory, scratch)?;
                entry.insert_some(
                    "touched",
                    (*alteration == Alteration::Touched).then_some(true),
                );
                entries.push(entry);
            }
        }
        if places.is_empty() && entries.is_empty() {
            return Ok(());
        }
        memory.note(Dict::new().with("places", places).with("entries", entries))
    }

    /// Takes over those predictions of a note that still hold.
    fn replay(&mut self, note: &Value, memory: &Memory) {
        for written in note["entries"].items() {
            let Some(entry) = self.entry_from(written, memory) else {
                continue;
            };
            if written["stamp"] != entry_stamp(&entry) {
                continue;
            }
            if written["touched"].is_null() {
                self.alter(entry);
            } else {
                self.touch(entry);
            }
        }
        for written in note["places"].items() {
            let Some(place) = path_from(&written[0]) else {
                continue;
            };
            if written[2] != stamp(&place) {
                continue;
            }
            match id_from(&written[1]).map(|id| self.entries.get(&id).cloned()) {
                // It would be a hard link to a file that has really changed.
                Some(None) => {}
                entry => self.put(place, entry.flatten()),
            }
        }
    }

    fn written(&self, entry: &Entry, memory: &mut Memory, scratch: Option<&Path>) -> Result<Dict> {
        let mut written = Dict::new()
            .with("id", id_value(entry.id))
            .with("mode", entry.mode)
            .with("owner", self.account_value(entry.owner))
            .with("group", self.account_value(entry.group))
            .with("on_disk", entry.on_disk.as_path());
        written.insert_some("stamp", entry_stamp(entry));
        written.insert_some("modified", entry.modified.map(time_value));
        written.insert_some("accessed", entry.accessed.map(time_value));
        written.insert_some("label", entry.label.clone());
        written.insert_some("flags", entry.flags);
        match &entry.kind {
            EntryKind::File(content) => {
                written.insert("file", content_value(content, memory, scratch)?)
            }
            EntryKind::Directory => written.insert("directory", true),
            EntryKind::Link(target) => written.insert("link", target.as_path()),
            EntryKind::Special => None,
        };
        Ok(written)
    }

    fn entry_from(&mut self, written: &Value, memory: &Memory) -> Option<Entry> {
        let kind = if let Some(content) = written.get("file") {
            EntryKind::File(content_from(content, memory)?)
        } else if let Some(target) = written.get("link") {
            EntryKind::Link(path_from(target)?)
        } else if written.get("directory").is_some() {
            EntryKind::Directory
        } else {
            EntryKind::Special
        };
        Some(Entry {
            id: id_from(&written["id"])?,
            kind,
            mode: number_from(&written["mode"])?,
            owner: self.account_from(&written["owner"], Database::Users)?,
            group: self.account_from(&written["group"], Database::Groups)?,
            modified: time_from(&written["modified"]),
            accessed: time_from(&written["accessed"]),
            label: written["label"].as_str().map(String::from),
            flags: number_from(&written["flags"]),
            on_disk: path_from(&written["on_disk"])?,
        })
    }

    /// A stand-in id means nothing to another task, so such an account goes by its name.
    fn account_value(&self, id: u32) -> Value {
        match self.stand_in_name(id) {
            Some(name) => name.into(),
            None => id.into(),
        }
    }

    fn account_from(&mut self, account: &Value, database: Database) -> Option<u32> {
        match account.as_str() {
            Some(name) => Some(database.id(name).unwrap_or_else(|| self.stand_in_id(name))),
            None => number_from(account),
        }
    }
}

fn content_value(content: &Content, memory: &mut Memory, scratch: Option<&Path>) -> Result<Dict> {
    let written = Dict::new();
    Ok(match content {
        Content::Bytes(bytes) if bytes.len() < PARCEL_FROM => {
            written.with("bytes", base64::encode(bytes))
        }
        Content::Bytes(bytes) => written
            .with("parcel", memory.pack(bytes)?)
            .with("size", bytes.len()),
        Content::InParcel { parcel, size } => {
            written.with("parcel", &parcel.slot).with("size", *size)
        }
        // It goes with this task.
        Content::OnDisk { path, size }
            if is_scratch(path, scratch) && memory.has_room_for(*size) =>
        {
            let bytes = Arc::new(std::fs::read(path)?);
            content_value(&Content::Bytes(bytes), memory, None)?
        }
        Content::OnDisk { path, size } => written
            .with("path", path.as_path())
            .with("size", *size)
            .with("stamp", stamp(path)),
        Content::Unknown { checksum } => written.with("checksum", checksum.clone()),
    })
}

fn is_scratch(path: &Path, scratch: Option<&Path>) -> bool {
    scratch.is_some_and(|scratch| path.starts_with(scratch))
}

fn content_from(written: &Value, memory: &Memory) -> Option<Content> {
    if let Some(bytes) = written["bytes"].as_str() {
        return Some(Content::Bytes(Arc::new(base64::decode(bytes).ok()?)));
    }
    if let Some(slot) = written["parcel"].as_str() {
        let (parcel, size) = (memory.parcel(slot), written["size"].as_u64()?);
        return Some(Content::InParcel { parcel, size });
    }
    match path_from(&written["path"]) {
        Some(path) if written["stamp"] == stamp(&path) => {
            let size = written["size"].as_u64()?;
            Some(Content::OnDisk { path, size })
        }
        // The source of a copy may have changed since, and what it held is gone.
        _ => {
            let checksum = written["checksum"].as_str().map(String::from);
            Some(Content::Unknown { checksum })
        }
    }
}

/// Differs after any change to what the disk has at `path`. It is null if there is nothing.
fn stamp(path: &Path) -> Value {
    stamp_of(path, true)
}

/// For an entry that would be altered. A directory's mode and owner hold whatever is put into it.
fn entry_stamp(entry: &Entry) -> Value {
    match entry.id {
        Id::OnDisk { .. } => stamp_of(&entry.on_disk, !matches!(entry.kind, EntryKind::Directory)),
        Id::New(_) => Value::Null,
    }
}

fn stamp_of(path: &Path, counts_content: bool) -> Value {
    let Ok(found) = path.symlink_metadata() else {
        return Value::Null;
    };
    // All tasks on a host run the same executable, so they hash alike.
    let mut hasher = DefaultHasher::new();
    (
        found.dev(),
        found.ino(),
        found.mode(),
        found.uid(),
        found.gid(),
    )
        .hash(&mut hasher);
    if counts_content {
        (found.len(), found.ctime(), found.ctime_nsec()).hash(&mut hasher);
    }
    hasher.finish().cast_signed().into()
}

fn id_value(id: Id) -> Value {
    match id {
        Id::OnDisk { device, inode } => [device, inode].into(),
        Id::New(number) => number.into(),
    }
}

fn id_from(id: &Value) -> Option<Id> {
    match id.items() {
        [device, inode] => Some(Id::OnDisk {
            device: device.as_u64()?,
            inode: inode.as_u64()?,
        }),
        _ => id.as_u64().map(Id::New),
    }
}

/// Whether it lies before 1970, and by how many seconds and nanoseconds it differs from then.
fn time_value(time: SystemTime) -> Value {
    let since = time.duration_since(UNIX_EPOCH);
    let is_before = since.is_err();
    let span = since.unwrap_or_else(|error| error.duration());
    let parts: [Value; 3] = [
        is_before.into(),
        span.as_secs().into(),
        span.subsec_nanos().into(),
    ];
    parts.into()
}

fn time_from(time: &Value) -> Option<SystemTime> {
    let span = Duration::new(time[1].as_u64()?, number_from(&time[2])?);
    if time[0].as_bool()? {
        UNIX_EPOCH.checked_sub(span)
    } else {
        UNIX_EPOCH.checked_add(span)
    }
}

fn number_from(number: &Value) -> Option<u32> {
    number.as_u64()?.try_into().ok()
}

fn path_from(path: &Value) -> Option<PathBuf> {
    Some(OsStr::from_bytes(path.text_bytes()?).into())
}
