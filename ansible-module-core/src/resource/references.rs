//! Properties that are names in a task, and ids on the server.
//!
//! Tasks, plans, diffs and results have the names. What the author's operations get has the ids.

use std::cell::Cell;
use std::collections::{HashMap, HashSet};

use super::data::forms::server_name;
use super::key::part_text;
use crate::declaration::{FieldDecl, StructDecl};
use crate::{Dict, Error, Result, Value};

/// How the id begins that a dry run gives to an object that it would have created.
const STAND_IN: &str = "(the id of a new object) ";

/// The objects of a kind that a property refers to.
pub struct Ids {
    /// The name and the id of each.
    pub objects: Vec<(String, Value)>,
    /// The ids of those that a dry run would have deleted.
    pub deleted: Vec<Value>,
    /// The names that a dry run would have changed anything under.
    pub predicted: HashSet<String>,
}

/// What stands for the id of an object that would be new. It stays the same if that is renamed, and is never shown.
pub fn stand_in_id(name: &str) -> String {
    format!("{STAND_IN}{} {name}", crate::sys::random_suffix())
}

/// What each property with `refers_to` can name.
#[derive(Default)]
pub struct References {
    targets: Vec<Targets>,
    has_met_prediction: Cell<bool>,
}

struct Targets {
    field: &'static FieldDecl,
    /// What one of them is called, such as `policy`.
    kind: String,
    /// A name need not be unique.
    ids_by_name: HashMap<String, Vec<String>>,
    /// By the id as text: the name, and the id as the server has it.
    by_id: HashMap<String, (String, Value)>,
    deleted: HashSet<String>,
    predicted: HashSet<String>,
}

impl References {
    /// `ids` has the objects that `field` can refer to.
    pub fn add(&mut self, field: &'static FieldDecl, kind: &str, ids: Ids) {
        let mut ids_by_name: HashMap<String, Vec<String>> = HashMap::new();
        let mut by_id = HashMap::new();
        for (name, id) in ids.objects {
            let namesakes = ids_by_name.entry(name.clone()).or_default();
            namesakes.push(part_text(&id));
            by_id.insert(part_text(&id), (name, id));
        }
        self.targets.push(Targets {
            field,
            kind: kind.to_owned(),
            ids_by_name,
            by_id,
            deleted: ids.deleted.iter().map(part_text).collect(),
            predicted: ids.predicted,
        });
    }

    /// Whether a name or an id so far has been one that a dry run would have changed.
    pub fn has_met_prediction(&self) -> bool {
        self.has_met_prediction.get()
    }

    fn note_name(&self, targets: &Targets, name: &str) {
        if targets.predicted.contains(name) {
            self.has_met_prediction.set(true);
        }
    }

    /// Only the modules of a declaration know where to look the names up.
    pub fn require_all(&self, declared: &StructDecl) -> Result<()> {
        for field in declared.flat_fields() {
            let is_known = |targets: &Targets| targets.field.name == field.name;
            if field.property.is_reference && !self.targets.iter().any(is_known) {
                return Err(Error::msg(format!(
                    "`{}` has `refers_to`, which only the modules of a declared resource resolve",
                    field.name
                )));
            }
        }
        Ok(())
    }

    /// Fails unless each name that the task gives stands for one object, or is there already.
    pub fn check(&self, wanted: &Dict, current: &Dict) -> Result<()> {
        for targets in &self.targets {
            let (option, kind) = (targets.field.name, &targets.kind);
            let present: HashSet<&str> = texts(&current[option]).into_iter().collect();
            for name in texts(&wanted[option]) {
                self.note_name(targets, name);
                let problem = match targets.ids_by_name.get(name).map(Vec::len) {
                    Some(1) => continue,
                    None if present.contains(name) => continue,
                    None => format!("{option}: there is no {kind} named `{name}`"),
                    Some(_) => format!("{option}: more than one {kind} is named `{name}`"),
                };
                return Err(Error::msg(problem));
            }
        }
        Ok(())
    }

    /// An id stays as it is if its object is gone, or shares its name with another.
    pub fn to_names(&self, options: &mut Dict) {
        for targets in &self.targets {
            if targets.drop_deleted(options) {
                self.has_met_prediction.set(true);
            }
            targets.convert(options, |id| {
                let Some((name, _)) = targets.by_id.get(id) else {
                    // The object has really been created since.
                    let (_random, name) = id.strip_prefix(STAND_IN)?.split_once(' ')?;
                    return Some(name.to_owned());
                };
                self.note_name(targets, name);
                (targets.ids_by_name[name].len() == 1).then(|| name.clone())
            });
        }
    }

    pub fn to_ids(&self, options: &Dict) -> Dict {
        let mut options = options.clone();
        for targets in &self.targets {
            targets.convert(&mut options, |name| {
                targets.ids_by_name.get(name)?.first().cloned()
            });
        }
        options
    }

    /// Gives each id in a request's body the form that the server takes: a number, say, or `{"ID": ..}`.
    pub fn dress(&self, body: &mut Dict) {
        for targets in &self.targets {
            let dressed = |id: &str| {
                let id = match targets.by_id.get(id) {
                    Some((_, as_on_server)) => as_on_server.clone(),
                    None => targets.unknown_id(id),
                };
                match targets.field.property.link {
                    Some(key) => Dict::new().with(key, id).into(),
                    None => id,
                }
            };
            if let Some(value) = body.get_mut(server_name(targets.field)) {
                replace_texts(value, &dressed);
            }
        }
    }
}

impl Targets {
    /// An id whose object is gone. It is a number if the others are.
    fn unknown_id(&self, text: &str) -> Value {
        let any_other = self.by_id.values().next();
        match (any_other, text.parse::<i64>()) {
            (Some((_, Value::Int(_))), Ok(number)) => number.into(),
            _ => text.into(),
        }
    }

    /// Takes out each reference to an object that a dry run would have deleted, as most servers would. Says if it has.
    fn drop_deleted(&self, options: &mut Dict) -> bool {
        let is_deleted = |id: &Value| id.as_str().is_some_and(|id| self.deleted.contains(id));
        match options.get_mut(self.field.name) {
            Some(Value::List(ids)) if ids.iter().any(is_deleted) => {
                ids.retain(|id| !is_deleted(id));
                if ids.is_empty() {
                    options.remove(self.field.name);
                }
                true
            }
            Some(id) if is_deleted(id) => options.remove(self.field.name).is_some(),
            _ => false,
        }
    }

    fn convert(&self, options: &mut Dict, other: impl Fn(&str) -> Option<String>) {
        let Some(value) = options.get_mut(self.field.name) else {
            return;
        };
        replace_texts(value, &|text| {
            other(text).unwrap_or_else(|| text.to_owned()).into()
        });
        // This sorts a set again.
        if let Ok(typed) = (self.field.round_trip)(value.clone()) {
            *value = typed;
        }
    }
}

/// The names or ids in one value or in a list of them. The empty string stands for none.
fn texts(value: &Value) -> Vec<&str> {
    match value {
        Value::List(items) => items.iter().flat_map(texts).collect(),
        Value::String(text) if !text.is_empty() => vec![text],
        _ => Vec::new(),
    }
}

fn replace_texts(value: &mut Value, replacement: &dyn Fn(&str) -> Value) {
    match value {
        Value::List(items) => {
            for item in items {
                replace_texts(item, replacement);
            }
        }
        Value::String(text) if !text.is_empty() => *value = replacement(text),
        _ => {}
    }
}
