//! The five kinds of constraint between options.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::ToTokens;
use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::token::Paren;
use syn::{Token, parenthesized};

use super::field::Field;
use crate::errors::{Errors, did_you_mean};
use crate::syntax::literal::Given;
use crate::syntax::setting::{Setting, value_tokens};

mod keyword {
    syn::custom_keyword!(any);
}

#[derive(Clone, Copy, PartialEq)]
pub enum ConstraintKind {
    MutuallyExclusive,
    RequiredTogether,
    RequiredOneOf,
    RequiredIf,
    RequiredBy,
}

impl ConstraintKind {
    /// What could stand in its parentheses.
    fn example(self) -> &'static str {
        match self {
            Self::MutuallyExclusive | Self::RequiredTogether | Self::RequiredOneOf => {
                "first, second"
            }
            Self::RequiredIf => "state = State::Present, first, second",
            Self::RequiredBy => "option => first, second",
        }
    }
}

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

impl FieldPath {
    pub fn last(&self) -> &Ident {
        &self.idents[self.idents.len() - 1]
    }
}

impl Constraint {
    /// Gives `None` if any part is wrong.
    pub fn read(
        kind: ConstraintKind,
        setting: &Setting,
        fields: &[Field],
        errors: &Errors,
    ) -> Option<Self> {
        let keyword = setting.name.clone();
        let list = setting.list(kind.example(), errors)?;
        let errors_before = errors.count();
        let reader = Reader { fields, errors };
        let parser = |input: ParseStream<'_>| reader.constraint(kind, input);
        let Ok((rule, options)) = parser.parse2(list) else {
            let example = kind.example();
            errors.at(
                &keyword,
                format!("write `{keyword}({example})`, with the names of fields"),
            );
            return None;
        };
        if errors.count() > errors_before {
            return None;
        }
        Some(Self {
            keyword,
            rule,
            options,
        })
    }

    /// Every field that it names.
    pub fn paths(&self) -> Vec<&FieldPath> {
        let mut paths = match &self.rule {
            Rule::RequiredIf { key, .. } | Rule::RequiredBy { key } => vec![key],
            Rule::MutuallyExclusive | Rule::RequiredTogether | Rule::RequiredOneOf => Vec::new(),
        };
        paths.extend(&self.options);
        paths
    }
}

/// A constraint of the wrong form is an `Err`. A wrong name in it goes to `errors`, and reading goes on.
struct Reader<'a> {
    fields: &'a [Field],
    errors: &'a Errors,
}

impl Reader<'_> {
    fn constraint(
        &self,
        kind: ConstraintKind,
        input: ParseStream<'_>,
    ) -> syn::Result<(Rule, Vec<FieldPath>)> {
        match kind {
            ConstraintKind::MutuallyExclusive => {
                Ok((Rule::MutuallyExclusive, self.at_least(2, input)?))
            }
            ConstraintKind::RequiredTogether => {
                Ok((Rule::RequiredTogether, self.at_least(2, input)?))
            }
            ConstraintKind::RequiredOneOf => Ok((Rule::RequiredOneOf, self.at_least(1, input)?)),
            ConstraintKind::RequiredIf => self.required_if(input),
            ConstraintKind::RequiredBy => {
                let key = self.path(input)?;
                input.parse::<Token![=>]>()?;
                Ok((Rule::RequiredBy { key }, self.at_least(1, input)?))
            }
        }
    }

    /// `key = value, first, second` or `key = value, any(first, second)`
    fn required_if(&self, input: ParseStream<'_>) -> syn::Result<(Rule, Vec<FieldPath>)> {
        let key = self.path(input)?;
        input.parse::<Token![=]>()?;
        let value = value_tokens(input)?;
        if value.is_empty() {
            return Err(input.error("expected a value"));
        }
        input.parse::<Token![,]>()?;

        let any = input.peek(keyword::any) && input.peek2(Paren);
        let needs = if any {
            input.parse::<keyword::any>()?;
            let alternatives;
            parenthesized!(alternatives in input);
            input.parse::<Option<Token![,]>>()?;
            self.at_least(1, &alternatives)?
        } else {
            self.at_least(1, input)?
        };
        let value = Given::read(value);
        Ok((Rule::RequiredIf { key, value, any }, needs))
    }

    fn at_least(&self, count: usize, input: ParseStream<'_>) -> syn::Result<Vec<FieldPath>> {
        let mut paths = Vec::new();
        while !input.is_empty() {
            paths.push(self.path(input)?);
            if !input.is_empty() {
                input.parse::<Token![,]>()?;
            }
        }
        if paths.len() < count {
            return Err(input.error("expected another field"));
        }
        Ok(paths)
    }

    /// After an error the path is a placeholder, which `Constraint::read` throws away.
    fn path(&self, input: ParseStream<'_>) -> syn::Result<FieldPath> {
        let mut tokens = TokenStream::new();
        while !input.is_empty() && !input.peek(Token![,]) && !input.peek(Token![=]) {
            input.parse::<TokenTree>()?.to_tokens(&mut tokens);
        }
        if tokens.is_empty() {
            return Err(input.error("expected a field"));
        }
        let Ok(idents) = dotted_names.parse2(tokens.clone()) else {
            self.errors
                .at(tokens, "expected the name of a field, without quotes");
            return Ok(FieldPath {
                idents: Vec::new(),
                index: 0,
            });
        };
        let index = self.position(&idents).unwrap_or_else(|message| {
            self.errors.at(&idents[0], message);
            0
        });
        Ok(FieldPath { idents, index })
    }

    /// Where the path's first field stands, or what is wrong with it.
    fn position(&self, idents: &[Ident]) -> Result<usize, String> {
        let first = &idents[0];
        let is_first = |field: &Field| field.ident.unraw() == first.unraw();
        let Some(index) = self.fields.iter().position(is_first) else {
            return Err(self.unknown_field(first));
        };
        let goes_deeper = idents.len() > 1;
        match (self.fields[index].is_flattened(), goes_deeper) {
            (true, false) => Err(format!(
                "`{first}` is flattened; name one of its fields, as in `{first}.field`"
            )),
            (false, true) => Err(format!(
                "`{first}` is not flattened; put a constraint between suboptions on their own struct"
            )),
            _ => Ok(index),
        }
    }

    fn unknown_field(&self, ident: &Ident) -> String {
        let typed = ident.unraw().to_string();
        for field in self.fields {
            if field.names().iter().any(|name| name.value() == typed) {
                return format!(
                    "constraints name fields, not aliases or renamed options; write `{}`",
                    field.ident
                );
            }
        }
        let known: Vec<String> = self
            .fields
            .iter()
            .map(|field| field.ident.to_string())
            .collect();
        let known: Vec<&str> = known.iter().map(String::as_str).collect();
        format!(
            "this struct has no field `{ident}`{}",
            did_you_mean(&typed, &known)
        )
    }
}

fn dotted_names(input: ParseStream<'_>) -> syn::Result<Vec<Ident>> {
    let names =
        Punctuated::<Ident, Token![.]>::parse_separated_nonempty_with(input, Ident::parse_any)?;
    Ok(names.into_iter().collect())
}
