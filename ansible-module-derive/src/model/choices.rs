//! An enum of choices, and its `#[choice(..)]`.

use proc_macro2::Ident;
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Expr, Fields, LitInt, LitStr, Variant};

use super::field::Field;
use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::grammar::Grammar;
use crate::syntax::items::{reject_attribute, with_names};

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Rename,
}

const GRAMMAR: Grammar<Key> = Grammar {
    attribute: "choice",
    once: &[("rename", Key::Rename)],
    repeatable: &[],
    hints: &[(
        "value",
        "write `rename = \"..\"`, or `Variant = 1` for an integer",
    )],
};

pub struct ChoicesEnum {
    pub ident: Ident,
    pub choices: Vec<Choice>,
}

pub struct Choice {
    pub ident: Ident,
    pub docs: Docs,
    /// How a playbook writes it, with the span of the variant or of its `rename`.
    pub spelling: LitStr,
    /// Present for an integer choice.
    pub number: Option<i128>,
    /// Present for a variant with braces. They become options beside the one that has this choice.
    pub fields: Option<Vec<Field>>,
}

impl ChoicesEnum {
    pub fn has_fields(&self) -> bool {
        self.choices.iter().any(|choice| choice.fields.is_some())
    }

    pub fn read(input: &DeriveInput, errors: &Errors) -> Self {
        let ident = input.ident.clone();
        let mut choices = Vec::new();
        match &input.data {
            Data::Enum(data) if !data.variants.is_empty() && input.generics.params.is_empty() => {
                for variant in &data.variants {
                    choices.push(Choice::read(variant, errors));
                }
            }
            Data::Enum(_) => errors.at(
                &ident,
                "`Choices` needs an enum with at least one variant and no generics",
            ),
            _ => errors.at(
                &ident,
                "`Choices` needs an enum; for a struct of suboptions, derive `ModuleArgs`",
            ),
        }
        reject_attribute(
            &input.attrs,
            "choice",
            "`#[choice(..)]` belongs on a variant",
            errors,
        );
        Self { ident, choices }
    }
}

impl Choice {
    fn read(variant: &Variant, errors: &Errors) -> Self {
        let ident = variant.ident.clone();
        let fields = read_fields(variant, errors);
        reject_attribute(
            &variant.attrs,
            "arg",
            "`#[arg(..)]` belongs on a field; a variant takes `#[choice(..)]`",
            errors,
        );
        let mut rename = None;
        for (key, setting) in GRAMMAR.read(&variant.attrs, errors) {
            match key {
                Key::Rename => rename = setting.value::<LitStr>("\"..\"", errors),
            }
        }

        let number = match (&rename, &variant.discriminant) {
            (None, Some((_, discriminant))) => integer(discriminant, errors),
            _ => None,
        };
        let usual_spelling = match number {
            Some(number) => number.to_string(),
            None => snake_case(&ident.unraw().to_string()),
        };
        Self {
            docs: Docs::read(&variant.attrs),
            spelling: rename.unwrap_or_else(|| LitStr::new(&usual_spelling, ident.span())),
            number,
            fields,
            ident,
        }
    }
}

fn read_fields(variant: &Variant, errors: &Errors) -> Option<Vec<Field>> {
    match &variant.fields {
        Fields::Unit => None,
        Fields::Unnamed(unnamed) => {
            let ident = &variant.ident;
            errors.at(unnamed, format!("each field becomes an option, so it needs a name; write `{ident} {{ name: Type }}`"));
            None
        }
        Fields::Named(_) => {
            let mut fields = Vec::new();
            for (ident, field) in with_names(&variant.fields) {
                fields.push(Field::read(ident, &field.ty, &field.attrs, errors));
            }
            Some(fields)
        }
    }
}

fn integer(discriminant: &Expr, errors: &Errors) -> Option<i128> {
    let literal = syn::parse2::<LitInt>(discriminant.to_token_stream());
    let number = literal.and_then(|literal| literal.base10_parse()).ok();
    if number.is_none() {
        errors.at(
            discriminant,
            "an integer choice is written as a literal, such as `Variant = 1`",
        );
    }
    number
}

/// By hand, since playbooks depend on the exact rule, and a crate's differs around underscores.
pub fn snake_case(name: &str) -> String {
    let letters: Vec<char> = name.chars().collect();
    let mut snake = String::new();
    for (position, letter) in letters.iter().enumerate() {
        if position > 0 && letter.is_uppercase() {
            let previous = letters[position - 1];
            let next_is_lower = letters
                .get(position + 1)
                .is_some_and(|next| next.is_lowercase());
            let starts_word = !previous.is_uppercase() || next_is_lower;
            if starts_word && previous != '_' {
                snake.push('_');
            }
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

#[cfg(test)]
mod tests {
    use super::snake_case;

    #[test]
    fn a_word_starts_at_a_capital() {
        let names = [
            "BuildDep",
            "HTTPProxy",
            "Sha256",
            "X86_64",
            "Utf8Text",
            "V1_Beta",
        ];
        let expected = [
            "build_dep",
            "http_proxy",
            "sha256",
            "x86_64",
            "utf8_text",
            "v1_beta",
        ];
        assert_eq!(names.map(snake_case), expected);
    }
}
