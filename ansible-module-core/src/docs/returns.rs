//! The entries of `RETURN`.

use super::markup;
use super::scope::Scope;
use crate::declaration::{Kind, Literal, ReturnDecl, ReturnField};
use crate::{Dict, Value};

/// An entry for each field, by name.
pub fn fields(fields: &[ReturnField], scope: Scope<'_>) -> Dict {
    let mut entries = Dict::new();
    for field in fields {
        let description = markup::paragraphs(field.doc, scope);
        let returned = match field.returned {
            Some(when) => when,
            None if field.ty.optional => "success, and may be null",
            None => "success",
        };
        let mut entry = entry(description.into(), &field.ty, scope);
        entry.insert("returned", returned);
        entry.insert_some("sample", field.sample.map(Literal::to_value));
        entry.insert_some("version_added", field.version_added);
        entries.insert(field.name, entry);
    }
    entries
}

/// The entry for a value of this type.
pub fn entry(description: Value, ty: &ReturnDecl, scope: Scope<'_>) -> Dict {
    let mut entry = Dict::new()
        .with("description", description)
        .with("type", ty.kind.name());
    let mut contained = ty.fields;
    if ty.kind == Kind::List
        && let Some(element) = ty.item
    {
        entry.insert("elements", element.kind.name());
        contained = element.fields;
    }
    entry.insert_some("contains", fields(contained, scope));
    entry
}
