//! Properties by option name, turned to and from the forms that a server and a result have.

use super::shape::is_cleared;
use crate::declaration::{FieldDecl, StructDecl, TypeDecl};
use crate::{Dict, Value};

pub fn to_server(declared: &StructDecl, options: &Dict) -> Dict {
    let mut object = Dict::new();
    for field in declared.flat_fields() {
        if let Some(value) = options.get(field.name) {
            let value = convert_blocks(&field.ty, value, &mut to_server);
            object.insert(server_name(field), value);
        }
    }
    object
}

pub fn from_server(declared: &StructDecl, object: &Dict) -> Dict {
    let mut options = Dict::new();
    for field in declared.flat_fields() {
        let value = &object[field.property.read_as.unwrap_or(server_name(field))];
        if value.is_null() || field.property.write_only {
            continue;
        }
        let mut value = convert_blocks(&field.ty, value, &mut from_server);
        if field.ty.item.is_some()
            && let Value::Dict(map) = value
        {
            // A key without a value is as good as none.
            value = Value::Dict(
                map.into_iter()
                    .filter(|(_, item)| !item.is_null())
                    .collect(),
            );
        }
        options.insert(field.name, value);
    }
    options
}

fn server_name(field: &FieldDecl) -> &'static str {
    field.property.server_name.unwrap_or(field.name)
}

/// Every property but the secrets, with null for one that has no value.
pub fn to_result(declared: &StructDecl, options: &Dict) -> Dict {
    let mut result = Dict::new();
    for field in declared.flat_fields() {
        if !field.is_secret() {
            let value = convert_blocks(&field.ty, &options[field.name], &mut to_result);
            result.insert(field.name, value);
        }
    }
    result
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
