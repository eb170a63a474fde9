//! A field and its `#[arg(..)]`.

use proc_macro2::{Ident, TokenStream};
use quote::quote_spanned;
use syn::{LitBool, LitStr, Type};

use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::literal::{Given, literal_only};
use crate::syntax::{Grammar, Setting, name_of, removal, stream};

const GRAMMAR: Grammar = Grammar {
    attribute: "arg",
    once: &[
        "rename",
        "default",
        "fallback",
        "no_log",
        "deprecated",
        "version_added",
        "context",
        "apply_defaults",
        "flatten",
    ],
    repeatable: &["alias", "deprecated_alias", "env", "var", "ini"],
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

pub struct Field<'a> {
    pub ident: &'a Ident,
    pub ty: &'a Type,
    pub docs: Docs,
    pub name: LitStr,
    /// With the removal of those that are deprecated.
    pub aliases: Vec<(LitStr, Option<TokenStream>)>,
    pub default: Option<Given>,
    pub apply_defaults: Option<Ident>,
    pub flatten: Option<Ident>,
    pub env: Vec<LitStr>,
    pub vars: Vec<LitStr>,
    pub ini: Vec<(LitStr, LitStr)>,
    pub fallback: Option<TokenStream>,
    pub no_log: Option<LitBool>,
    pub removal: Option<TokenStream>,
    pub version_added: Option<LitStr>,
    pub context: Option<TokenStream>,
    /// Whether a setting was lost to a mistake, so that further checks would only mislead.
    pub incomplete: bool,
}

impl<'a> Field<'a> {
    pub fn read(ident: &'a Ident, source: &'a syn::Field, errors: &Errors) -> Self {
        let mut field = Self {
            ident,
            ty: &source.ty,
            docs: Docs::read(&source.attrs),
            name: name_of(ident),
            aliases: Vec::new(),
            default: None,
            apply_defaults: None,
            flatten: None,
            env: Vec::new(),
            vars: Vec::new(),
            ini: Vec::new(),
            fallback: None,
            no_log: None,
            removal: None,
            version_added: None,
            context: None,
            incomplete: false,
        };
        let before = errors.count();
        for misplaced in source
            .attrs
            .iter()
            .filter(|attribute| attribute.path().is_ident("module"))
        {
            errors.at(
                misplaced.path(),
                "`#[module(..)]` belongs on the struct; a field takes `#[arg(..)]`",
            );
        }
        let settings = GRAMMAR.read(&source.attrs, errors);
        settings
            .iter()
            .for_each(|setting| field.apply(setting, errors));
        for other in settings
            .iter()
            .filter(|setting| field.flatten.is_some() && setting.key != "flatten")
        {
            errors.at(
                &other.key,
                "a flattened field is no option itself; put this on a field of the inner struct",
            );
        }
        field.incomplete = errors.count() > before;
        field
    }

    fn apply(&mut self, setting: &Setting, errors: &Errors) {
        let (key, ty) = (&setting.key, self.ty);
        match key.to_string().as_str() {
            "rename" => self.name = setting.text(errors).unwrap_or_else(|| name_of(self.ident)),
            "alias" => self
                .aliases
                .extend(setting.text(errors).map(|alias| (alias, None))),
            "deprecated_alias" => self.aliases.extend(deprecated_alias(setting, errors)),
            "default" if setting.is_bare() => {
                self.default = Some(Given::Expression(
                    quote_spanned!(key.span()=> <#ty as ::core::default::Default>::default()),
                ));
            }
            "default" => self.default = setting.value_tokens("..", errors).map(Given::parse),
            "apply_defaults" => self.apply_defaults = setting.flag(errors),
            "flatten" => self.flatten = setting.flag(errors),
            "env" => self.env.extend(setting.text(errors)),
            "var" => self.vars.extend(setting.text(errors)),
            "ini" => self.ini.extend(ini(setting, errors)),
            "fallback" => self.fallback = setting.value_tokens("function_name", errors),
            "no_log" if setting.is_bare() => self.no_log = Some(LitBool::new(true, key.span())),
            "no_log" => self.no_log = setting.value("false", errors),
            "deprecated" => {
                self.removal = setting
                    .parts("version = \"2.0.0\"", errors)
                    .map(|parts| removal::parse(key, parts, errors));
            }
            "version_added" => self.version_added = setting.text(errors),
            _ => {
                self.context = setting
                    .value_tokens("{\"key\": ..}", errors)
                    .and_then(|value| literal_only(value, errors))
            }
        }
    }

    /// The names that a task may use. A flattened field has none of its own.
    pub fn names(&self) -> impl Iterator<Item = &LitStr> {
        std::iter::once(&self.name)
            .chain(self.aliases.iter().map(|(alias, _)| alias))
            .filter(|_| self.flatten.is_none())
    }
}

fn deprecated_alias(setting: &Setting, errors: &Errors) -> Option<(LitStr, Option<TokenStream>)> {
    let example = "\"old_name\", version = \"2.0.0\"";
    let mut parts = setting.parts(example, errors)?.into_iter();
    let first = stream(&parts.next()?);
    let name = syn::parse2(first.clone())
        .map_err(|_| errors.at(first, format!("write `deprecated_alias({example})`")))
        .ok()?;
    Some((
        name,
        Some(removal::parse(&setting.key, parts.collect(), errors)),
    ))
}

fn ini(setting: &Setting, errors: &Errors) -> Option<(LitStr, LitStr)> {
    const GRAMMAR: Grammar = Grammar {
        attribute: "ini",
        once: &["section", "key"],
        repeatable: &[],
        hints: &[],
    };
    let example = "section = \"..\", key = \"..\"";
    let settings = GRAMMAR.settings(setting.parts(example, errors)?, errors);
    match ["section", "key"].map(|name| settings.iter().find(|setting| setting.key == name)) {
        [Some(section), Some(key)] => section.text(errors).zip(key.text(errors)),
        _ => {
            errors.at(&setting.key, format!("write `ini({example})`"));
            None
        }
    }
}
