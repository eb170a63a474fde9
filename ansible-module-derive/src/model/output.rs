//! A struct of result fields, and its `#[output(..)]`.

use proc_macro2::Ident;
use syn::{DeriveInput, Generics, LitStr, Type};

use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::grammar::Grammar;
use crate::syntax::items::{name_of, named_fields};
use crate::syntax::literal::Literal;

#[derive(Clone, Copy, PartialEq)]
enum StructKey {
    Nested,
}

const ON_STRUCT: Grammar<StructKey> = Grammar {
    attribute: "output",
    once: &[("nested", StructKey::Nested)],
    repeatable: &[],
    hints: &[],
};

#[derive(Clone, Copy, PartialEq)]
enum FieldKey {
    Rename,
    Returned,
    Sample,
    VersionAdded,
}

const ON_FIELD: Grammar<FieldKey> = Grammar {
    attribute: "output",
    once: &[
        ("rename", FieldKey::Rename),
        ("returned", FieldKey::Returned),
        ("sample", FieldKey::Sample),
        ("version_added", FieldKey::VersionAdded),
    ],
    repeatable: &[],
    hints: &[],
};

pub struct OutputStruct {
    pub ident: Ident,
    /// Empty unless that has been reported as an error.
    pub generics: Generics,
    /// Present if the struct only ever stands inside another.
    pub nested: Option<Ident>,
    pub fields: Vec<OutputField>,
}

pub struct OutputField {
    pub ident: Ident,
    pub ty: Type,
    pub docs: Docs,
    pub name: LitStr,
    pub returned: Option<LitStr>,
    pub sample: Option<Literal>,
    pub version_added: Option<LitStr>,
}

impl OutputStruct {
    pub fn read(input: &DeriveInput, errors: &Errors) -> Self {
        let mut output = Self {
            ident: input.ident.clone(),
            generics: input.generics.clone(),
            nested: None,
            fields: Vec::new(),
        };
        for (key, setting) in ON_STRUCT.read(&input.attrs, errors) {
            match key {
                StructKey::Nested => output.nested = Some(setting.flag(errors)),
            }
        }
        for (ident, field) in named_fields(input, "ModuleOutput", errors).unwrap_or_default() {
            output.fields.push(OutputField::read(ident, field, errors));
        }
        output
    }
}

impl OutputField {
    fn read(ident: &Ident, source: &syn::Field, errors: &Errors) -> Self {
        let mut field = Self {
            ident: ident.clone(),
            ty: source.ty.clone(),
            docs: Docs::read(&source.attrs),
            name: name_of(ident),
            returned: None,
            sample: None,
            version_added: None,
        };
        for (key, setting) in ON_FIELD.read(&source.attrs, errors) {
            match key {
                FieldKey::Rename => field.name = setting.text(errors).unwrap_or(field.name),
                FieldKey::Returned => field.returned = setting.text(errors),
                FieldKey::Sample => {
                    if let Some(tokens) = setting.tokens("..", errors) {
                        field.sample = Literal::read(tokens, errors);
                    }
                }
                FieldKey::VersionAdded => field.version_added = setting.text(errors),
            }
        }
        field
    }
}
