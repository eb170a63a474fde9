//! Finding many objects: by a listing where that will do, and else by their keys.

use std::collections::HashSet;
use std::ops::ControlFlow;

use super::crew;
use super::item::{self, Readings};
use super::state::{Engine, ItemOf};
use crate::resource::data::reading::Reading;
use crate::resource::references::Ids;
use crate::resource::{Key, ResourceSet, key};
use crate::{Error, ErrorContext, Result, Value};

/// How often a list that keeps losing objects is fetched before the task gives up.
const MAX_LISTINGS: usize = 6;

pub struct Listing<K> {
    pub readings: Readings<K>,
    /// For a key that several objects have, one more of them.
    namesakes: Readings<K>,
    /// Every key as a server that ignores case would have it.
    pub folded: HashSet<String>,
}

impl<K: Key> Listing<K> {
    pub fn has(&self, key: &K) -> bool {
        self.readings.contains_key(key)
    }

    pub fn has_in_any_spelling(&self, key: &K) -> bool {
        self.folded.contains(&key::folded(key))
    }

    /// Whether it has all that reading the object would give.
    pub fn has_in_full(&self, key: &K) -> bool {
        let reading = self.readings.get(key);
        reading.is_some_and(|reading| !reading.is_summary)
    }

    pub fn is_ambiguous(&self, key: &K) -> bool {
        self.namesakes.contains_key(key)
    }
}

impl<S: ResourceSet> Engine<'_, S> {
    fn list(&mut self) -> Result<Listing<S::Key>> {
        let mut listing = Listing {
            readings: Readings::new(),
            namesakes: Readings::new(),
            folded: HashSet::new(),
        };
        let answer = self.resource.list();
        for (key, stored) in self.unless_below_new_parent(None, answer)? {
            let reading = self.reading(stored);
            listing.folded.insert(key::folded(&key));
            match listing.readings.get(&key) {
                // An insertion between two pages shows an object on both.
                Some(first) if *first == reading && !self.server.is_listing_whole => {}
                Some(_) => {
                    listing.namesakes.insert(key, reading);
                }
                None => {
                    listing.readings.insert(key, reading);
                }
            }
        }
        self.recall_listing(&mut listing)?;
        Ok(listing)
    }

    /// A listing that has skipped nothing.
    ///
    /// A deletion between two pages makes a listing skip another object. It shows as a key that the next one lacks.
    pub(super) fn list_completely(&mut self) -> Result<Listing<S::Key>> {
        let mut listing = self.list()?;
        if self.server.is_listing_whole {
            return Ok(listing);
        }
        for _ in 1..MAX_LISTINGS {
            let earlier = std::mem::replace(&mut listing, self.list()?);
            if earlier.readings.keys().all(|key| listing.has(key)) {
                return Ok(listing);
            }
        }
        Err(Error::msg(format!(
            "cannot get the whole list, since someone deleted from it during each of {MAX_LISTINGS} listings"
        )))
    }

    /// A listing for `find_items`. It may skip an object only if that can be read by its key.
    pub(super) fn list_for_finding(&mut self) -> Result<Listing<S::Key>> {
        if self.server.finds_by_listing {
            self.list_completely()
        } else {
            self.list()
        }
    }

    /// Every object, in full.
    pub fn read_all(&mut self) -> Result<Vec<(S::Key, Reading)>> {
        let listing = self.list_completely()?;
        let mut keys: Vec<&S::Key> = listing.readings.keys().collect();
        if let Some(key) = keys.iter().find(|key| listing.is_ambiguous(key)) {
            return Err(self.listed_twice(key));
        }
        let mut found = self.find(&listing, &keys, &HashSet::new())?;
        let mut all = Vec::new();
        for key in keys.drain(..) {
            if let Some(reading) = found.swap_remove(key) {
                all.push((key.clone(), reading));
            }
        }
        self.note_reliance(None);
        Ok(all)
    }

    /// The name of every object, with its property `id` as the server has it.
    pub fn read_ids(&mut self) -> Result<Ids> {
        let listing = self.list_completely()?;
        let mut ids = Vec::new();
        let mut unknown = Vec::new();
        for (key, reading) in listing.readings.iter().chain(&listing.namesakes) {
            match self.id(reading) {
                Value::Null => unknown.push(key),
                id => ids.push((key::text(key), id)),
            }
        }
        for (key, reading) in self.read_many(&unknown)? {
            match self.id(&reading) {
                Value::Null => {
                    return Err(format!("{} has no id", item::name(&self.server, &key)).into());
                }
                id => ids.push((key::text(&key), id)),
            }
        }
        Ok(Ids {
            objects: ids,
            deleted: std::mem::take(&mut self.recalled.deleted_ids),
            predicted: self.recalled.latest.keys().map(key::text).collect(),
        })
    }

    /// Gives each of these items its latest reading.
    pub(super) fn find_items(
        &mut self,
        listing: &Listing<S::Key>,
        items: Vec<&mut ItemOf<S>>,
    ) -> Result<()> {
        let keys: Vec<&S::Key> = items.iter().flat_map(|item| item.keys()).collect();
        // A listing may show less than the reading that a write rests on, and has no `ETag`.
        let mut to_reread = HashSet::new();
        for item in &items {
            if item.changed && item.before.is_some() && !self.server.reads_by_listing {
                to_reread.insert(&item.key);
            }
        }
        let mut found = self.find(listing, &keys, &to_reread)?;
        for item in items {
            item.take_readings(&mut found);
            item.is_listed = Some(listing.has(&item.key));
        }
        Ok(())
    }

    fn find(
        &mut self,
        listing: &Listing<S::Key>,
        keys: &[&S::Key],
        to_reread: &HashSet<&S::Key>,
    ) -> Result<Readings<S::Key>> {
        let mut found = Readings::new();
        let mut to_read = Vec::new();
        for &key in keys {
            if listing.is_ambiguous(key) {
                return Err(self.listed_twice(key));
            }
            match listing.readings.get(key) {
                Some(reading) if !reading.is_summary && !to_reread.contains(key) => {
                    found.insert(key.clone(), reading.clone());
                }
                None if self.is_surely_missing(listing, key) => {}
                _ => to_read.push(key),
            }
        }
        found.extend(self.read_many(&to_read)?);
        Ok(found)
    }

    /// Whether the listing's word is enough. A server may take a key for one that it lists in another spelling.
    fn is_surely_missing(&self, listing: &Listing<S::Key>, key: &S::Key) -> bool {
        let is_trusted = self.server.is_listing_whole || self.server.finds_by_listing;
        is_trusted && !listing.has_in_any_spelling(key) && !key::has_blank_part(key)
    }

    /// Reads objects by their keys, many at once if the set has workers.
    pub(super) fn read_many(&mut self, keys: &[&S::Key]) -> Result<Readings<S::Key>> {
        let mut answers: Vec<_> = keys.iter().map(|_| None).collect();
        if self.hire(keys.len())? {
            let tasks = keys.iter().zip(&mut answers).collect();
            crew::share(
                &mut self.workers,
                tasks,
                |worker, (key, answer)| match answer.insert(worker.read(key)) {
                    Ok(_) => ControlFlow::Continue(()),
                    Err(_) => ControlFlow::Break(()),
                },
            );
        }

        let mut found = Readings::new();
        for (&key, answer) in keys.iter().zip(answers) {
            let answer = answer.unwrap_or_else(|| self.resource.read(key));
            let answer = self.unless_below_new_parent(Some(key), answer);
            if let Some(stored) = answer.with_context(|| item::name(&self.server, key))? {
                found.insert(key.clone(), self.reading(stored));
            }
        }
        self.recall(keys, &mut found)?;
        Ok(found)
    }

    /// Gets workers for so many calls. Returns whether the calls can go out at once.
    pub(super) fn hire(&mut self, calls: usize) -> Result<bool> {
        let wanted = calls.min(self.policy.parallelism);
        let (Some(new_worker), 2..) = (S::WORKER, wanted) else {
            return Ok(false);
        };
        while self.workers.len() < wanted {
            self.workers.push(new_worker(self.resource)?);
        }
        Ok(true)
    }

    fn listed_twice(&self, key: &S::Key) -> Error {
        let name = item::name(&self.server, key);
        Error::msg(format!("the server lists {name} twice"))
    }
}
