//! The shapes of item that the derives take, and the names in them.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Fields, LitStr};

use crate::errors::Errors;

/// An identifier as a name that Ansible sees: `r#type` is `type`.
pub fn name_of(ident: &Ident) -> LitStr {
    LitStr::new(&ident.unraw().to_string(), ident.span())
}

/// The fields of a struct that has named ones or none, and no generics.
pub fn named_fields<'a>(
    input: &'a DeriveInput,
    derive: &str,
    errors: &Errors,
) -> Option<Vec<(&'a Ident, &'a syn::Field)>> {
    match &input.data {
        Data::Struct(_) if !input.generics.params.is_empty() => errors.at(
            &input.generics,
            format!("`{derive}` cannot be derived for a generic struct; use owned, concrete types"),
        ),
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            return Some(with_names(&data.fields));
        }
        Data::Enum(_) => errors.at(
            &input.ident,
            format!("`{derive}` needs a struct; for an enum, derive `Choices`"),
        ),
        _ => errors.at(
            &input.ident,
            format!("`{derive}` needs a struct with named fields"),
        ),
    }
    None
}

/// The fields that have a name, each beside it.
pub fn with_names(fields: &Fields) -> Vec<(&Ident, &syn::Field)> {
    let mut named = Vec::new();
    for field in fields {
        if let Some(ident) = &field.ident {
            named.push((ident, field));
        }
    }
    named
}

/// Reports each `#[name(..)]` among `attributes`, where it has no place.
pub fn reject_attribute(attributes: &[Attribute], name: &str, message: &str, errors: &Errors) {
    for attribute in attributes {
        if attribute.path().is_ident(name) {
            errors.at(attribute.path(), message);
        }
    }
}
