//! When something deprecated goes away.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::quote;

use super::Grammar;
use crate::emit::option;
use crate::errors::Errors;

const GRAMMAR: Grammar = Grammar {
    attribute: "deprecated",
    once: &["version", "date", "collection"],
    repeatable: &[],
    hints: &[],
};

/// Gives tokens that build the runtime's `RemovalDecl`.
pub fn parse(key: &Ident, parts: Vec<Vec<TokenTree>>, errors: &Errors) -> TokenStream {
    let before = errors.count();
    let settings = GRAMMAR.settings(parts, errors);
    let [version, date, collection] = ["version", "date", "collection"].map(|name| {
        settings
            .iter()
            .find(|setting| setting.key == name)
            .and_then(|setting| setting.text(errors))
    });
    match (&version, &date) {
        (Some(_), Some(date)) => errors.at(
            date,
            "a deprecation takes `version` or `date`, not both; remove one",
        ),
        (None, None) if errors.count() == before => {
            errors.at(
                key,
                "say when it will be removed: add `version = \"2.0.0\"` or `date = \"2030-01-31\"`",
            );
        }
        (_, Some(date)) if !is_date(&date.value()) => errors.at(
            date,
            "write the date as year, month and day: \"2030-01-31\"",
        ),
        _ => {}
    }
    if let Some(name) = collection
        .as_ref()
        .filter(|name| !is_collection_name(&name.value()))
    {
        errors.at(name, "write the collection as \"namespace.name\"");
    }
    let [version, date, collection] = [version, date, collection].map(option);
    quote!(__rt::RemovalDecl { version: #version, date: #date, collection: #collection })
}

fn is_date(text: &str) -> bool {
    let number = |part: &str, digits| part.parse::<u32>().ok().filter(|_| part.len() == digits);
    matches!(
        Vec::from_iter(text.split('-'))[..],
        [year, month, day] if number(year, 4).is_some() && matches!((number(month, 2), number(day, 2)), (Some(1..=12), Some(1..=31)))
    )
}

fn is_collection_name(text: &str) -> bool {
    let is_word = |part: &str| {
        !part.is_empty()
            && part
                .chars()
                .all(|character| character.is_ascii_alphanumeric() || character == '_')
    };
    text.split_once('.')
        .is_some_and(|(namespace, name)| is_word(namespace) && is_word(name))
}
