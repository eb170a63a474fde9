//! Values in attributes: JSON-like literals, which are checked at compile time, or Rust expressions.

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::quote;
use syn::spanned::Spanned;
use syn::{Lit, LitStr};

use super::{is_punct, split_commas, stream};
use crate::errors::Errors;

pub enum Given {
    /// Tokens that build the runtime's `Literal`.
    Literal(TokenStream, Span),
    Expression(TokenStream),
}

impl Given {
    pub fn parse(tokens: TokenStream) -> Self {
        match literal(&Vec::from_iter(tokens.clone())) {
            Some(literal) => Self::Literal(literal, tokens.span()),
            None => Self::Expression(tokens),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Literal(_, span) => *span,
            Self::Expression(tokens) => tokens.span(),
        }
    }
}

pub fn literal_only(tokens: TokenStream, errors: &Errors) -> Option<TokenStream> {
    literal(&Vec::from_iter(tokens.clone())).or_else(|| {
        errors.at(
            tokens,
            "expected a literal, such as `\"text\"`, `5`, `[1, 2]` or `{\"key\": true}`",
        );
        None
    })
}

pub fn integer(tokens: TokenStream) -> Option<i128> {
    syn::parse2::<syn::LitInt>(tokens).ok()?.base10_parse().ok()
}

fn literal(tokens: &[TokenTree]) -> Option<TokenStream> {
    match tokens {
        [TokenTree::Ident(null)] if null == "null" => Some(quote!(__rt::Literal::Null)),
        [TokenTree::Ident(name), _, list @ TokenTree::Group(_)] if name == "vec" => {
            literal(std::slice::from_ref(list))
        }
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::Bracket => {
            let items: Vec<_> = split_commas(group.stream())
                .iter()
                .map(|item| literal(item))
                .collect::<Option<_>>()?;
            Some(quote!(__rt::Literal::List(&[#(#items),*])))
        }
        [TokenTree::Group(group)] if group.delimiter() == Delimiter::Brace => {
            let entries: Vec<_> = split_commas(group.stream())
                .iter()
                .map(|pair| entry(pair))
                .collect::<Option<_>>()?;
            Some(quote!(__rt::Literal::Dict(&[#(#entries),*])))
        }
        _ => match syn::parse2(stream(tokens)).ok()? {
            Lit::Str(text) => Some(quote!(__rt::Literal::Str(#text))),
            Lit::Bool(flag) => Some(quote!(__rt::Literal::Bool(#flag))),
            Lit::Int(number) => number
                .base10_parse::<i128>()
                .ok()
                .map(|number| quote!(__rt::Literal::Int(#number))),
            Lit::Float(number) => {
                let number = number
                    .base10_parse::<f64>()
                    .ok()
                    .filter(|number| number.is_finite())?;
                Some(quote!(__rt::Literal::Float(#number)))
            }
            _ => None,
        },
    }
}

fn entry(tokens: &[TokenTree]) -> Option<TokenStream> {
    let [key, colon, value @ ..] = tokens else {
        return None;
    };
    let key: LitStr = syn::parse2(key.clone().into())
        .ok()
        .filter(|_| is_punct(colon, ':'))?;
    let value = literal(value)?;
    Some(quote!((#key, #value)))
}
