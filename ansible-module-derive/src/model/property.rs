//! A field's `#[property(..)]`.
//!
//! `ModuleArgs` writes these settings into the field's declaration, and `Properties` checks them.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, LitStr};

use crate::errors::Errors;
use crate::syntax::grammar::Grammar;
use crate::syntax::literal::Given;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    ServerName,
    ReadAs,
    IfMissing,
    RequiredToCreate,
    Fixed,
    FixedOnceSet,
    WriteOnly,
    CreateOnly,
    Exact,
    Compare,
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "property",
    once: &[
        ("server_name", Key::ServerName),
        ("read_as", Key::ReadAs),
        ("if_missing", Key::IfMissing),
        ("required_to_create", Key::RequiredToCreate),
        ("fixed", Key::Fixed),
        ("fixed_once_set", Key::FixedOnceSet),
        ("write_only", Key::WriteOnly),
        ("create_only", Key::CreateOnly),
        ("exact", Key::Exact),
        ("compare", Key::Compare),
    ],
    repeatable: &[],
    hints: &[
        (
            "rename",
            "write `server_name = \"..\"` for the server, or `#[arg(rename = \"..\")]` for playbooks",
        ),
        ("required", "write `required_to_create`"),
        (
            "default",
            "write `if_missing = ..` for what it means if the server leaves the key out",
        ),
        ("immutable", "write `fixed`"),
    ],
};

#[derive(Default)]
pub struct PropertySettings {
    pub server_name: Option<LitStr>,
    pub read_as: Option<LitStr>,
    pub if_missing: Option<Given>,
    pub required_to_create: Option<Ident>,
    pub fixed: Option<Ident>,
    pub fixed_once_set: Option<Ident>,
    pub write_only: Option<Ident>,
    pub create_only: Option<Ident>,
    pub exact: Option<Ident>,
    pub compare: Option<TokenStream>,
    /// The names of all the given settings.
    pub given: Vec<Ident>,
}

impl PropertySettings {
    pub fn read(attributes: &[Attribute], errors: &Errors) -> Self {
        let mut settings = Self::default();
        for (key, setting) in GRAMMAR.read(attributes, errors) {
            match key {
                Key::ServerName => settings.server_name = setting.text(errors),
                Key::ReadAs => settings.read_as = setting.text(errors),
                Key::RequiredToCreate => settings.required_to_create = Some(setting.flag(errors)),
                Key::Fixed => settings.fixed = Some(setting.flag(errors)),
                Key::WriteOnly => settings.write_only = Some(setting.flag(errors)),
                Key::IfMissing => {
                    settings.if_missing = setting.tokens("false", errors).map(Given::read)
                }
                Key::FixedOnceSet => settings.fixed_once_set = Some(setting.flag(errors)),
                Key::CreateOnly => settings.create_only = Some(setting.flag(errors)),
                Key::Exact => settings.exact = Some(setting.flag(errors)),
                Key::Compare => settings.compare = setting.tokens("function_name", errors),
            }
            settings.given.push(setting.name);
        }
        settings
    }
}
