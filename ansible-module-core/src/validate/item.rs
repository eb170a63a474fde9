//! Saying which item of a list of suboptions an error is about. Python does not, so this follows its words.

use crate::declaration::Kind;
use crate::declaration::credential::looks_like_password;
use crate::mask::HIDDEN;
use crate::spec::{OptionSpec, Spec};
use crate::value::python;
use crate::{Dict, Value};

/// A longer key is left out. Cut short, a secret within it would get past the masker.
const MAX_KEY_BYTES: usize = 200;

/// Where an item stands in its list or mapping.
#[derive(Clone)]
pub enum Position {
    /// Counted from 0. Messages count from 1, as people do.
    Index(usize),
    Entry(String),
}

/// One step on the way to a block of suboptions.
#[derive(Clone)]
pub struct Item {
    pub position: Position,
    /// The option whose value holds it. `None` if another item does, as in a list of lists.
    pub option: Option<String>,
    /// Such as `name 'ann'`.
    pub key: Option<String>,
}

impl Item {
    /// An item that is `depth` lists or mappings below the outermost one of the option.
    pub fn new(
        option: &OptionSpec,
        depth: usize,
        position: Position,
        value: &Value,
        secret: bool,
    ) -> Self {
        let is_block = depth + 2 == option.kinds.len();
        let key = match (&option.suboptions, value) {
            (Some(spec), Value::Dict(block)) if is_block => key_of(spec, block),
            _ => None,
        };
        let mut item = Self {
            position,
            option: (depth == 0).then(|| option.name.clone()),
            key,
        };
        if secret {
            item.hide();
        }
        item
    }

    /// Drops all that comes from the value, which is secret.
    pub fn hide(&mut self) {
        self.key = None;
        if let Position::Entry(entry) = &mut self.position {
            *entry = HIDDEN.into();
        }
    }

    fn describe(&self) -> String {
        let mut text = match &self.position {
            Position::Index(index) => format!("item {}", index + 1),
            Position::Entry(entry) => format!("item {}", python::repr(&entry.as_str().into())),
        };
        if let Some(option) = &self.option {
            text += &format!(" of {option}");
        }
        if let Some(key) = &self.key {
            text += &format!(", with {key}");
        }
        text
    }
}

/// The end of an error's message, such as ` (item 201 of users, with name 'ann')`. The outermost item comes first.
pub fn describe(items: &[Item]) -> String {
    if items.is_empty() {
        return String::new();
    }
    let steps: Vec<String> = items.iter().map(Item::describe).collect();
    format!(" ({})", steps.join("; "))
}

/// The option and its value as a key, unless the value is missing, is not single, or is too long.
pub fn as_key(option: &str, value: &Value) -> Option<String> {
    match value {
        Value::Null | Value::List(_) | Value::Dict(_) | Value::Bytes(_) => None,
        Value::String(text) if text.len() > MAX_KEY_BYTES => None,
        _ => Some(format!("{option} {}", python::repr(value))),
    }
}

/// The block's `name`, or else its first required single option that is no secret.
fn key_of(spec: &Spec, block: &Dict) -> Option<String> {
    let required = spec.options.iter().filter(|option| option.required);
    for option in spec.option("name").into_iter().chain(required) {
        let is_single = !matches!(option.kinds[0], Kind::List | Kind::Dict);
        let may_be_secret = option.no_log.unwrap_or(looks_like_password(&option.name));
        if !is_single || may_be_secret || option.content.is_some() {
            continue;
        }
        // The block is as the task gave it, and there the last alias wins.
        let given = option.names().filter_map(|name| block.get(name)).last();
        if let Some(key) = given.and_then(|value| as_key(&option.name, value)) {
            return Some(key);
        }
    }
    None
}
