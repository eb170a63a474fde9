//! One of the comma-separated parts of an attribute: `name`, `name = value` or `name(..)`.

use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{LitStr, Token, Variant};

use crate::errors::Errors;

pub struct Setting {
    pub name: Ident,
    argument: Argument,
    /// All that follows the name, for underlining.
    source: TokenStream,
}

enum Argument {
    None,
    /// What follows `=`.
    Value(TokenStream),
    /// What stands in parentheses.
    List(TokenStream),
    Malformed,
}

/// Reads the settings of `attribute`, and skips any part that does not start with a name.
pub fn parse_list(tokens: TokenStream, attribute: &str, errors: &Errors) -> Vec<Setting> {
    let parser = |input: ParseStream<'_>| {
        let mut settings = Vec::new();
        while !input.is_empty() {
            if input.peek(Token![,]) {
                input.parse::<Token![,]>()?;
            } else if input.peek(Ident::peek_any) {
                settings.push(input.parse()?);
            } else {
                let stray = until_comma(input)?;
                errors.at(
                    stray,
                    format!("expected the name of a setting of `{attribute}`"),
                );
            }
        }
        Ok(settings)
    };
    parser.parse2(tokens.clone()).unwrap_or_else(|error| {
        errors.at(tokens, error);
        Vec::new()
    })
}

impl Parse for Setting {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let name = Ident::parse_any(input)?;
        let mut source = TokenStream::new();
        let argument = if input.peek(Token![=]) {
            input.parse::<Token![=]>()?.to_tokens(&mut source);
            let value = value_tokens(input)?;
            value.to_tokens(&mut source);
            Argument::Value(value)
        } else {
            source = until_comma(input)?;
            let tokens: Vec<TokenTree> = source.clone().into_iter().collect();
            match tokens.as_slice() {
                [] => Argument::None,
                [TokenTree::Group(list)] if list.delimiter() == Delimiter::Parenthesis => {
                    Argument::List(list.stream())
                }
                _ => Argument::Malformed,
            }
        };
        Ok(Self {
            name,
            argument,
            source,
        })
    }
}

/// The tokens of one value, up to the comma that ends it.
pub fn value_tokens(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let up_to_comma = until_comma(input)?;

    // An expression may have commas of its own, as `BTreeMap::<String, u32>::new()` does.
    let ahead = input.fork();
    let mut tokens = up_to_comma.clone();
    while !is_expression(&tokens) {
        if ahead.is_empty() {
            // A mapping such as `{"key": 1}` is no Rust expression.
            return Ok(up_to_comma);
        }
        ahead.parse::<Token![,]>()?.to_tokens(&mut tokens);
        tokens.extend(until_comma(&ahead)?);
    }
    input.advance_to(&ahead);
    Ok(tokens)
}

/// Without its feature `full`, syn takes every kind of expression only as a variant's discriminant.
fn is_expression(tokens: &TokenStream) -> bool {
    syn::parse2::<Variant>(quote!(Variant = #tokens)).is_ok()
}

fn until_comma(input: ParseStream<'_>) -> syn::Result<TokenStream> {
    let mut tokens = TokenStream::new();
    while !input.is_empty() && !input.peek(Token![,]) {
        input.parse::<TokenTree>()?.to_tokens(&mut tokens);
    }
    Ok(tokens)
}

/// Each method reads one form of setting. For another form it reports what to write, with the
/// `example` in it, and gives `None`.
impl Setting {
    /// The setting as it was written, but for its spacing.
    pub fn to_text(&self) -> String {
        let tokens: Vec<String> = self
            .source
            .clone()
            .into_iter()
            .map(|token| token.to_string())
            .collect();
        format!("{}{}", self.name, tokens.concat())
    }

    pub fn is_bare(&self) -> bool {
        matches!(self.argument, Argument::None)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.argument, Argument::List(_))
    }

    /// `name` alone. It counts as set even with a value, so that no further error follows.
    pub fn flag(&self, errors: &Errors) -> Ident {
        let name = &self.name;
        if !self.is_bare() {
            let message = format!("`{name}` takes no value; write `{name}` alone, or leave it out");
            errors.at(&self.source, message);
        }
        name.clone()
    }

    /// `name = tokens`.
    pub fn tokens(&self, example: &str, errors: &Errors) -> Option<TokenStream> {
        match &self.argument {
            Argument::Value(tokens) if !tokens.is_empty() => Some(tokens.clone()),
            _ => {
                errors.at(&self.name, format!("write `{} = {example}`", self.name));
                None
            }
        }
    }

    /// `name = value`, where the value is a `T`.
    pub fn value<T: Parse>(&self, example: &str, errors: &Errors) -> Option<T> {
        let tokens = self.tokens(example, errors)?;
        let value = syn::parse2(tokens.clone()).ok();
        if value.is_none() {
            errors.at(tokens, format!("write `{} = {example}`", self.name));
        }
        value
    }

    /// `name = "text"`, with some text.
    pub fn text(&self, errors: &Errors) -> Option<LitStr> {
        let text: LitStr = self.value("\"..\"", errors)?;
        if text.value().is_empty() {
            errors.at(&text, format!("`{}` cannot be empty", self.name));
        }
        Some(text)
    }

    /// `name(tokens)`.
    pub fn list(&self, example: &str, errors: &Errors) -> Option<TokenStream> {
        match &self.argument {
            Argument::List(tokens) if !tokens.is_empty() => Some(tokens.clone()),
            _ => {
                errors.at(&self.name, format!("write `{}({example})`", self.name));
                None
            }
        }
    }

    /// `name("text", tokens)`.
    pub fn text_and_list(&self, example: &str, errors: &Errors) -> Option<(LitStr, TokenStream)> {
        let split = |input: ParseStream<'_>| {
            let first = until_comma(input)?;
            input.parse::<Option<Token![,]>>()?;
            Ok((first, input.parse::<TokenStream>()?))
        };
        let (first, rest) = split.parse2(self.list(example, errors)?).ok()?;
        let Ok(text) = syn::parse2(first.clone()) else {
            errors.at(first, format!("write `{}({example})`", self.name));
            return None;
        };
        Some((text, rest))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_keeps_its_own_commas() {
        let errors = Errors::default();
        let list = quote!(a = Map::<K, V>::new(), b = {"x": 1, "y": 2}, c(1, 2), type,);
        let settings = parse_list(list, "arg", &errors);
        let names: Vec<String> = settings
            .iter()
            .map(|setting| setting.name.to_string())
            .collect();
        assert_eq!(names, ["a", "b", "c", "type"]);
        let first = settings[0].tokens("", &errors).unwrap().to_string();
        assert_eq!(first.replace(' ', ""), "Map::<K,V>::new()");
        assert!(!errors.any());
    }

    #[test]
    fn reading_carries_on_after_a_stray_part() {
        let errors = Errors::default();
        let settings = parse_list(quote!("stray", kept), "arg", &errors);
        assert_eq!((settings.len(), errors.count()), (1, 1));
    }
}
