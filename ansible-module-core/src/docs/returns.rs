//! The entries of `RETURN`.

use super::deprecation::in_words;
use super::markup;
use super::scope::Scope;
use crate::declaration::{Kind, Literal, Placement, ReturnDecl, ReturnField, StructDecl, TypeDecl};
use crate::{Dict, Value};

/// An entry for each key that a struct returns.
pub fn fields(ty: &ReturnDecl, scope: Scope<'_>) -> Dict {
    let mut entries = match ty.properties {
        Some(declared) => properties(declared, scope),
        None => Dict::new(),
    };
    for field in ty.fields {
        if field.placement == Placement::Flattened {
            entries.extend(fields(&field.ty, scope));
        } else {
            entries.insert(field.name, field_entry(field, scope));
        }
    }
    if ty.optional {
        for (_, entry) in entries.iter_mut() {
            mark_as_conditional(entry);
        }
    }
    entries
}

/// For a key of a struct that may be `None` as a whole.
fn mark_as_conditional(entry: &mut Value) {
    if let Value::Dict(entry) = entry
        && entry["returned"]
            .as_str()
            .is_some_and(|when| when.starts_with("success"))
    {
        entry.insert("returned", WITH_A_VALUE);
    }
}

const WITH_A_VALUE: &str = "success, when there is a value";
const MAYBE_NULL: &str = "success, and may be null";

fn field_entry(field: &ReturnField, scope: Scope<'_>) -> Dict {
    let returned = match field.returned {
        Some(when) => when,
        None if field.omit_none => WITH_A_VALUE,
        None if field.ty.optional && field.placement == Placement::Facts => WITH_A_VALUE,
        None if field.ty.optional => MAYBE_NULL,
        None => "success",
    };
    let mut description = markup::paragraphs(field.doc, scope);
    if let Some(removal) = field.removal {
        description.push(format!("This value is {}.", in_words(&removal.into())));
    }
    let mut entry = entry(description.into(), &field.ty, scope);
    entry.insert("returned", returned);
    entry.insert_some("sample", field.sample.map(Literal::to_value));
    entry.insert_some("version_added", field.version_added);
    entry
}

/// The entry for a value of this type.
pub fn entry(description: Value, ty: &ReturnDecl, scope: Scope<'_>) -> Dict {
    let mut entry = Dict::new()
        .with("description", description)
        .with("type", ty.kind.name());
    let mut inner = *ty;
    if ty.kind == Kind::List
        && let Some(element) = ty.item
    {
        entry.insert("elements", element.kind.name());
        inner = *element;
    }
    let is_deeper = inner.item.is_some();
    while let Some(item) = inner.item {
        inner = *item;
    }
    // What is inside is there whenever the value itself is.
    inner.optional = false;
    add_keys(&mut entry, fields(&inner, scope), is_deeper);
    entry
}

/// `is_deeper` is for a struct in a map or in nested lists, which `type` and `elements` cannot state.
fn add_keys(entry: &mut Dict, keys: Dict, is_deeper: bool) {
    if keys.is_empty() {
        return;
    }
    if is_deeper && let Some(Value::List(paragraphs)) = entry.get_mut("description") {
        paragraphs.push("Each inner value has the keys below.".into());
    }
    entry.insert("contains", keys);
}

/// A resource's properties, described by the doc comments of their options.
fn properties(declared: &StructDecl, scope: Scope<'_>) -> Dict {
    let mut entries = Dict::new();
    for field in declared.flat_fields() {
        if !field.is_returned() {
            continue;
        }
        let mut description = markup::paragraphs(field.doc, scope);
        if field.ty.innermost().is_duration {
            description.push("Returned in seconds.".into());
        }
        let mut entry = Dict::new()
            .with("description", description)
            .with("type", returned_type(&field.ty));
        let mut container = &field.ty;
        if field.ty.kind == Kind::List
            && let Some(element) = field.ty.item
        {
            entry.insert("elements", returned_type(element));
            container = element;
        }
        if let Some(inner) = container.innermost().options {
            let is_deeper = container.item.is_some();
            add_keys(&mut entry, properties(inner, scope), is_deeper);
        }
        entry.insert("returned", MAYBE_NULL);
        entry.insert_some("version_added", field.version_added);
        entries.insert(field.name, entry);
    }
    entries
}

/// `RETURN` knows fewer types than options do.
fn returned_type(ty: &TypeDecl) -> &'static str {
    match ty.kind {
        _ if ty.is_duration => Kind::Float.name(),
        Kind::Path | Kind::Json | Kind::JsonArg => Kind::Str.name(),
        Kind::Bytes | Kind::Bits => Kind::Int.name(),
        other => other.name(),
    }
}
