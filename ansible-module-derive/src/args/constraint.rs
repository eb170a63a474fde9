//! The five kinds of constraint between options.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;

use super::field::Field;
use crate::errors::{Errors, did_you_mean};
use crate::syntax::literal::Given;
use crate::syntax::{Setting, is_punct, split_commas, stream};

pub struct Constraint {
    pub keyword: Ident,
    pub rule: Rule,
    /// The group, or the options that the rule's key needs.
    pub options: Vec<FieldPath>,
}

pub enum Rule {
    MutuallyExclusive,
    RequiredTogether,
    RequiredOneOf,
    RequiredIf {
        key: FieldPath,
        value: Given,
        any: bool,
    },
    RequiredBy {
        key: FieldPath,
    },
}

/// `field`, or `flattened.field`.
pub struct FieldPath {
    pub idents: Vec<Ident>,
    /// The position of the first among the struct's fields.
    pub index: usize,
}

impl Constraint {
    /// Gives nothing if any part is wrong.
    pub fn read(setting: &Setting, fields: &[Field<'_>], errors: &Errors) -> Option<Self> {
        let keyword = setting.key.clone();
        let example = match keyword.to_string().as_str() {
            "required_if" => "state = State::Present, first, second",
            "required_by" => "option => first, second",
            _ => "first, second",
        };
        let malformed = || {
            errors.at(
                &keyword,
                format!("write `{keyword}({example})`, with the names of fields"),
            )
        };
        let path = |tokens: &[TokenTree]| FieldPath::read(tokens, fields, errors);
        let before = errors.count();
        let mut parts = setting.parts(example, errors)?;
        let equals = parts.first()?.iter().position(|token| is_punct(token, '='));
        let rule = match (
            keyword.to_string().as_str(),
            equals.map(|at| parts[0].split_at(at)),
        ) {
            ("mutually_exclusive", None) if parts.len() > 1 => Some(Rule::MutuallyExclusive),
            ("required_together", None) if parts.len() > 1 => Some(Rule::RequiredTogether),
            ("required_one_of", None) => Some(Rule::RequiredOneOf),
            ("required_by", Some((key @ [_, ..], [_, arrow, first @ ..])))
                if is_punct(arrow, '>') && !first.is_empty() =>
            {
                let key = path(key);
                parts[0] = first.to_vec();
                key.map(|key| Rule::RequiredBy { key })
            }
            ("required_if", Some((key @ [_, ..], [_, value @ ..])))
                if parts.len() > 1 && !value.is_empty() =>
            {
                let (key, value) = (path(key), Given::parse(stream(value)));
                let alternatives = any_of(&parts[1..]);
                let any = alternatives.is_some();
                parts = alternatives.unwrap_or_else(|| parts.split_off(1));
                key.map(|key| Rule::RequiredIf { key, value, any })
            }
            _ => {
                malformed();
                return None;
            }
        };
        let options = Vec::from_iter(parts.iter().filter_map(|part| path(part)));
        let constraint = Self {
            keyword,
            rule: rule?,
            options,
        };
        constraint.refuse_repeats(errors);
        (errors.count() == before).then_some(constraint)
    }

    pub fn paths(&self) -> impl Iterator<Item = &FieldPath> {
        let key = match &self.rule {
            Rule::RequiredIf { key, .. } | Rule::RequiredBy { key } => Some(key),
            _ => None,
        };
        key.into_iter().chain(&self.options)
    }

    fn refuse_repeats(&self, errors: &Errors) {
        for (position, path) in self.paths().enumerate() {
            if self
                .paths()
                .take(position)
                .any(|earlier| earlier.idents == path.idents)
            {
                let last = path.last();
                errors.at(
                    last,
                    format!(
                        "`{last}` is named twice in this `{}`; remove one",
                        self.keyword
                    ),
                );
            }
        }
    }
}

fn any_of(parts: &[Vec<TokenTree>]) -> Option<Vec<Vec<TokenTree>>> {
    let [only] = parts else { return None };
    let [TokenTree::Ident(any), TokenTree::Group(group)] = &only[..] else {
        return None;
    };
    Some(split_commas(group.stream())).filter(|options| any == "any" && !options.is_empty())
}

impl FieldPath {
    fn read(tokens: &[TokenTree], fields: &[Field<'_>], errors: &Errors) -> Option<Self> {
        let ident = |part: &[TokenTree]| {
            if let [TokenTree::Ident(ident)] = part {
                Some(ident.clone())
            } else {
                None
            }
        };
        let Some(idents) = tokens
            .split(|token| is_punct(token, '.'))
            .map(ident)
            .collect::<Option<Vec<_>>>()
        else {
            errors.at(
                stream(tokens),
                "expected the name of a field, without quotes",
            );
            return None;
        };
        let first = &idents[0];
        let typed = first.unraw().to_string();
        let message = match fields
            .iter()
            .enumerate()
            .find(|(_, field)| field.ident.unraw() == typed)
        {
            Some((index, field)) if field.flatten.is_some() == (idents.len() > 1) => {
                return Some(Self { idents, index });
            }
            Some(_) if idents.len() == 1 => {
                format!("`{first}` is flattened; name one of its fields, as in `{first}.field`")
            }
            Some(_) => {
                format!(
                    "`{first}` is not flattened; put a constraint between suboptions on their own struct"
                )
            }
            None => match fields
                .iter()
                .find(|field| field.names().any(|name| name.value() == typed))
            {
                Some(field) => format!(
                    "constraints name fields, not aliases or renamed options; write `{}`",
                    field.ident
                ),
                None => {
                    let known = Vec::from_iter(fields.iter().map(|field| field.ident.to_string()));
                    format!(
                        "this struct has no field `{first}`{}",
                        did_you_mean(&typed, &known)
                    )
                }
            },
        };
        errors.at(first, message);
        None
    }

    pub fn last(&self) -> &Ident {
        &self.idents[self.idents.len() - 1]
    }
}

impl ToTokens for FieldPath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let names = self.idents.iter().map(|ident| ident.unraw().to_string());
        tokens.extend(quote!(&[#(#names),*]));
    }
}
