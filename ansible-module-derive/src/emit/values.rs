//! The small values of a model, as constant expressions.

use proc_macro2::{Group, Ident, TokenStream, TokenTree};
use quote::{ToTokens, quote};

use crate::model::removal::Removal;
use crate::model::retirement::{Deprecation, FormerName};
use crate::model::support::Support;
use crate::syntax::docs::Docs;
use crate::syntax::literal::Literal;

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// The options that a doc comment names, as a slice, for a type that does not know its module.
pub fn mentioned_paths(docs: &Docs) -> TokenStream {
    let paths = docs.mentions().into_iter().map(|mention| mention.path);
    quote!(&[#(#paths),*])
}

/// Spells out `Self`, for an author's expression that is emitted outside an impl.
pub fn replace_self(tokens: &TokenStream, owner: &Ident) -> TokenStream {
    let mut replaced = TokenStream::new();
    for token in tokens.clone() {
        match token {
            TokenTree::Ident(ident) if ident == "Self" => {
                let mut name = owner.clone();
                name.set_span(ident.span());
                name.to_tokens(&mut replaced);
            }
            TokenTree::Group(group) => {
                let mut inner = Group::new(group.delimiter(), replace_self(&group.stream(), owner));
                inner.set_span(group.span());
                inner.to_tokens(&mut replaced);
            }
            other => other.to_tokens(&mut replaced),
        }
    }
    replaced
}

/// One string, with a line for each doc attribute.
impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.lines;
        tokens.extend(quote!(::core::concat!(#(#lines, "\n"),*)));
    }
}

impl ToTokens for Literal {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let variant = match self {
            Self::Null => quote!(Null),
            Self::Bool(flag) => quote!(Bool(#flag)),
            Self::Int(number) => quote!(Int(#number)),
            Self::Float(number) => quote!(Float(#number)),
            Self::Str(text) => quote!(Str(#text)),
            Self::List(items) => quote!(List(&[#(#items),*])),
            Self::Dict(entries) => {
                let entries = entries.iter().map(|(key, value)| quote!((#key, #value)));
                quote!(Dict(&[#(#entries),*]))
            }
        };
        tokens.extend(quote!(__rt::Literal::#variant));
    }
}

impl ToTokens for Removal {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let version = option(self.version.as_ref());
        let date = option(self.date.as_ref());
        let collection = option(self.collection.as_ref());
        tokens.extend(quote! {
            __rt::RemovalDecl { version: #version, date: #date, collection: #collection }
        });
    }
}

impl ToTokens for Deprecation {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let Self { removal, why, .. } = self;
        let alternative = option(self.alternative.as_ref());
        tokens.extend(quote! {
            __rt::DeprecationDecl { removal: #removal, why: #why, alternative: #alternative }
        });
    }
}

impl ToTokens for FormerName {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let name = &self.name;
        let removal = option(self.removal.as_ref());
        tokens.extend(quote!((#name, #removal)));
    }
}

impl ToTokens for Support {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let variant = match self {
            Self::Full => quote!(Full),
            Self::Partial(details) => quote!(Partial(#details)),
            Self::None => quote!(None),
        };
        tokens.extend(quote!(__rt::Support::#variant));
    }
}
