//! Paths with names in braces, and the places in an answer that dotted names lead to.

use super::description::Description;
use crate::http::path;
use crate::resource::data::forms::server_name;
use crate::resource::key::{self, KeyShape, part_text};
use crate::resource::{Key, Properties};
use crate::{Dict, Error, ErrorContext, Result, Value};

impl<K: Key, P: Properties> Description<K, P> {
    /// The keys of an object that hold the parts of its key.
    pub fn key_names(&self) -> Vec<&'static str> {
        match K::SHAPE {
            _ if !self.key_names.is_empty() => self.key_names.clone(),
            KeyShape::Option(typed) => match typed.ty.options {
                Some(declared) => declared
                    .flat_fields()
                    .into_iter()
                    .map(server_name)
                    .collect(),
                None => vec!["name"],
            },
            KeyShape::Empty | KeyShape::Tuple => Vec::new(),
        }
    }

    /// Fails if `Rest::key` has the parts of a struct in another order, which would show `may_purge` the wrong key.
    pub fn check_key_names(&self) -> Result<()> {
        let KeyShape::Option(typed) = K::SHAPE else {
            return Ok(());
        };
        let Some(declared) = typed.ty.options else {
            return Ok(());
        };
        let fields = declared.flat_fields();
        for (name, field) in self.key_names.iter().zip(&fields) {
            let is_a_part = fields.iter().any(|part| server_name(part) == *name);
            if is_a_part && server_name(field) != *name {
                return Err(Error::msg(format!(
                    "`Rest::key` has `{name}` in the place of the option {}; name the parts in the order of the key's fields",
                    field.name
                )));
            }
        }
        Ok(())
    }

    /// The name and the value of each parent that a path does not have.
    pub fn parents_outside(&self, template: &str) -> Vec<(&'static str, &str)> {
        let mut outside = Vec::new();
        for (name, value) in &self.parents {
            if !names_in(template).any(|in_path| in_path == *name) {
                outside.push((*name, value.as_str()));
            }
        }
        outside
    }

    /// The key as an object has it.
    pub fn key_entries(&self, key: &K) -> Result<Dict> {
        let (names, parts) = (self.key_names(), key::parts(key));
        if names.len() != parts.len() {
            return Err(Error::msg(format!(
                "the key has {} parts, so the module must call `Rest::key` for each",
                parts.len()
            )));
        }
        Ok(names.into_iter().zip(parts).collect())
    }

    /// The key that an object has, or `None` if it does not show one.
    pub fn key_of(&self, object: &Value) -> Result<Option<K>> {
        let mut parts = Vec::new();
        for name in self.key_names() {
            match object.get(name) {
                Some(part) => parts.push(part.clone()),
                None => return Ok(None),
            }
        }
        key::from_parts(parts).map(Some)
    }

    /// Whether a path has something, such as an id, that only the stored object tells.
    pub fn needs_object(&self, template: &str) -> bool {
        let is_parent = |name: &str| self.parents.iter().any(|(parent, _)| *parent == name);
        names_in(template).any(|name| !self.key_names().contains(&name) && !is_parent(name))
    }

    /// The path for one object, of which `object` is what has been read.
    pub fn path_of(&self, template: &str, key: &K, object: Option<&Dict>) -> Result<String> {
        self.filled(template, &self.key_entries(key)?, object)
    }

    pub fn filled(&self, template: &str, key: &Dict, object: Option<&Dict>) -> Result<String> {
        let mut pieces = template.split('{');
        let mut filled = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let (name, rest) = piece
                .split_once('}')
                .with_context(|| format!("the path {template} lacks a closing brace"))?;
            let parent = self.parents.iter().find(|(parent, _)| *parent == name);
            let stored = object.and_then(|object| object.get(name));
            let value = match (parent, key.get(name).or(stored)) {
                (Some((_, value)), _) => value.clone(),
                (None, Some(value)) if !value.is_null() => part_text(value),
                _ => {
                    return Err(Error::msg(format!(
                        "the path {template} needs `{name}`, which is neither the key, nor a parent, nor in the stored object"
                    )));
                }
            };
            filled += &path(&[&value]).with_context(|| format!("cannot fill in {template}"))?;
            filled += rest;
        }
        Ok(filled)
    }
}

/// The names in a path's braces.
pub fn names_in(template: &str) -> impl Iterator<Item = &str> {
    let pieces = template.split('{').skip(1);
    pieces.filter_map(|piece| piece.split('}').next())
}

/// What a name such as `data.keys` leads to. The empty name leads to the whole.
pub fn inside<'a>(whole: &'a Value, keys: &str) -> Option<&'a Value> {
    let mut value = whole;
    for key in keys.split_terminator('.') {
        value = value.get(key)?;
    }
    Some(value)
}

/// The reverse of [`inside`].
pub fn wrapped(mut object: Dict, keys: &str) -> Dict {
    for key in keys.rsplit_terminator('.') {
        object = Dict::new().with(key, object);
    }
    object
}
