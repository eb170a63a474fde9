//! A struct of result fields, and its `#[output(..)]`.

use proc_macro2::Ident;
use syn::{DeriveInput, Generics, LitStr, Type};

use super::removal::Removal;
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
    Deprecated,
    OmitNone,
    Flatten,
    Facts,
}

const ON_FIELD: Grammar<FieldKey> = Grammar {
    attribute: "output",
    once: &[
        ("rename", FieldKey::Rename),
        ("returned", FieldKey::Returned),
        ("sample", FieldKey::Sample),
        ("version_added", FieldKey::VersionAdded),
        ("deprecated", FieldKey::Deprecated),
        ("omit_none", FieldKey::OmitNone),
        ("flatten", FieldKey::Flatten),
        ("facts", FieldKey::Facts),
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
    pub removal: Option<Removal>,
    pub omit_none: Option<Ident>,
    pub flatten: Option<Ident>,
    pub facts: Option<Ident>,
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
            removal: None,
            omit_none: None,
            flatten: None,
            facts: None,
        };
        let settings = ON_FIELD.read(&source.attrs, errors);
        for (key, setting) in &settings {
            match key {
                FieldKey::Rename => field.name = setting.text(errors).unwrap_or(field.name),
                FieldKey::Returned => field.returned = setting.text(errors),
                FieldKey::Sample => {
                    if let Some(tokens) = setting.tokens("..", errors) {
                        field.sample = Literal::read(tokens, errors);
                    }
                }
                FieldKey::VersionAdded => field.version_added = setting.text(errors),
                FieldKey::Deprecated => field.removal = Removal::read_setting(setting, errors),
                FieldKey::OmitNone => field.omit_none = Some(setting.flag(errors)),
                FieldKey::Flatten => field.flatten = Some(setting.flag(errors)),
                FieldKey::Facts => field.facts = Some(setting.flag(errors)),
            }
        }
        for (key, setting) in &settings {
            if field.flatten.is_some() && *key != FieldKey::Flatten {
                errors.at(
                    &setting.name,
                    "a flattened field is no key itself; put this on a field of the inner struct",
                );
            } else if field.facts.is_some() && *key == FieldKey::Rename {
                errors.at(
                    &setting.name,
                    "facts are always returned as `ansible_facts`; remove `rename`",
                );
            }
        }
        if field.facts.is_some() {
            field.name = LitStr::new("ansible_facts", ident.span());
        }
        field
    }
}
