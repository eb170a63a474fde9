//! The order of a list in which order counts.

use std::collections::HashMap;

use super::item::Item;
use super::plan::Wanted;
use super::state::{Engine, ItemOf};
use crate::resource::{Key, Operation, ResourceSet, key};
use crate::task::permit;
use crate::{Dict, ErrorContext, Result, Value};

impl<S: ResourceSet> Engine<'_, S> {
    /// The diff of the order, if the writes alone would not leave the task's. New objects are taken to come last.
    pub(super) fn planned_reordering(
        &self,
        items: &[ItemOf<S>],
        stored: &[S::Key],
    ) -> Option<Dict> {
        if !self.server.is_ordered {
            return None;
        }
        let by_key: HashMap<&S::Key, &ItemOf<S>> =
            items.iter().map(|item| (item.key_before(), item)).collect();
        let (mut unordered, mut created) = (Vec::new(), Vec::new());
        for key in stored {
            match by_key.get(key) {
                Some(item) if matches!(item.operation(), Some(Operation::Replace)) => {}
                Some(item) if matches!(item.wanted, Wanted::Absent) => {}
                Some(item) => unordered.push(item.key.clone()),
                None => unordered.push(key.clone()),
            }
        }
        for item in items {
            if let Some(Operation::Create | Operation::Replace) = item.operation() {
                created.push(item.key.clone());
            }
        }
        unordered.extend(created);
        let better = arranged(&unordered, &wanted_order(items));
        (better != unordered).then(|| diff(&self.server.kind, stored, &better))
    }

    pub(super) fn put_in_order(&mut self, items: &mut [ItemOf<S>]) -> Result<()> {
        let wanted = wanted_order(items);
        let Some(order) = self.better_order(&wanted)? else {
            return Ok(());
        };
        self.has_written = true;
        self.ctx.record(None);
        let patience = self.patience();
        let outcome = permit::lend(|permit| {
            self.resource.reorder(permit, &order)?;
            permit.wait_until("the new order to show", patience, || {
                Ok(self.better_order(&wanted)?.is_none())
            })
        });
        outcome.context("cannot put the list in the task's order")?;

        for item in items.iter_mut() {
            item.needs_reading = true;
        }
        self.read_back_all(items)
    }

    /// The order that all objects should have, unless they have it.
    fn better_order(&mut self, wanted: &[S::Key]) -> Result<Option<Vec<S::Key>>> {
        let current: Vec<S::Key> = self.list_completely()?.readings.into_keys().collect();
        let better = arranged(&current, wanted);
        Ok((better != current).then_some(better))
    }
}

pub fn wanted_order<K: Clone, P>(items: &[Item<K, P>]) -> Vec<K> {
    let mut keys = Vec::new();
    for item in items {
        if matches!(item.wanted, Wanted::Present(_)) {
            keys.push(item.key.clone());
        }
    }
    keys
}

/// The `current` order, with the `wanted` keys in their own order among themselves.
///
/// A key that is out of place moves to just before the one that it has to precede. All others stay where they are.
pub fn arranged<K: Key>(current: &[K], wanted: &[K]) -> Vec<K> {
    let positions: HashMap<&K, usize> = current.iter().zip(0..).collect();
    let mut is_moved = vec![false; current.len()];
    let mut moved_before: Vec<Vec<&K>> = vec![Vec::new(); current.len()];
    let mut anchor = current.len();
    for key in wanted.iter().rev() {
        match positions.get(key) {
            Some(&position) if position < anchor => anchor = position,
            Some(&position) => {
                is_moved[position] = true;
                moved_before[anchor].push(key);
            }
            None => {}
        }
    }

    let mut order = Vec::new();
    for (position, key) in current.iter().enumerate() {
        order.extend(moved_before[position].iter().rev().copied().cloned());
        if !is_moved[position] {
            order.push(key.clone());
        }
    }
    order
}

fn diff<K: Key>(kind: &str, before: &[K], after: &[K]) -> Dict {
    let side = |keys: &[K]| {
        let names: Value = keys.iter().map(key::text).collect();
        Dict::new().with("order", names)
    };
    let header = format!("{kind} order");
    Dict::new()
        .with("before", side(before))
        .with("after", side(after))
        .with("before_header", header.as_str())
        .with("after_header", header)
}
