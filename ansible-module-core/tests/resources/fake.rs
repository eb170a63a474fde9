//! A server of JSON objects by name, with the habits that real ones have. It uses none of the library's logic.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};

use serde_json::{Value as Json, json};

pub use crate::simulated::server::{Update, merge};

/// How a write goes wrong.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It is turned down.
    Refused,
    /// It is carried out, and turned down all the same.
    RefusedTooLate,
    /// It is carried out, but the answer is lost.
    AnswerLost,
    /// The connection breaks before it arrives.
    RequestLost,
    /// It is accepted, and nothing happens.
    Ignored,
    /// The object is gone already.
    Vanished,
    /// The address is wrong.
    NotFound,
}

#[derive(Default)]
pub struct Fake {
    pub objects: BTreeMap<String, Json>,
    pub update: Update,
    /// Whether it sends numbers and flags as text.
    pub stringifies: bool,
    /// Whether it leaves out `false` and `0`.
    pub omits_zeroes: bool,
    /// Whether it sends the lists `tags` and `ports` backwards.
    pub reorders: bool,
    /// What it merges into an object with each write.
    pub adds: Option<Json>,
    /// Each write, as `METHOD name`, with its body.
    pub writes: Vec<(String, Json)>,
    /// The faults of writes, by their number from 0.
    pub faults: BTreeMap<usize, Fault>,
    pub listings: usize,
    /// The number of the first listing that fails, from 1.
    pub broken_listing: Option<usize>,
    /// How many listings still show the old state after a write.
    pub lag: usize,
    pub outdated: VecDeque<BTreeMap<String, Json>>,
    /// How many more times it says that a thing is not ready.
    pub unready: usize,
}

thread_local! {
    pub static FAKE: RefCell<Fake> = RefCell::default();
}

pub fn with<T>(work: impl FnOnce(&mut Fake) -> T) -> T {
    FAKE.with_borrow_mut(work)
}

/// Each test has a server of its own.
pub fn address() -> String {
    format!("{} {:?}", std::process::id(), std::thread::current().id())
}

/// Starts afresh with one object, `it`.
pub fn given(object: Json) {
    FAKE.set(Fake::default());
    with(|fake| fake.objects.insert("it".into(), object));
}

/// What is stored as `it`.
pub fn stored() -> Json {
    with(|fake| fake.objects.get("it").cloned().unwrap_or_default())
}

pub fn requests() -> Vec<String> {
    with(|fake| {
        fake.writes
            .iter()
            .map(|(request, _)| request.clone())
            .collect()
    })
}

pub fn last_body() -> Json {
    with(|fake| fake.writes.last().expect("nothing was written").1.clone())
}

impl Fake {
    pub fn list(&mut self) -> Option<Vec<(String, Json)>> {
        self.listings += 1;
        if self
            .broken_listing
            .is_some_and(|first| self.listings >= first)
        {
            return None;
        }
        let objects = self
            .outdated
            .pop_front()
            .unwrap_or_else(|| self.objects.clone());
        Some(
            objects
                .into_iter()
                .map(|(name, object)| (name, self.dressed(object)))
                .collect(),
        )
    }

    fn dressed(&self, value: Json) -> Json {
        match value {
            Json::Object(mut object) => {
                if self.omits_zeroes {
                    object.retain(|_, value| *value != json!(false) && *value != json!(0));
                }
                for (key, value) in &mut object {
                    *value = self.dressed(value.take());
                    if let ("tags" | "ports", Json::Array(items), true) =
                        (key.as_str(), value, self.reorders)
                    {
                        items.reverse();
                    }
                }
                object.into()
            }
            Json::Array(items) => items.into_iter().map(|item| self.dressed(item)).collect(),
            Json::Number(_) | Json::Bool(_) if self.stringifies => value.to_string().into(),
            other => other,
        }
    }

    pub fn write(&mut self, method: &str, name: &str, body: Json) -> Result<(), Fault> {
        let fault = self.faults.get(&self.writes.len()).copied();
        self.writes.push((format!("{method} {name}"), body.clone()));
        match fault {
            Some(Fault::Ignored) => return Ok(()),
            Some(fault @ (Fault::Refused | Fault::RequestLost | Fault::NotFound)) => {
                return Err(fault);
            }
            _ => {}
        }
        if self.outdated.is_empty() {
            self.outdated = vec![self.objects.clone(); self.lag].into();
        }

        let mut object = self.objects.remove(name).unwrap_or(json!({}));
        match (method, self.update) {
            ("DELETE", _) => return fault.map_or(Ok(()), Err),
            ("POST", _) | (_, Update::ReplaceObject) => object = body,
            (_, Update::Merge) => merge(&mut object, body),
            (_, Update::ReplaceKeys) => {
                for (key, value) in body.as_object().unwrap() {
                    object[key] = value.clone();
                }
            }
        }
        object
            .as_object_mut()
            .unwrap()
            .retain(|_, value| !value.is_null());
        if let Some(added) = &self.adds {
            merge(&mut object, added.clone());
        }
        self.objects.insert(name.into(), object);
        fault.map_or(Ok(()), Err)
    }
}
