//! An enum that derives `ModuleArgs`: each variant is an option, and a task gives one of them.

use proc_macro2::Ident;
use syn::ext::IdentExt;
use syn::spanned::Spanned;
use syn::{DataEnum, DeriveInput, Fields, Type, parse_quote_spanned};

use super::choices::snake_case;
use super::field::Field;
use crate::errors::Errors;

pub struct OptionVariant {
    pub ident: Ident,
    /// The type of the value that it holds.
    pub ty: Type,
}

/// The variants, and an optional field for each. Gives `None` for an enum of the wrong shape.
pub fn read(
    input: &DeriveInput,
    data: &DataEnum,
    errors: &Errors,
) -> Option<(Vec<OptionVariant>, Vec<Field>)> {
    if data
        .variants
        .iter()
        .all(|variant| variant.fields.is_empty())
    {
        errors.at(
            &input.ident,
            "for an option's choices, derive `Choices`; in a `ModuleArgs` enum each variant holds a value",
        );
        return None;
    }
    if !input.generics.params.is_empty() {
        errors.at(
            &input.generics,
            "`ModuleArgs` cannot be derived for a generic enum; use owned, concrete types",
        );
        return None;
    }

    let mut variants = Vec::new();
    let mut fields = Vec::new();
    for variant in &data.variants {
        let ident = &variant.ident;
        let value = match &variant.fields {
            Fields::Unnamed(values) if values.unnamed.len() == 1 => &values.unnamed[0],
            _ => {
                errors.at(
                    ident,
                    format!("each variant is one option; write `{ident}(Type)`, with a `ModuleArgs` struct for several values"),
                );
                continue;
            }
        };
        let ty = &value.ty;
        let optional = parse_quote_spanned!(ty.span()=> ::core::option::Option<#ty>);
        let name = Ident::new(&snake_case(&ident.unraw().to_string()), ident.span());
        let attributes = [variant.attrs.as_slice(), value.attrs.as_slice()].concat();
        fields.push(Field::read(&name, &optional, &attributes, errors));
        variants.push(OptionVariant {
            ident: ident.clone(),
            ty: ty.clone(),
        });
    }
    if variants.len() < data.variants.len() {
        return None;
    }
    Some((variants, fields))
}
