//! Laying what the earlier tasks of a dry run would have done over what the server says.

use std::collections::{HashMap, HashSet};

use super::item::{self, Readings};
use super::listing::Listing;
use super::order::arranged;
use super::prediction::{self, Basis, Event, Prediction};
use super::state::Engine;
use crate::resource::data::reading::Reading;
use crate::resource::server::Update;
use crate::resource::{Resource, ResourceSet, key};
use crate::{Error, ErrorContext, Result, Value};

/// What a task knows of the predictions for its kind of object. It stays empty without a memory.
pub struct Recalled<K> {
    /// What the server really has, as far as that has been asked.
    pub real: HashMap<K, Basis>,
    /// The keys of the latest listing, in the server's order.
    pub real_order: Vec<K>,
    /// The last prediction that holds for each key that was looked up.
    pub latest: HashMap<K, Prediction<K>>,
    /// The ids of the objects that would have been deleted.
    pub deleted_ids: Vec<Value>,
    /// This task's own, until they are noted.
    pub new_events: Vec<Event<K>>,
}

impl<K> Default for Recalled<K> {
    fn default() -> Self {
        Self {
            real: HashMap::new(),
            real_order: Vec::new(),
            latest: HashMap::new(),
            deleted_ids: Vec::new(),
            new_events: Vec::new(),
        }
    }
}

impl<R: Resource> Engine<'_, R> {
    /// What the server has answered for these keys, as the earlier tasks would have left it.
    pub(super) fn recall(&mut self, keys: &[&R::Key], found: &mut Readings<R::Key>) -> Result<()> {
        let events = match keys {
            _ if self.ctx.memory.is_none() => return Ok(()),
            [] => return Ok(()),
            [only] => self.events(Some(only))?,
            _ => self.events(None)?,
        };
        for &key in keys {
            let basis = found.get(key).map(|reading| reading.basis.clone());
            self.recalled.real.insert(key.clone(), basis);
        }

        let keys: HashSet<&R::Key> = keys.iter().copied().collect();
        for event in events {
            let Event::Object(prediction) = event else {
                continue;
            };
            if let Some(old_key) = &prediction.old_key
                && keys.contains(old_key)
                && self.holds(&prediction)?
            {
                self.vacate(old_key, &prediction);
                found.swap_remove(old_key);
            }
            if keys.contains(&prediction.key) && self.holds(&prediction)? {
                match self.adopt(&prediction) {
                    Some(reading) => found.insert(prediction.key.clone(), reading),
                    None => found.swap_remove(&prediction.key),
                };
            }
        }
        Ok(())
    }

    /// Takes a failure to read for "there is nothing", if it was below a parent that would be new.
    pub(super) fn unless_below_new_parent<T: Default>(
        &mut self,
        key: Option<&R::Key>,
        answer: Result<T>,
    ) -> Result<T> {
        let (Err(error), Some(memory)) = (&answer, &mut self.ctx.memory) else {
            return answer;
        };
        // Only HTTP has a common way to say that something is missing.
        if !says_not_found(error)
            && (self.server.update != Update::ByHand || error.field("status").is_some())
        {
            return answer;
        }
        let address = &self.server.address;
        let mut place = format!("{address}/");
        if let Some((_own_name, parents)) = key.map(key::parts).unwrap_or_default().split_last() {
            for parent in parents {
                place += &format!("{}/", key::part_text(parent));
            }
        }
        let neighbours = prediction::new_neighbours(memory, &self.server.identity(), address)?;
        if !neighbours.iter().any(|new| new.is_above(&place)) {
            return answer;
        }
        memory.relied_on.note();
        Ok(T::default())
    }

    fn events(&mut self, only: Option<&R::Key>) -> Result<Vec<Event<R::Key>>> {
        match &mut self.ctx.memory {
            Some(memory) => prediction::recall(memory, &self.server.identity(), only),
            None => Ok(Vec::new()),
        }
    }

    /// Whether the server still has what the prediction was based on.
    fn holds(&mut self, prediction: &Prediction<R::Key>) -> Result<bool> {
        for (key, basis) in &prediction.bases {
            if !self.recalled.real.contains_key(key) {
                let found = self.read_on_server(key);
                let found = found.with_context(|| item::name(&self.server, key))?;
                let real = found.map(|reading| reading.basis);
                self.recalled.real.insert(key.clone(), real);
            }
            if self.recalled.real[key] != *basis {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Goes by a predicted renaming, for the key that it gives up.
    fn vacate(&mut self, old_key: &R::Key, renaming: &Prediction<R::Key>) {
        let vacancy = Prediction {
            after: None,
            ..renaming.clone()
        };
        self.recalled.latest.insert(old_key.clone(), vacancy);
    }

    /// Goes by a prediction from here on, and gives the object as it would be read.
    fn adopt(&mut self, prediction: &Prediction<R::Key>) -> Option<Reading> {
        let key = prediction.key.clone();
        self.recalled.latest.insert(key, prediction.clone());
        self.learn_secrets(&prediction.passwords);

        let mut reading = prediction.after.clone()?;
        // Another module may have other properties for the same objects.
        let mut options = std::mem::take(&mut reading.options);
        for field in Self::DECLARED.flat_fields() {
            if let Some(Ok(value)) = options.remove(field.name).map(field.round_trip) {
                reading.options.insert(field.name, value);
            }
        }
        self.learn_secrets(&reading.options);
        self.references.to_names(&mut reading.options);
        Some(reading)
    }

    /// Marks the task's result if one of these objects, or with `None` any, is as predicted and not as read.
    pub fn note_reliance(&self, keys: Option<&[&R::Key]>) {
        let latest = &self.recalled.latest;
        let relies = match keys {
            Some(keys) => keys.iter().any(|key| latest.contains_key(key)),
            None => !latest.is_empty(),
        };
        if let Some(memory) = &self.ctx.memory
            && (relies || self.references.has_met_prediction())
        {
            memory.relied_on.note();
        }
    }
}

impl<S: ResourceSet> Engine<'_, S> {
    /// The server's listing, as the earlier tasks would have left it.
    pub(super) fn recall_listing(&mut self, listing: &mut Listing<S::Key>) -> Result<()> {
        if self.ctx.memory.is_none() {
            return Ok(());
        }
        let events = self.events(None)?;
        self.recalled.real_order = listing.readings.keys().cloned().collect();
        self.recalled.deleted_ids.clear();
        for event in &events {
            if let Event::Object(prediction) = event {
                self.learn_from_listing(prediction, &listing.readings);
            }
        }

        for event in events {
            match event {
                Event::Object(prediction) => self.apply(&prediction, listing)?,
                Event::Order { wanted, real } if real == self.recalled.real_order => {
                    let current: Vec<S::Key> = listing.readings.keys().cloned().collect();
                    let mut readings = std::mem::take(&mut listing.readings);
                    for key in arranged(&current, &wanted) {
                        listing.readings.extend(readings.swap_remove_entry(&key));
                    }
                    if let Some(memory) = &self.ctx.memory {
                        memory.relied_on.note();
                    }
                }
                Event::Order { .. } => {}
            }
        }
        Ok(())
    }

    /// Saves reading an object by its key where the listing settles whether the prediction holds.
    fn learn_from_listing(&mut self, prediction: &Prediction<S::Key>, listed: &Readings<S::Key>) {
        for (key, basis) in &prediction.bases {
            let real = match (listed.get(key), basis) {
                (None, _) => None,
                // A listing may show less than a reading, so only agreement counts.
                (Some(listed), Some(basis)) if !listed.is_summary && listed.basis == *basis => {
                    Some(basis.clone())
                }
                _ => continue,
            };
            self.recalled.real.insert(key.clone(), real);
        }
    }

    fn apply(
        &mut self,
        prediction: &Prediction<S::Key>,
        listing: &mut Listing<S::Key>,
    ) -> Result<()> {
        let (key, readings) = (&prediction.key, &mut listing.readings);
        // Whoever needs more than the summary reads the object, and meets the prediction then.
        if prediction.is_in_place() && readings.get(key).is_some_and(|listed| listed.is_summary) {
            return Ok(());
        }
        if !self.holds(prediction)? {
            return Ok(());
        }
        if !prediction.deleted_id.is_null() {
            self.recalled
                .deleted_ids
                .push(prediction.deleted_id.clone());
        }

        if let Some(old_key) = &prediction.old_key {
            self.vacate(old_key, prediction);
        }

        // An object keeps its position, and a new one comes last.
        let old_key = prediction.old_key.as_ref().unwrap_or(key);
        match self.adopt(prediction) {
            Some(reading) if old_key == key && !prediction.creates => {
                readings.insert(key.clone(), reading);
            }
            Some(reading) => {
                let position = readings
                    .shift_remove_full(old_key)
                    .map(|(position, ..)| position);
                let position = position
                    .filter(|_| !prediction.creates)
                    .unwrap_or(readings.len());
                readings.insert_before(position, key.clone(), reading);
                listing.folded.insert(key::folded(key));
            }
            None => {
                readings.shift_remove(key);
            }
        }
        Ok(())
    }
}

fn says_not_found(error: &Error) -> bool {
    matches!(error.field("status"), Some(Value::Int(404 | 410)))
}
