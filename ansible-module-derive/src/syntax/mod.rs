//! Reading attributes and items, in a way that carries on after a mistake.

pub mod docs;
pub mod function;
pub mod literal;
pub mod removal;

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::Parse;
use syn::{Attribute, Data, DeriveInput, Fields, LitStr, Meta};

use crate::errors::{Errors, did_you_mean};

/// One of the comma-separated parts of an attribute: `key`, `key = value` or `key(..)`.
pub struct Setting {
    pub key: Ident,
    rest: Vec<TokenTree>,
}

/// The settings that an attribute takes.
pub struct Grammar {
    pub attribute: &'static str,
    pub once: &'static [&'static str],
    pub repeatable: &'static [&'static str],
    /// What to write instead of a setting that a Python author would reach for.
    pub hints: &'static [(&'static str, &'static str)],
}

impl Grammar {
    pub fn read(&self, attributes: &[Attribute], errors: &Errors) -> Vec<Setting> {
        let mut parts = Vec::new();
        for attribute in attributes
            .iter()
            .filter(|attribute| attribute.path().is_ident(self.attribute))
        {
            match &attribute.meta {
                Meta::List(list) => parts.extend(split_commas(list.tokens.clone())),
                _ => errors.at(attribute, format!("write `#[{}(..)]`", self.attribute)),
            }
        }
        self.settings(parts, errors)
    }

    pub fn settings(&self, parts: Vec<Vec<TokenTree>>, errors: &Errors) -> Vec<Setting> {
        let mut settings: Vec<Setting> = Vec::new();
        for mut rest in parts {
            let key = match rest.remove(0) {
                TokenTree::Ident(key) => key,
                other => {
                    errors.at(
                        other,
                        format!("expected the name of a setting of `{}`", self.attribute),
                    );
                    continue;
                }
            };
            let name = key.to_string();
            let known = [self.once, self.repeatable].concat();
            if let Some((_, hint)) = self.hints.iter().find(|(hinted, _)| name == *hinted) {
                errors.at(&key, format!("there is no `{name}` setting; {hint}"));
            } else if !known.contains(&name.as_str()) {
                errors.at(
                    &key,
                    format!(
                        "there is no setting `{name}` here{}",
                        did_you_mean(&name, &known)
                    ),
                );
            } else if self.once.contains(&name.as_str())
                && settings.iter().any(|earlier| earlier.key == key)
            {
                errors.at(&key, format!("`{name}` is set twice; remove one"));
            } else {
                settings.push(Setting { key, rest });
            }
        }
        settings
    }
}

impl Setting {
    pub fn is_bare(&self) -> bool {
        self.rest.is_empty()
    }

    pub fn flag(&self, errors: &Errors) -> Option<Ident> {
        if !self.is_bare() {
            errors.at(
                stream(&self.rest),
                format!(
                    "`{0}` takes no value; write `{0}` alone, or leave it out",
                    self.key
                ),
            );
        }
        Some(self.key.clone())
    }

    /// The tokens after `=`. `example` shows what they could be.
    pub fn value_tokens(&self, example: &str, errors: &Errors) -> Option<TokenStream> {
        match &self.rest[..] {
            [equals, value @ ..] if is_punct(equals, '=') && !value.is_empty() => {
                Some(stream(value))
            }
            _ => {
                errors.at(&self.key, format!("write `{} = {example}`", self.key));
                None
            }
        }
    }

    pub fn value<T: Parse>(&self, example: &str, errors: &Errors) -> Option<T> {
        let tokens = self.value_tokens(example, errors)?;
        syn::parse2(tokens.clone())
            .map_err(|_| errors.at(tokens, format!("write `{} = {example}`", self.key)))
            .ok()
    }

    pub fn text(&self, errors: &Errors) -> Option<LitStr> {
        let text: LitStr = self.value("\"..\"", errors)?;
        if text.value().is_empty() {
            errors.at(&text, format!("`{}` cannot be empty", self.key));
        }
        Some(text)
    }

    /// The comma-separated parts in parentheses.
    pub fn parts(&self, example: &str, errors: &Errors) -> Option<Vec<Vec<TokenTree>>> {
        match &self.rest[..] {
            [TokenTree::Group(group)]
                if group.delimiter() == Delimiter::Parenthesis && !group.stream().is_empty() =>
            {
                Some(split_commas(group.stream()))
            }
            _ => {
                errors.at(&self.key, format!("write `{}({example})`", self.key));
                None
            }
        }
    }
}

pub fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

pub fn stream(tokens: &[TokenTree]) -> TokenStream {
    tokens.iter().cloned().collect()
}

pub fn split_commas(tokens: TokenStream) -> Vec<Vec<TokenTree>> {
    let tokens = Vec::from_iter(tokens);
    tokens
        .split(|token| is_punct(token, ','))
        .filter(|part| !part.is_empty())
        .map(<[_]>::to_vec)
        .collect()
}

/// An identifier as a name that Ansible sees.
pub fn name_of(ident: &Ident) -> LitStr {
    LitStr::new(&ident.unraw().to_string(), ident.span())
}

/// Spells out `Self`, for tokens that are emitted outside an impl.
pub fn replace_self(tokens: impl ToTokens, owner: &Ident) -> TokenStream {
    let replace = |token| match token {
        TokenTree::Ident(ident) if ident == "Self" => {
            Ident::new(&owner.to_string(), ident.span()).into()
        }
        TokenTree::Group(group) => {
            let mut replaced =
                proc_macro2::Group::new(group.delimiter(), replace_self(group.stream(), owner));
            replaced.set_span(group.span());
            replaced.into()
        }
        other => other,
    };
    tokens
        .into_token_stream()
        .into_iter()
        .map::<TokenTree, _>(replace)
        .collect()
}

/// The fields of a struct that has named ones or none, and no generics.
pub fn named_fields<'a>(
    input: &'a DeriveInput,
    derive: &str,
    errors: &Errors,
) -> Option<Vec<(&'a Ident, &'a syn::Field)>> {
    let message = match &input.data {
        Data::Struct(_) if !input.generics.params.is_empty() => {
            errors.at(
                &input.generics,
                format!(
                    "`{derive}` cannot be derived for a generic struct; use owned, concrete types"
                ),
            );
            return None;
        }
        Data::Struct(data) if !matches!(data.fields, Fields::Unnamed(_)) => {
            return Some(
                data.fields
                    .iter()
                    .filter_map(|field| Some((field.ident.as_ref()?, field)))
                    .collect(),
            );
        }
        Data::Enum(_) => "needs a struct; for an enum, derive `Choices`",
        _ => "needs a struct with named fields",
    };
    errors.at(&input.ident, format!("`{derive}` {message}"));
    None
}
