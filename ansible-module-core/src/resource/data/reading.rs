//! Making sense of a server's object, whatever form its values have.

use super::forms::answer_name;
use super::shape::{Shape, is_empty_text};
use crate::declaration::{FieldDecl, Kind, StructDecl, TypeDecl};
use crate::task::Version;
use crate::validate::coerce::coerce;
use crate::{Dict, Error, Result, Value};

/// What is known of an object that exists.
#[derive(Clone, Default)]
pub struct Reading {
    /// The properties that have a value that fits, by option name.
    pub options: Dict,
    /// The object as the server sent it, if the properties come from one.
    pub object: Option<Dict>,
    pub misfits: Vec<Misfit>,
    /// The `ETag` that it came with.
    pub version: Option<Version>,
    /// Whether it comes from a listing that shows only a part of each object.
    pub is_summary: bool,
    /// In a dry run with a memory: what of a real object a prediction would rest on.
    pub basis: Dict,
    /// For an object that a dry run would have created: what stands for its id.
    pub stand_in_id: Option<String>,
}

impl PartialEq for Reading {
    fn eq(&self, other: &Self) -> bool {
        self.options == other.options && self.object == other.object
    }
}

/// A value of the server's that its property cannot hold.
#[derive(Clone)]
pub struct Misfit {
    /// The option names and map keys that lead to what could not be read.
    pub path: Vec<String>,
    message: String,
    /// The value, if it is a choice or a list of them, and so is known to differ from any that a task can give.
    pub unknown_choice: Option<Value>,
    /// The members that do fit, of a list of choices.
    known_members: Option<Vec<Value>>,
}

impl Reading {
    #[track_caller]
    pub fn of(declared: &StructDecl, object: &Value) -> Result<Self> {
        let Value::Dict(object) = object else {
            return Err(Error::msg(format!(
                "the server sent {}, not an object",
                object.json_type()
            )));
        };
        let mut reader = Reader::default();
        Ok(Self {
            options: reader.block(declared, object, &Place::default()),
            object: Some(object.clone()),
            misfits: reader.misfits,
            ..Self::default()
        })
    }

    /// The options, and what is known of each list of choices that `patch` replaces.
    pub fn replaced_by(&self, patch: &Dict) -> Dict {
        let mut options = self.options.clone();
        for misfit in &self.misfits {
            if let Some(members) = &misfit.known_members
                && misfit.is_given_in(patch)
            {
                misfit.put_into(&mut options, members.clone().into());
            }
        }
        options
    }
}

/// One of the server's values in the form of an option of this type, as far as it fits.
pub fn as_option(ty: &TypeDecl, value: &Value) -> Value {
    Reader::default().value(ty, value, &Place::default())
}

impl Misfit {
    #[track_caller]
    pub fn error(&self) -> Error {
        Error::msg(&self.message)
    }

    pub fn is_given_in(&self, options: &Dict) -> bool {
        let mut value = &options[&self.path[0]];
        for key in &self.path[1..] {
            value = &value[key.as_str()];
        }
        !value.is_null()
    }

    /// Puts a value where this one could not be read.
    pub fn put_into(&self, options: &mut Dict, value: Value) {
        let Some((key, parents)) = self.path.split_last() else {
            return;
        };
        let mut inner = options;
        for parent in parents {
            match inner.get_mut(parent) {
                Some(Value::Dict(next)) => inner = next,
                _ => return,
            }
        }
        inner.insert(key, value);
    }
}

/// Where a value stands, among the options and in the server's object.
#[derive(Clone, Default)]
struct Place {
    options: Vec<String>,
    on_server: String,
    is_secret: bool,
}

impl Place {
    fn below(&self, option: &str, on_server: &str) -> Self {
        let mut place = self.clone();
        place.options.push(option.to_owned());
        if !place.on_server.is_empty() {
            place.on_server.push('.');
        }
        place.on_server += on_server;
        place
    }

    fn misfit(&self, problem: &str) -> Misfit {
        let (option, key) = (self.options.join("."), &self.on_server);
        Misfit {
            path: self.options.clone(),
            message: format!(
                "the server's value of `{key}` does not fit the option {option}: {problem}"
            ),
            unknown_choice: None,
            known_members: None,
        }
    }

    fn item(&self, index: usize) -> Self {
        Self {
            on_server: format!("{}[{index}]", self.on_server),
            ..self.clone()
        }
    }
}

#[derive(Default)]
struct Reader {
    misfits: Vec<Misfit>,
}

impl Reader {
    fn block(&mut self, declared: &StructDecl, object: &Dict, place: &Place) -> Dict {
        let mut options = Dict::new();
        for field in declared.flat_fields() {
            if field.property.write_only {
                continue;
            }
            let mut place = place.below(field.name, answer_name(field));
            place.is_secret |= field.is_secret();
            let value = self.field(field, &object[answer_name(field)], &place);
            if !value.is_null() {
                options.insert(field.name, value);
            }
        }
        options
    }

    /// Gives null for a value that is missing, or that does not fit.
    fn field(&mut self, field: &FieldDecl, sent: &Value, place: &Place) -> Value {
        let earlier = self.misfits.len();
        let value = match field.property.link {
            Some(key) => self.value(&field.ty, &ids_in_links(sent, key), place),
            None => self.value(&field.ty, sent, place),
        };
        let value = self.fitting_part(field, value, place);
        if self.misfits.len() > earlier {
            if field.property.exact {
                return self.give_up(earlier, place);
            }
            return value;
        }
        if !value.is_null() {
            return value;
        }
        if let Some(meaning) = field.property.if_missing {
            return as_option(&field.ty, &meaning.to_value());
        }
        if !field.ty.optional {
            self.misfits.push(place.misfit("it is missing"));
        }
        Value::Null
    }

    fn value(&mut self, ty: &TypeDecl, sent: &Value, place: &Place) -> Value {
        match (Shape::of(ty), sent) {
            (Shape::Block(declared), Value::Dict(object)) => {
                self.block(declared, object, place).into()
            }
            (Shape::Map(item), Value::Dict(map)) => {
                let mut entries = Dict::new();
                for (key, entry) in map {
                    // A key without a value is as good as none.
                    let entry = self.value(item, entry, &place.below(key, key));
                    if !entry.is_null() {
                        entries.insert(key, entry);
                    }
                }
                entries.into()
            }
            (Shape::List(item) | Shape::Set(item), Value::List(sent)) => {
                let earlier = self.misfits.len();
                let mut items = Vec::new();
                for (index, entry) in sent.iter().enumerate() {
                    items.push(self.value(item, entry, &place.item(index)));
                }
                if self.misfits.len() > earlier {
                    return self.give_up(earlier, place);
                }
                items.into()
            }
            // PHP and Lua cannot tell an empty mapping from an empty list.
            (Shape::Block(_) | Shape::Map(_) | Shape::FreeForm, Value::List(items))
                if items.is_empty() =>
            {
                self.value(ty, &Dict::new().into(), place)
            }
            (Shape::List(_) | Shape::Set(_), Value::Dict(map)) if map.is_empty() => {
                Value::List(Vec::new())
            }
            (Shape::Single, _) => converted(ty.kind, sent),
            _ => sent.clone(),
        }
    }

    /// What is replaced whole is of no use in part, so the misfits inside become its own.
    fn give_up(&mut self, earlier: usize, place: &Place) -> Value {
        for misfit in &mut self.misfits[earlier..] {
            misfit.path = place.options.clone();
            misfit.unknown_choice = None;
            misfit.known_members = None;
        }
        Value::Null
    }

    /// The value as the field's Rust type has it, or else those entries of a map that it takes, or else null.
    fn fitting_part(&mut self, field: &FieldDecl, value: Value, place: &Place) -> Value {
        if value.is_null() {
            return value;
        }
        if let Ok(typed) = (field.round_trip)(value.clone()) {
            return typed;
        }
        let mut rest = value;
        if let (Shape::Map(item), Value::Dict(entries)) = (Shape::of(&field.ty), &rest) {
            let mut fitting = Dict::new();
            for (key, entry) in entries {
                match (field.round_trip)(Dict::new().with(key, entry.clone()).into()) {
                    Ok(_) => {
                        fitting.insert(key, entry.clone());
                    }
                    Err(problem) => self.reject(item, entry, &place.below(key, key), problem),
                }
            }
            rest = fitting.into();
        }
        match (field.round_trip)(rest.clone()) {
            Ok(typed) => typed,
            Err(problem) => {
                self.reject(&field.ty, &rest, place, problem);
                Value::Null
            }
        }
    }

    fn reject(&mut self, ty: &TypeDecl, value: &Value, place: &Place, problem: String) {
        // Many servers say "no value" in this way, whatever the type.
        if is_empty_text(value) {
            return;
        }
        let is_plain = match (Shape::of(ty), value) {
            (Shape::Single, _) => is_scalar(value),
            (Shape::List(_) | Shape::Set(_), Value::List(items)) => items.iter().all(is_scalar),
            _ => false,
        };
        if !is_plain || place.is_secret {
            // The problem would quote it, and a mapping may hold secrets that nobody has marked.
            let problem = format!("it is {}, and not what the option takes", value.json_type());
            return self.misfits.push(place.misfit(&problem));
        }
        let mut misfit = place.misfit(&problem);
        let choices = ty.innermost().choices;
        if !choices.is_empty() {
            misfit.unknown_choice = Some(value.clone());
            if let Some(members) = value.as_list() {
                let mut known = members.to_vec();
                known.retain(|member| {
                    choices
                        .iter()
                        .any(|choice| choice.value.to_value() == *member)
                });
                misfit.known_members = Some(known);
            }
        }
        self.misfits.push(misfit);
    }
}

/// The id of a link such as `{"ID": "a1", "Name": "readers"}`, or those of a list of them.
fn ids_in_links(sent: &Value, key: &str) -> Value {
    match sent {
        Value::List(links) => links.iter().map(|link| ids_in_links(link, key)).collect(),
        Value::Dict(link) if link.contains_key(key) => link[key].clone(),
        other => other.clone(),
    }
}

fn is_scalar(value: &Value) -> bool {
    !matches!(value, Value::List(_) | Value::Dict(_))
}

/// A single value as this kind has it, where nothing is lost by that. Any other stays as it is.
fn converted(kind: Kind, sent: &Value) -> Value {
    let mut value = sent.clone();
    let target = match (kind, sent) {
        (_, Value::Null) => return value,
        (
            Kind::Str | Kind::Path,
            Value::Bool(_) | Value::Int(_) | Value::BigInt(_) | Value::Float(_),
        ) => {
            return sent.to_string().into();
        }
        (Kind::Json | Kind::JsonArg, Value::List(_) | Value::Dict(_)) => kind,
        (Kind::Bytes | Kind::Bits, Value::Float(_)) => Kind::Int,
        (Kind::Bytes | Kind::Bits, Value::String(_)) => kind,
        (Kind::Bool | Kind::Int | Kind::Float, _) => kind,
        _ => return value,
    };
    // What cannot be converted is reported when its Rust type rejects it.
    let _ = coerce(&mut value, target, true, &|_| None);
    value
}
