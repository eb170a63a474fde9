//! When something deprecated goes away.

use proc_macro2::{Ident, TokenStream};
use syn::LitStr;

use crate::errors::Errors;
use crate::syntax::grammar::Grammar;
use crate::syntax::setting::Setting;

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Version,
    Date,
    Collection,
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "deprecated",
    once: &[
        ("version", Key::Version),
        ("date", Key::Date),
        ("collection", Key::Collection),
    ],
    repeatable: &[],
    hints: &[],
};

#[derive(Default)]
pub struct Removal {
    pub version: Option<LitStr>,
    pub date: Option<LitStr>,
    pub collection: Option<LitStr>,
}

impl Removal {
    /// `deprecated(version = "2.0.0")`
    pub fn read_setting(setting: &Setting, errors: &Errors) -> Option<Self> {
        let list = setting.list("version = \"2.0.0\"", errors)?;
        Some(Self::read(&setting.name, list, errors))
    }

    /// `list` is what stands in the parentheses after `keyword`.
    pub fn read(keyword: &Ident, list: TokenStream, errors: &Errors) -> Self {
        let errors_before = errors.count();
        let mut removal = Self::default();
        for (key, setting) in GRAMMAR.read_nested(list, errors) {
            match key {
                Key::Version => removal.version = setting.text(errors),
                Key::Date => removal.date = setting.text(errors),
                Key::Collection => removal.collection = setting.text(errors),
            }
        }
        if errors.count() == errors_before {
            removal.validate(keyword, errors);
        }
        removal
    }

    pub fn validate(&self, keyword: &Ident, errors: &Errors) {
        match (&self.version, &self.date) {
            (Some(_), Some(date)) => {
                errors.at(
                    date,
                    "a deprecation takes `version` or `date`, not both; remove one",
                );
            }
            (None, None) => errors.at(
                keyword,
                "say when it will be removed: add `version = \"2.0.0\"` or `date = \"2030-01-31\"`",
            ),
            (None, Some(date)) if !is_date(&date.value()) => {
                errors.at(
                    date,
                    "write the date as year, month and day: \"2030-01-31\"",
                );
            }
            _ => {}
        }
        if let Some(name) = &self.collection
            && !is_collection_name(&name.value())
        {
            errors.at(name, "write the collection as \"namespace.name\"");
        }
    }
}

fn is_date(text: &str) -> bool {
    let parts: Vec<&str> = text.split('-').collect();
    let [year, month, day] = parts[..] else {
        return false;
    };
    let has_all_digits = year.len() == 4 && month.len() == 2 && day.len() == 2;
    has_all_digits
        && year.parse::<u32>().is_ok()
        && matches!(month.parse(), Ok(1..=12))
        && matches!(day.parse(), Ok(1..=31))
}

fn is_collection_name(text: &str) -> bool {
    match text.split_once('.') {
        Some((namespace, name)) => is_word(namespace) && is_word(name),
        None => false,
    }
}

fn is_word(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

#[cfg(test)]
mod tests {
    use super::is_date;

    #[test]
    fn a_date_is_year_month_and_day() {
        assert!(is_date("2030-01-31"));
        for wrong in [
            "2030-1-31",
            "2030-13-01",
            "31-01-2030",
            "2030-01",
            "2030-01-00",
        ] {
            assert!(!is_date(wrong), "{wrong}");
        }
    }
}
