//! A field that is an option, and its `#[arg(..)]`.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;
use syn::{Attribute, LitBool, LitStr, Type};

use super::property::PropertySettings;
use super::removal::Removal;
use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::grammar::Grammar;
use crate::syntax::items::{name_of, reject_attribute};
use crate::syntax::literal::{Given, Literal};
use crate::syntax::setting::Setting;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Rename,
    Default,
    Fallback,
    NoLog,
    Deprecated,
    VersionAdded,
    Context,
    ApplyDefaults,
    Flatten,
    DocumentedKeys,
    FromFragment,
    Alias,
    DeprecatedAlias,
    Env,
    Var,
    Ini,
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "arg",
    once: &[
        ("rename", Key::Rename),
        ("default", Key::Default),
        ("fallback", Key::Fallback),
        ("no_log", Key::NoLog),
        ("deprecated", Key::Deprecated),
        ("version_added", Key::VersionAdded),
        ("context", Key::Context),
        ("apply_defaults", Key::ApplyDefaults),
        ("flatten", Key::Flatten),
        ("documented_keys", Key::DocumentedKeys),
        ("from_fragment", Key::FromFragment),
    ],
    repeatable: &[
        ("alias", Key::Alias),
        ("deprecated_alias", Key::DeprecatedAlias),
        ("env", Key::Env),
        ("var", Key::Var),
        ("ini", Key::Ini),
    ],
    hints: &[
        (
            "required",
            "a field is required unless it is an `Option` or has a default, and it cannot be both required and defaulted",
        ),
        ("type", "the field's Rust type is the option's type"),
        (
            "elements",
            "write the element type in the field's type, as in `Vec<String>`",
        ),
        (
            "choices",
            "give the field an enum type that derives `Choices`",
        ),
        (
            "options",
            "give the field a struct type that derives `ModuleArgs`",
        ),
        ("aliases", "write `alias = \"..\"` once for each alias"),
        ("name", "write `rename = \"..\"`"),
        (
            "description",
            "write a doc comment (`/// ..`) above the field",
        ),
    ],
};

pub struct Field {
    pub ident: Ident,
    pub ty: Type,
    pub docs: Docs,
    pub settings: ArgSettings,
    /// The settings as sorted text, by which two declarations of one option are compared.
    pub settings_text: String,
    pub property: PropertySettings,
    /// Whether a setting was lost to an error, so that further checks would only mislead.
    pub is_incomplete: bool,
}

#[derive(Default)]
pub struct ArgSettings {
    pub rename: Option<LitStr>,
    pub aliases: Vec<Alias>,
    pub default: Option<Given>,
    pub apply_defaults: Option<Ident>,
    pub flatten: Option<Ident>,
    pub env: Vec<LitStr>,
    pub vars: Vec<LitStr>,
    pub ini: Vec<IniEntry>,
    pub fallback: Option<TokenStream>,
    pub no_log: Option<LitBool>,
    pub removal: Option<Removal>,
    pub version_added: Option<LitStr>,
    pub context: Option<Literal>,
    pub documented_keys: Option<Type>,
    pub from_fragment: Option<Ident>,
}

pub struct Alias {
    pub name: LitStr,
    /// Present if the alias is deprecated.
    pub removal: Option<Removal>,
}

pub struct IniEntry {
    pub section: LitStr,
    pub key: LitStr,
}

impl Field {
    pub fn read(ident: &Ident, ty: &Type, attributes: &[Attribute], errors: &Errors) -> Self {
        let errors_before = errors.count();
        let misplaced = "`#[module(..)]` belongs on the struct; a field takes `#[arg(..)]`";
        reject_attribute(attributes, "module", misplaced, errors);

        let given = GRAMMAR.read(attributes, errors);
        let mut settings = ArgSettings::default();
        for (key, setting) in &given {
            settings.apply(*key, setting, ty, errors);
        }
        for (key, setting) in &given {
            if settings.flatten.is_some() && *key != Key::Flatten {
                errors.at(
                    &setting.name,
                    "a flattened field is no option itself; put this on a field of the inner struct",
                );
            }
        }
        let mut texts: Vec<String> = given.iter().map(|(_, setting)| setting.to_text()).collect();
        texts.sort();
        Self {
            settings_text: texts.join(","),
            property: PropertySettings::read(attributes, errors),
            ident: ident.clone(),
            ty: ty.clone(),
            docs: Docs::read(attributes),
            settings,
            is_incomplete: errors.count() > errors_before,
        }
    }

    pub fn is_flattened(&self) -> bool {
        self.settings.flatten.is_some()
    }

    /// The option's name.
    pub fn name(&self) -> LitStr {
        match &self.settings.rename {
            Some(name) => name.clone(),
            None => name_of(&self.ident),
        }
    }

    /// The names that a task may use. A flattened field has none of its own.
    pub fn names(&self) -> Vec<LitStr> {
        if self.is_flattened() {
            return Vec::new();
        }
        let mut names = vec![self.name()];
        for alias in &self.settings.aliases {
            names.push(alias.name.clone());
        }
        names
    }
}

impl ArgSettings {
    fn apply(&mut self, key: Key, setting: &Setting, ty: &Type, errors: &Errors) {
        let span = setting.name.span();
        match key {
            Key::Rename => self.rename = setting.text(errors),
            Key::Default if setting.is_bare() => {
                let call = quote_spanned!(span=> <#ty as ::core::default::Default>::default());
                self.default = Some(Given::Expression(call));
            }
            Key::Default => self.default = setting.tokens("..", errors).map(Given::read),
            Key::Fallback => self.fallback = setting.tokens("function_name", errors),
            Key::NoLog if setting.is_bare() => self.no_log = Some(LitBool::new(true, span)),
            Key::NoLog => self.no_log = setting.value("false", errors),
            Key::Deprecated => self.removal = Removal::read_setting(setting, errors),
            Key::VersionAdded => self.version_added = setting.text(errors),
            Key::Context => {
                if let Some(tokens) = setting.tokens("{\"key\": ..}", errors) {
                    self.context = Literal::read(tokens, errors);
                }
            }
            Key::ApplyDefaults => self.apply_defaults = Some(setting.flag(errors)),
            Key::Flatten => self.flatten = Some(setting.flag(errors)),
            Key::FromFragment => self.from_fragment = Some(setting.flag(errors)),
            Key::DocumentedKeys => self.documented_keys = setting.value("StructName", errors),
            Key::Alias => {
                if let Some(name) = setting.text(errors) {
                    self.aliases.push(Alias {
                        name,
                        removal: None,
                    });
                }
            }
            Key::DeprecatedAlias => self.aliases.extend(deprecated_alias(setting, errors)),
            Key::Env => self.env.extend(setting.text(errors)),
            Key::Var => self.vars.extend(setting.text(errors)),
            Key::Ini => self.ini.extend(ini_entry(setting, errors)),
        }
    }
}

/// `deprecated_alias("old_name", version = "2.0.0")`
fn deprecated_alias(setting: &Setting, errors: &Errors) -> Option<Alias> {
    let example = "\"old_name\", version = \"2.0.0\"";
    let (name, rest) = setting.text_and_list(example, errors)?;
    let removal = Some(Removal::read(&setting.name, rest, errors));
    Some(Alias { name, removal })
}

#[derive(Clone, Copy, PartialEq)]
enum IniKey {
    Section,
    Key,
}

const INI: Grammar<IniKey> = Grammar {
    attribute: "ini",
    once: &[("section", IniKey::Section), ("key", IniKey::Key)],
    repeatable: &[],
    hints: &[],
};

/// `ini(section = "..", key = "..")`
fn ini_entry(setting: &Setting, errors: &Errors) -> Option<IniEntry> {
    let example = "section = \"..\", key = \"..\"";
    let mut section = None;
    let mut key = None;
    for (part, given) in INI.read_nested(setting.list(example, errors)?, errors) {
        match part {
            IniKey::Section => section = Some(given),
            IniKey::Key => key = Some(given),
        }
    }
    let (Some(section), Some(key)) = (section, key) else {
        errors.at(&setting.name, format!("write `ini({example})`"));
        return None;
    };
    Some(IniEntry {
        section: section.text(errors)?,
        key: key.text(errors)?,
    })
}
