//! The checks of an enum of choices.

use std::collections::HashSet;

use super::args::option_names;
use super::require_docs;
use crate::errors::Errors;
use crate::model::choices::{Choice, ChoicesEnum};

pub fn choices(item: &ChoicesEnum, errors: &Errors) {
    distinct_spellings(&item.choices, errors);
    one_type(&item.choices, errors);
    variant_fields(&item.choices, errors);
}

fn variant_fields(choices: &[Choice], errors: &Errors) {
    let mut declared = HashSet::new();
    for choice in choices {
        let Some(fields) = &choice.fields else {
            continue;
        };
        if choice.number.is_some() {
            errors.at(
                &choice.ident,
                "an integer choice cannot have fields; make the choices strings",
            );
        }
        option_names(fields, errors);
        for field in fields.iter().filter(|field| !field.is_flattened()) {
            // An option that variants share is documented where it first appears.
            if declared.insert(field.name().value()) {
                require_docs(&field.ident, &field.docs, errors);
            }
        }
    }
}

fn distinct_spellings(choices: &[Choice], errors: &Errors) {
    for (position, choice) in choices.iter().enumerate() {
        let spelling = choice.spelling.value();
        let is_twin = |earlier: &&Choice| earlier.spelling.value() == spelling;
        if let Some(twin) = choices[..position].iter().find(is_twin) {
            let twin = &twin.ident;
            errors.at(
                &choice.spelling,
                format!("`{twin}` is already spelt `{spelling}`; give one of them `#[choice(rename = \"..\")]`"),
            );
        }
    }
}

fn one_type(choices: &[Choice], errors: &Errors) {
    let differs = |choice: &&Choice| choice.number.is_some() != choices[0].number.is_some();
    if let Some(odd) = choices.iter().find(differs) {
        errors.at(
            &odd.ident,
            "choices are all strings or all integers; give every variant a number, or none",
        );
    }
}
