//! A struct's `#[resource(..)]`, which declares its three modules.

use proc_macro2::Ident;
use syn::{Attribute, LitStr};

use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::grammar::Grammar;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    One,
    Many,
    Info,
    ListOption,
    Plural,
    Renames,
    Waits,
}

const ON_MODULE: &str =
    "write it in `#[module(..)]` on this struct, and it holds for each of the modules";

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "resource",
    once: &[
        ("one", Key::One),
        ("many", Key::Many),
        ("info", Key::Info),
        ("list_option", Key::ListOption),
        ("plural", Key::Plural),
        ("renames", Key::Renames),
        ("waits", Key::Waits),
    ],
    repeatable: &[],
    hints: &[
        ("name", "write `one = \"..\"`"),
        (
            "rename_all",
            "write `#[property(rename_all = \"..\")]` on this struct",
        ),
        ("renamed_from", "write `renames`"),
        ("wait", "write `waits`"),
        ("group", ON_MODULE),
        ("examples", ON_MODULE),
        ("sandbox", ON_MODULE),
    ],
};

pub struct ResourceSettings {
    /// For errors about the whole declaration.
    pub attribute: Attribute,
    pub one: Option<LitStr>,
    pub many: Option<LitStr>,
    pub info: Option<LitStr>,
    pub list_option: Option<LitStr>,
    pub plural: Option<LitStr>,
    pub renames: Option<Ident>,
    pub waits: Option<Ident>,
}

impl ResourceSettings {
    /// Gives `None` for a struct without the attribute.
    pub fn read(attributes: &[Attribute], errors: &Errors) -> Option<Self> {
        let is_own = |attribute: &&Attribute| attribute.path().is_ident(GRAMMAR.attribute);
        let mut settings = Self {
            attribute: attributes.iter().find(is_own)?.clone(),
            one: None,
            many: None,
            info: None,
            list_option: None,
            plural: None,
            renames: None,
            waits: None,
        };
        for (key, setting) in GRAMMAR.read(attributes, errors) {
            match key {
                Key::One => settings.one = setting.text(errors),
                Key::Many => settings.many = setting.text(errors),
                Key::Info => settings.info = setting.text(errors),
                Key::ListOption => settings.list_option = setting.text(errors),
                Key::Plural => settings.plural = setting.text(errors),
                Key::Renames => settings.renames = Some(setting.flag(errors)),
                Key::Waits => settings.waits = Some(setting.flag(errors)),
            }
        }
        Some(settings)
    }

    /// The names of the modules that it offers.
    pub fn names(&self) -> impl Iterator<Item = &LitStr> {
        self.one.iter().chain(&self.many).chain(&self.info)
    }

    /// The option `roles` for the module `consul_roles`, unless a setting names another.
    pub fn list_option(&self) -> Option<String> {
        if let Some(given) = &self.list_option {
            return Some(given.value());
        }
        let many = self.many.as_ref()?.value();
        match many.split_once('_') {
            Some((_, rest)) => Some(rest.to_owned()),
            None => Some(many),
        }
    }

    /// The action group `consul` for the module `consul_role`.
    pub fn default_group(&self) -> Option<String> {
        let name = self.names().next()?.value();
        let (first_word, _) = name.split_once('_')?;
        Some(first_word.to_owned())
    }
}

/// What the first line of the doc comment calls the object, as in "A Consul role."
pub struct Noun {
    /// In lower case.
    pub article: String,
    pub singular: String,
}

impl Noun {
    pub fn read(docs: &Docs) -> Option<Self> {
        let line = docs.first_line()?;
        let (article, singular) = line.trim().strip_suffix('.')?.split_once(' ')?;
        if !["A", "An", "The"].contains(&article) {
            return None;
        }
        Some(Self {
            article: article.to_lowercase(),
            singular: singular.to_owned(),
        })
    }

    /// "policies of a team" for "policy of a team".
    pub fn plural(&self) -> String {
        let text = self.singular.as_str();
        let starts = [" of ", " in ", " on ", " for ", ", "].map(|word| text.find(word));
        let (head, tail) = text.split_at(starts.into_iter().flatten().min().unwrap_or(text.len()));
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| head.ends_with(ending));
        match head.strip_suffix('y') {
            _ if self.article == "the" => text.to_owned(),
            Some(stem) if !ends_in(&["ay", "ey", "oy"]) => format!("{stem}ies{tail}"),
            _ if ends_in(&["s", "x", "ch", "sh"]) => format!("{head}es{tail}"),
            _ => format!("{head}s{tail}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Noun;

    #[test]
    fn the_plural_is_that_of_the_main_word() {
        for (singular, plural) in [
            ("Vault policy", "Vault policies"),
            ("key of a user", "keys of a user"),
            ("index in a cluster", "indexes in a cluster"),
        ] {
            let noun = Noun {
                article: "a".into(),
                singular: singular.into(),
            };
            assert_eq!(noun.plural(), plural);
        }
    }
}
