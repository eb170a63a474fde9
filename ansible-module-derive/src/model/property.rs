//! `#[property(..)]`, on a field and on a struct.
//!
//! `ModuleArgs` writes these settings into the field's declaration, and `Properties` checks them.

use proc_macro2::{Ident, TokenStream};
use syn::{Attribute, LitStr, Type};

use crate::errors::{Errors, did_you_mean};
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
    Computed,
    ItemField,
    RefersTo,
    Link,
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
        ("computed", Key::Computed),
        ("item_key", Key::ItemField),
        ("refers_to", Key::RefersTo),
        ("link", Key::Link),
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
        ("read_only", "write `computed`"),
        ("rename_all", "write it on the struct"),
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
    pub computed: Option<Ident>,
    pub item_key: Option<Ident>,
    pub refers_to: Option<Type>,
    pub link: Option<LitStr>,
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
                Key::Computed => settings.computed = Some(setting.flag(errors)),
                Key::ItemField => settings.item_key = setting.value("field_name", errors),
                Key::RefersTo => settings.refers_to = setting.value("OtherResource", errors),
                Key::Link => settings.link = setting.text(errors),
            }
            settings.given.push(setting.name);
        }
        settings
    }
}

/// How a server spells the names of properties.
#[derive(Clone, Copy)]
pub enum Casing {
    Camel,
    Pascal,
    Kebab,
    ScreamingSnake,
}

const CASINGS: [(&str, Casing); 4] = [
    ("camelCase", Casing::Camel),
    ("PascalCase", Casing::Pascal),
    ("kebab-case", Casing::Kebab),
    ("SCREAMING_SNAKE_CASE", Casing::ScreamingSnake),
];

const ON_STRUCT: Grammar<()> = Grammar {
    attribute: "property",
    once: &[("rename_all", ())],
    repeatable: &[],
    hints: &[],
};

/// Reads a struct's `#[property(rename_all = "..")]`.
pub fn rename_all(attributes: &[Attribute], errors: &Errors) -> Option<Casing> {
    let (_, setting) = ON_STRUCT.read(attributes, errors).pop()?;
    let given = setting.text(errors)?;
    let found = CASINGS.iter().find(|(name, _)| *name == given.value());
    if found.is_none() {
        let advice = did_you_mean(&given.value(), &CASINGS.map(|(name, _)| name));
        errors.at(&given, format!("there is no such spelling{advice}"));
    }
    found.map(|(_, casing)| *casing)
}

impl Casing {
    /// `name` is in snake case.
    pub fn apply(self, name: &str) -> String {
        let mut starts_word = matches!(self, Self::Pascal);
        match self {
            Self::Kebab => name.replace('_', "-"),
            Self::ScreamingSnake => name.to_uppercase(),
            Self::Camel | Self::Pascal => {
                let mut joined = String::new();
                for letter in name.chars() {
                    match letter {
                        '_' => {}
                        _ if starts_word => joined.extend(letter.to_uppercase()),
                        _ => joined.push(letter),
                    }
                    starts_word = letter == '_';
                }
                joined
            }
        }
    }
}
