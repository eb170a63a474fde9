//! Properties by option name, turned to and from the forms that a server and a result have.

use super::shape::{Shape, is_cleared};
use crate::declaration::{FieldDecl, Kind, StructDecl, TypeDecl};
use crate::{Dict, Value};

/// The properties as a request has them.
pub fn to_server(declared: &StructDecl, options: &Dict) -> Dict {
    renamed(declared, options, server_name)
}

/// The properties as a response would have them.
pub fn to_answer(declared: &StructDecl, options: &Dict) -> Dict {
    renamed(declared, options, answer_name)
}

fn renamed(declared: &StructDecl, options: &Dict, name: fn(&FieldDecl) -> &'static str) -> Dict {
    let mut object = Dict::new();
    for field in declared.flat_fields() {
        if let Some(value) = options.get(field.name) {
            let value = convert_blocks(&field.ty, value, &mut |inner, block| {
                renamed(inner, block, name)
            });
            object.insert(name(field), value);
        }
    }
    object
}

/// A server's object with the keys that its requests have, and without the write-only and the computed properties.
pub fn as_request(declared: &StructDecl, object: &Dict) -> Dict {
    let mut request = undeclared(declared, object);
    for field in declared.flat_fields() {
        if !field.property.write_only
            && !field.property.computed
            && let Some(value) = object.get(answer_name(field))
        {
            let value = convert_blocks(&field.ty, value, &mut as_request);
            request.insert(server_name(field), value);
        }
    }
    request
}

/// The entries of a server's object that belong to no property.
pub fn undeclared(declared: &StructDecl, object: &Dict) -> Dict {
    let mut rest = object.clone();
    for field in declared.flat_fields() {
        rest.remove(answer_name(field));
        rest.remove(server_name(field));
    }
    rest
}

/// A property's key in requests.
pub fn server_name(field: &FieldDecl) -> &'static str {
    field.property.server_name.unwrap_or(field.name)
}

/// A property's key in responses.
pub fn answer_name(field: &FieldDecl) -> &'static str {
    field.property.read_as.unwrap_or(server_name(field))
}

/// Every property that is returned, with null for one that has no value.
pub fn to_result(declared: &StructDecl, options: &Dict) -> Dict {
    let mut result = Dict::new();
    for field in declared.flat_fields() {
        if field.is_returned() {
            let value = convert_blocks(&field.ty, &options[field.name], &mut to_result);
            result.insert(field.name, value);
        }
    }
    result
}

/// The properties that are returned, with an empty value for each that has none and can be empty.
///
/// In a task, null means "leave it", so it would pass over what has been filled in since.
pub fn to_export(declared: &StructDecl, options: &Dict) -> Dict {
    let mut export = Dict::new();
    for field in declared.flat_fields() {
        if !field.is_returned() {
            continue;
        }
        let value = match &options[field.name] {
            Value::Null if field.property.is_compared() => empty_value(field),
            value => convert_blocks(&field.ty, value, &mut to_export),
        };
        export.insert(field.name, value);
    }
    export
}

/// Null if the type has none, as a number has not.
fn empty_value(field: &FieldDecl) -> Value {
    let empty = match Shape::of(&field.ty) {
        Shape::Block(declared) => to_export(declared, &Dict::new()).into(),
        Shape::Map(_) | Shape::FreeForm => Dict::new().into(),
        Shape::Set(_) | Shape::List(_) => Value::List(Vec::new()),
        Shape::Single if field.ty.clearable || field.ty.kind == Kind::Str => "".into(),
        Shape::Single => return Value::Null,
    };
    match (field.round_trip)(empty.clone()) {
        Ok(_) => empty,
        Err(_) => Value::Null,
    }
}

/// A copy of a value, with each block of suboptions in it converted, and null for what is cleared.
pub fn convert_blocks(
    ty: &TypeDecl,
    value: &Value,
    convert: &mut dyn FnMut(&StructDecl, &Dict) -> Dict,
) -> Value {
    match (value, ty.item, ty.options) {
        (Value::Dict(block), _, Some(declared)) => convert(declared, block).into(),
        (Value::Dict(map), Some(item), _) => {
            let mut converted = Dict::new();
            for (key, entry) in map {
                converted.insert(key, convert_blocks(item, entry, convert));
            }
            converted.into()
        }
        (Value::List(items), Some(item), _) => items
            .iter()
            .map(|entry| convert_blocks(item, entry, convert))
            .collect(),
        _ if is_cleared(ty, value) => Value::Null,
        _ => value.clone(),
    }
}
