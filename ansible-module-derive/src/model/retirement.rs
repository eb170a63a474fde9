//! The settings `deprecated(..)` and `former_name` of a whole plugin.

use syn::LitStr;

use super::removal::Removal;
use crate::errors::Errors;
use crate::syntax::grammar::Grammar;
use crate::syntax::setting::Setting;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Version,
    Date,
    Why,
    Alternative,
}

const DEPRECATED: Grammar<Key> = Grammar {
    attribute: "deprecated",
    once: &[
        ("version", Key::Version),
        ("date", Key::Date),
        ("why", Key::Why),
        ("alternative", Key::Alternative),
    ],
    repeatable: &[],
    hints: &[
        ("removed_in", "write `version = \"..\"`"),
        ("removed_at_date", "write `date = \"..\"`"),
    ],
};

pub struct Deprecation {
    pub removal: Removal,
    pub why: LitStr,
    pub alternative: Option<LitStr>,
}

impl Deprecation {
    pub fn read(setting: &Setting, errors: &Errors) -> Option<Self> {
        let errors_before = errors.count();
        let list = setting.list("version = \"2.0.0\", why = \"..\"", errors)?;
        let mut removal = Removal::default();
        let mut why = None;
        let mut alternative = None;
        for (key, inner) in DEPRECATED.read_nested(list, errors) {
            match key {
                Key::Version => removal.version = inner.text(errors),
                Key::Date => removal.date = inner.text(errors),
                Key::Why => why = inner.text(errors),
                Key::Alternative => alternative = inner.text(errors),
            }
        }
        if errors.count() > errors_before {
            return None;
        }

        removal.validate(&setting.name, errors);
        let Some(why) = why else {
            errors.at(
                &setting.name,
                "tell its users the reason: add `why = \"..\"`",
            );
            return None;
        };
        Some(Self {
            removal,
            why,
            alternative,
        })
    }
}

pub struct FormerName {
    pub name: LitStr,
    /// Present if the name is deprecated.
    pub removal: Option<Removal>,
}

impl FormerName {
    /// `former_name = "old"`, or `former_name("old", version = "2.0.0")`.
    pub fn read(setting: &Setting, errors: &Errors) -> Option<Self> {
        if !setting.is_list() {
            let name = setting.value("\"..\"", errors)?;
            return Some(Self {
                name,
                removal: None,
            });
        }
        let (name, rest) = setting.text_and_list("\"old_name\", version = \"2.0.0\"", errors)?;
        let removal = Removal::read(&setting.name, rest, errors);
        if let Some(collection) = &removal.collection {
            errors.at(
                collection,
                "a former name is always in the plugin's own collection; remove `collection`",
            );
        }
        Some(Self {
            name,
            removal: Some(removal),
        })
    }
}
