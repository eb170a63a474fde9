//! A plain function, with its body left as tokens.

use proc_macro2::{Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{Parse, ParseStream};
use syn::{Attribute, Error, Result, ReturnType, Token, Type, Visibility, parenthesized};

pub struct Function {
    pub attributes: Vec<Attribute>,
    pub visibility: Visibility,
    constness: Option<Token![const]>,
    pub ident: Ident,
    pub parameters: Vec<Parameter>,
    pub output: ReturnType,
    body: TokenTree,
}

pub struct Parameter {
    /// Doc comments and `#[arg]`, which Rust allows on no parameter.
    pub declaration: Vec<Attribute>,
    attributes: Vec<Attribute>,
    mutability: Option<Token![mut]>,
    pub ident: Ident,
    pub ty: Type,
}

impl Parse for Function {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let (attributes, visibility, constness) = (
            input.call(Attribute::parse_outer)?,
            input.parse()?,
            input.parse()?,
        );
        input
            .parse::<Token![fn]>()
            .map_err(|error| Error::new(error.span(), "this attribute belongs on a plain `fn`"))?;
        let ident = input.parse()?;
        if input.peek(Token![<]) {
            return Err(input.error(
                "this function cannot be generic; use concrete types, or `Value` for anything",
            ));
        }
        let list;
        parenthesized!(list in input);
        let parameters = list
            .parse_terminated(Parameter::parse, Token![,])?
            .into_iter()
            .collect();
        Ok(Self {
            attributes,
            visibility,
            constness,
            ident,
            parameters,
            output: input.parse()?,
            body: input.parse()?,
        })
    }
}

impl Parse for Parameter {
    fn parse(input: ParseStream<'_>) -> Result<Self> {
        let declares = |attribute: &Attribute| {
            attribute.path().is_ident("doc") || attribute.path().is_ident("arg")
        };
        let (declaration, attributes) = input
            .call(Attribute::parse_outer)?
            .into_iter()
            .partition(declares);
        let mutability = input.parse()?;
        let unnamed = |error: Error| {
            Error::new(
                error.span(),
                "give the parameter a plain name, which playbooks use as its keyword",
            )
        };
        let ident = input.parse().map_err(unnamed)?;
        input.parse::<Token![:]>().map_err(unnamed)?;
        Ok(Self {
            declaration,
            attributes,
            mutability,
            ident,
            ty: input.parse()?,
        })
    }
}

impl ToTokens for Function {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self {
            attributes,
            visibility,
            constness,
            ident,
            parameters,
            output,
            body,
        } = self;
        let parameters = parameters.iter().map(
            |Parameter {
                 attributes,
                 mutability,
                 ident,
                 ty,
                 ..
             }| quote!(#(#attributes)* #mutability #ident: #ty),
        );
        tokens
            .extend(quote!(#(#attributes)* #visibility #constness fn #ident(#(#parameters),*) #output #body));
    }
}
