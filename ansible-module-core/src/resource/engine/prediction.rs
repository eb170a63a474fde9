//! What a dry run would have done to one object, and its form in the memory's notes.

use crate::dry_run::memory::{Memory, PARCEL_FROM};
use crate::resource::data::reading::Reading;
use crate::resource::{Key, key};
use crate::{Dict, Result, Value};

/// What was really under a key: the properties that a task can set, and the id. `None` if there was nothing.
pub type Basis = Option<Dict>;

#[derive(Clone)]
pub struct Prediction<K> {
    pub key: K,
    /// The key that it would give up.
    pub old_key: Option<K>,
    /// It holds only while the server has these. The first is the real object that it goes back to, if any.
    pub bases: Vec<(K, Basis)>,
    /// With ids for its references. `None` if it would be deleted.
    pub after: Option<Reading>,
    /// Whether this step would create it, perhaps in the place of another.
    pub creates: bool,
    /// The id of the object that this step would delete.
    pub deleted_id: Value,
    /// The write-only properties that it would have been sent.
    pub passwords: Dict,
}

/// One thing that a task would have done to the objects of a kind.
pub enum Event<K> {
    Object(Box<Prediction<K>>),
    /// It would have put them in this order, when they really were in that one.
    Order {
        wanted: Vec<K>,
        real: Vec<K>,
    },
}

impl<K: Key> Prediction<K> {
    /// Whether it only changes the properties of an object that really has its key.
    pub fn is_in_place(&self) -> bool {
        let keeps_object = self
            .after
            .as_ref()
            .is_some_and(|after| after.stand_in_id.is_none());
        keeps_object && self.bases.len() == 1 && self.bases[0].0 == self.key
    }
}

impl<K: Key> Event<K> {
    fn to_value(&self) -> Dict {
        let keys = |keys: &[K]| keys.iter().map(Key::to_option).collect::<Value>();
        let prediction = match self {
            Self::Object(prediction) => prediction,
            Self::Order { wanted, real } => {
                return Dict::new()
                    .with("order", keys(wanted))
                    .with("real", keys(real));
            }
        };
        let mut bases = Vec::new();
        for (key, basis) in &prediction.bases {
            bases.push(Value::from([key.to_option(), basis.clone().into()]));
        }
        let mut written = Dict::new()
            .with("key", prediction.key.to_option())
            .with("bases", bases)
            .with("creates", prediction.creates);
        written.insert_some("old_key", prediction.old_key.as_ref().map(Key::to_option));
        written.insert_some("deleted_id", prediction.deleted_id.clone());
        written.insert_some("passwords", prediction.passwords.clone());
        if let Some(after) = &prediction.after {
            written.insert("options", after.options.clone());
            written.insert("object", after.object.clone());
            written.insert_some("stand_in_id", after.stand_in_id.clone());
        }
        written
    }

    /// `None` if another module has written it with another type of key.
    fn from_value(written: &Value) -> Option<Self> {
        let key = |value: &Value| K::from_option(value.clone()).ok();
        let keys = |list: &Value| list.items().iter().map(key).collect::<Option<Vec<K>>>();
        if let Some(order) = written.get("order") {
            let (wanted, real) = (keys(order)?, keys(&written["real"])?);
            return Some(Self::Order { wanted, real });
        }
        let mut bases = Vec::new();
        for pair in written["bases"].items() {
            bases.push((key(&pair[0])?, pair[1].as_dict().cloned()));
        }
        let after = written["options"].as_dict().map(|options| Reading {
            options: options.clone(),
            object: written["object"].as_dict().cloned(),
            stand_in_id: written["stand_in_id"].as_str().map(String::from),
            ..Reading::default()
        });
        Some(Self::Object(Box::new(Prediction {
            key: key(&written["key"])?,
            old_key: written.get("old_key").and_then(key),
            bases,
            after,
            creates: written["creates"].as_bool()?,
            deleted_id: written["deleted_id"].clone(),
            passwords: written["passwords"].as_dict().cloned().unwrap_or_default(),
        })))
    }
}

/// Notes one task's events on the server of this `identity`.
pub fn remember<K: Key>(
    memory: &mut Memory,
    identity: &str,
    address: &str,
    events: &[Event<K>],
) -> Result<()> {
    let mut note = Dict::new()
        .with("objects", identity)
        .with("address", address);
    // A task for another object then need not ask for the parcel.
    if let [Event::Object(only)] = events
        && only.old_key.is_none()
    {
        note.insert("only", key::text(&only.key));
    }
    let events: Value = events.iter().map(Event::to_value).collect();
    let text = events.to_string();
    if text.len() < PARCEL_FROM {
        note.insert("events", events);
    } else {
        note.insert("parcel", memory.pack(text.as_bytes())?);
    }
    memory.note(note)
}

/// The events on the server of this `identity`, oldest first. With a key, those of other objects may be left out.
pub fn recall<K: Key>(
    memory: &mut Memory,
    identity: &str,
    only: Option<&K>,
) -> Result<Vec<Event<K>>> {
    let only = only.map(key::text);
    let written = written_events(memory, |note| {
        let is_for_another = only.is_some()
            && note["only"]
                .as_str()
                .is_some_and(|other| Some(other) != only.as_deref());
        note["objects"].as_str() == Some(identity) && !is_for_another
    })?;
    let events = written.iter().flat_map(|(_, events)| events.items());
    Ok(events.filter_map(Event::from_value).collect())
}

/// An object of another kind that would be new, and so may be a parent.
pub struct Neighbour {
    identity: Value,
    key: Value,
    address: String,
}

impl Neighbour {
    /// Whether `place` has its name, after the segments that `place` shares with the neighbour's own address.
    pub fn is_above(&self, place: &str) -> bool {
        let mut rest = place;
        for segment in self.address.split('/') {
            match rest.split_once('/') {
                Some((first, after)) if first == segment => rest = after,
                _ => break,
            }
        }
        // The last part of a key is the object's own name.
        let name = key::part_text(self.key.items().last().unwrap_or(&self.key));
        format!("/{rest}").contains(&format!("/{name}/"))
    }
}

/// The objects of other kinds that would be new on the same host as `address`.
pub fn new_neighbours(
    memory: &mut Memory,
    identity: &str,
    address: &str,
) -> Result<Vec<Neighbour>> {
    let written = written_events(memory, |note| {
        let is_near = note["address"]
            .as_str()
            .is_some_and(|other| host_of(other) == host_of(address));
        is_near && note["objects"].as_str() != Some(identity)
    })?;
    let mut neighbours: Vec<Neighbour> = Vec::new();
    for (note, events) in &written {
        for event in events.items() {
            if event.get("stand_in_id").is_some() {
                neighbours.push(Neighbour {
                    identity: note["objects"].clone(),
                    key: event["key"].clone(),
                    address: note["address"].as_str().unwrap_or_default().to_owned(),
                });
            } else if event.get("options").is_none() {
                neighbours
                    .retain(|other| other.key != event["key"] || other.identity != note["objects"]);
            }
        }
    }
    Ok(neighbours)
}

fn host_of(address: &str) -> &str {
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    rest.split('/').next().unwrap_or(rest)
}

/// Each wanted note, with the list of its events.
fn written_events(
    memory: &mut Memory,
    is_wanted: impl Fn(&Value) -> bool,
) -> Result<Vec<(Value, Value)>> {
    let notes: Vec<Value> = memory
        .notes()
        .iter()
        .filter(|note| is_wanted(note))
        .cloned()
        .collect();
    // All at once, so that the launcher hears of every parcel that is lacking.
    let mut lists = Vec::new();
    for note in &notes {
        lists.push(match note["parcel"].as_str() {
            Some(slot) => memory.unpack(slot),
            None => Ok(note["events"].clone()),
        });
    }
    let mut written = Vec::new();
    for (note, list) in notes.into_iter().zip(lists) {
        written.push((note, list?));
    }
    Ok(written)
}
