//! A field's `#[property(..)]`.
//!
//! `ModuleArgs` writes these settings into the field's declaration, and `Properties` checks them.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, LitStr};

use crate::errors::Errors;
use crate::syntax::grammar::Grammar;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    ServerName,
    ReadAs,
    RequiredToCreate,
    Fixed,
    WriteOnly,
    Compare,
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "property",
    once: &[
        ("server_name", Key::ServerName),
        ("read_as", Key::ReadAs),
        ("required_to_create", Key::RequiredToCreate),
        ("fixed", Key::Fixed),
        ("write_only", Key::WriteOnly),
        ("compare", Key::Compare),
    ],
    repeatable: &[],
    hints: &[
        (
            "rename",
            "write `server_name = \"..\"` for the server, or `#[arg(rename = \"..\")]` for playbooks",
        ),
        ("required", "write `required_to_create`"),
        ("immutable", "write `fixed`"),
    ],
};

#[derive(Default)]
pub struct PropertySettings {
    pub server_name: Option<LitStr>,
    pub read_as: Option<LitStr>,
    pub required_to_create: Option<Ident>,
    pub fixed: Option<Ident>,
    pub write_only: Option<Ident>,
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
                Key::Compare => settings.compare = setting.tokens("function_name", errors),
            }
            settings.given.push(setting.name);
        }
        settings
    }
}
