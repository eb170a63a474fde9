//! The checks of an enum of choices.

use crate::errors::Errors;
use crate::model::choices::{Choice, ChoicesEnum};

pub fn choices(item: &ChoicesEnum, errors: &Errors) {
    distinct_spellings(&item.choices, errors);
    one_type(&item.choices, errors);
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
