use std::collections::HashMap;

use super::Value;

/// Up to here a search in order is faster than hashing.
const MAX_UNINDEXED: usize = 16;

/// A mapping that keeps its keys in order. As an option it is a free-form `dict`.
///
/// ```
/// use ansible_module_core::Dict;
///
/// let labels = Dict::new().with("tier", "web").with("replicas", 3);
/// assert_eq!(labels["tier"].as_str(), Some("web"));
/// ```
#[derive(Clone, Default)]
pub struct Dict {
    entries: Vec<(String, Value)>,
    /// The position of each key, in a large mapping.
    #[allow(
        clippy::box_collection,
        reason = "every `Value` would be as large as a `HashMap`"
    )]
    index: Option<Box<HashMap<String, usize>>>,
}

impl Dict {
    /// An empty mapping.
    pub fn new() -> Self {
        Self::default()
    }

    /// This mapping with one more entry.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.insert(key, value);
        self
    }

    /// Sets an entry and returns the value that it replaces. An existing key keeps its place.
    pub fn insert(&mut self, key: impl Into<String>, value: impl Into<Value>) -> Option<Value> {
        self.set(key.into(), value.into())
    }

    fn set(&mut self, key: String, value: Value) -> Option<Value> {
        if let Some(existing) = self.get_mut(&key) {
            return Some(std::mem::replace(existing, value));
        }
        self.entries.push((key, value));
        if self.index.is_some() || self.entries.len() > MAX_UNINDEXED {
            let index = self.index.get_or_insert_default();
            for position in index.len()..self.entries.len() {
                index.insert(self.entries[position].0.clone(), position);
            }
        }
        None
    }

    fn position(&self, key: &str) -> Option<usize> {
        match &self.index {
            Some(index) => index.get(key).copied(),
            None => self
                .entries
                .iter()
                .position(|(existing, _)| existing == key),
        }
    }

    /// Takes an entry out.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        let removed = self.position(key)?;
        if let Some(index) = &mut self.index {
            index.remove(key);
            for position in index.values_mut() {
                *position -= usize::from(*position > removed);
            }
        }
        Some(self.entries.remove(removed).1)
    }

    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        Some(&self.entries[self.position(key)?].1)
    }

    /// The value under a key, for changing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        let position = self.position(key)?;
        Some(&mut self.entries[position].1)
    }

    /// Whether the key is there, even with a null value.
    pub fn contains_key(&self, key: &str) -> bool {
        self.position(key).is_some()
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The entries in order.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.entries
            .iter()
            .map(|(key, value)| (key.as_str(), value))
    }

    /// The entries in order, for changing their values.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries
            .iter_mut()
            .map(|(key, value)| (key.as_str(), value))
    }

    /// Sets an entry unless the value is null or an empty list or mapping.
    pub(crate) fn insert_some(&mut self, key: &str, value: impl Into<Value>) {
        match value.into() {
            Value::Null => {}
            Value::List(items) if items.is_empty() => {}
            Value::Dict(dict) if dict.is_empty() => {}
            value => drop(self.insert(key, value)),
        }
    }
}

/// The order of the keys does not count.
impl PartialEq for Dict {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self
                .iter()
                .all(|(key, value)| other.get(key) == Some(value))
    }
}

impl std::fmt::Debug for Dict {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.debug_map().entries(self.iter()).finish()
    }
}

/// Gives null when the key is missing.
impl std::ops::Index<&str> for Dict {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        self.get(key).unwrap_or(&Value::Null)
    }
}

impl<K: Into<String>, V: Into<Value>> FromIterator<(K, V)> for Dict {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut dict = Self::new();
        dict.extend(entries);
        dict
    }
}

impl<K: Into<String>, V: Into<Value>> Extend<(K, V)> for Dict {
    fn extend<I: IntoIterator<Item = (K, V)>>(&mut self, entries: I) {
        for (key, value) in entries {
            self.insert(key, value);
        }
    }
}

impl IntoIterator for Dict {
    type Item = (String, Value);
    type IntoIter = std::vec::IntoIter<(String, Value)>;

    fn into_iter(self) -> Self::IntoIter {
        self.entries.into_iter()
    }
}
