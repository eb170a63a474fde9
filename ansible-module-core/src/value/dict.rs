//! [`Dict`], the mapping inside a [`Value`].

use indexmap::IndexMap;

use super::{IntoValue, Value};

/// A mapping that keeps its keys in order. As an option it is a free-form `dict`.
///
/// ```
/// use ansible_module_core::Dict;
///
/// let labels = Dict::new().with("tier", "web").with("replicas", 3);
/// assert_eq!(labels["tier"].as_str(), Some("web"));
///
/// for (key, value) in &labels {
///     println!("{key}={value}");
/// }
/// ```
///
/// Two mappings are equal if they have the same entries, in any order.
#[derive(Clone, Default, PartialEq)]
pub struct Dict {
    /// Boxed, or every `Value` would be as large as a map.
    entries: Box<IndexMap<String, Value>>,
}

impl Dict {
    /// An empty mapping.
    pub fn new() -> Self {
        Self::default()
    }

    /// This mapping with one more entry.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl IntoValue) -> Self {
        self.insert(key, value);
        self
    }

    /// Sets an entry and returns the value that it replaces. An existing key keeps its place.
    pub fn insert(&mut self, key: impl Into<String>, value: impl IntoValue) -> Option<Value> {
        self.entries.insert(key.into(), value.into())
    }

    /// Takes an entry out. The others keep their order.
    pub fn remove(&mut self, key: &str) -> Option<Value> {
        self.entries.shift_remove(key)
    }

    /// The value under a key.
    pub fn get(&self, key: &str) -> Option<&Value> {
        self.entries.get(key)
    }

    /// The value under a key, for changing.
    pub fn get_mut(&mut self, key: &str) -> Option<&mut Value> {
        self.entries.get_mut(key)
    }

    /// Whether the key is there, even with a null value.
    pub fn contains_key(&self, key: &str) -> bool {
        self.entries.contains_key(key)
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
        self.into_iter()
    }

    /// The keys in order.
    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    /// The values in order.
    pub fn values(&self) -> impl Iterator<Item = &Value> {
        self.entries.values()
    }

    /// The entries in order, for changing their values.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Value)> {
        self.entries
            .iter_mut()
            .map(|(key, value)| (key.as_str(), value))
    }

    /// Sets an entry unless the value is null or an empty list or mapping.
    pub(crate) fn insert_some(&mut self, key: &str, value: impl Into<Value>) {
        let value = value.into();
        let is_empty = match &value {
            Value::Null => true,
            Value::List(items) => items.is_empty(),
            Value::Dict(dict) => dict.is_empty(),
            _ => false,
        };
        if !is_empty {
            self.insert(key, value);
        }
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
        // By way of a `Vec`, which keeps indexmap's types out of the public interface.
        let entries: Vec<_> = self.entries.into_iter().collect();
        entries.into_iter()
    }
}

impl<'a> IntoIterator for &'a Dict {
    type Item = (&'a str, &'a Value);
    type IntoIter = DictIter<'a>;

    fn into_iter(self) -> DictIter<'a> {
        DictIter(self.entries.iter())
    }
}

/// The entries of a borrowed [`Dict`], in order.
#[derive(Clone, Debug)]
pub struct DictIter<'a>(indexmap::map::Iter<'a, String, Value>);

impl<'a> Iterator for DictIter<'a> {
    type Item = (&'a str, &'a Value);

    fn next(&mut self) -> Option<Self::Item> {
        let (key, value) = self.0.next()?;
        Some((key, value))
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
