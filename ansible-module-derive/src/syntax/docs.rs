use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote};
use syn::spanned::Spanned;
use syn::{Attribute, LitStr, Meta};

use crate::errors::Errors;

/// An item's doc comment. It becomes one string with a line for each attribute.
pub struct Docs(Vec<TokenStream>);

impl Docs {
    pub fn read(attributes: &[Attribute]) -> Self {
        let line = |attribute: &Attribute| match &attribute.meta {
            Meta::NameValue(doc) if doc.path.is_ident("doc") => Some(doc.value.to_token_stream()),
            _ => None,
        };
        Self(attributes.iter().filter_map(line).collect())
    }

    pub fn require(&self, ident: &Ident, errors: &Errors) {
        if self
            .0
            .iter()
            .all(|line| text(line).is_some_and(|text| text.trim().is_empty()))
        {
            errors.at(
                ident,
                format!("`{ident}` needs a doc comment (`/// ..`), which `ansible-doc` will show"),
            );
        }
    }

    /// [`Self::mentions`] as a slice, for a type that does not know its module.
    pub fn mentioned_paths(&self) -> TokenStream {
        let paths = self.mentions().into_iter().map(|(path, _)| path);
        quote!(&[#(#paths),*])
    }

    /// The dotted names in `O(..)` markup outside code.
    pub fn mentions(&self) -> Vec<(String, Span)> {
        let mut mentions = Vec::new();
        let mut in_block = false;
        for line in &self.0 {
            let text = text(line).unwrap_or_default();
            in_block ^= text.trim_start().starts_with("```");
            for prose in text.split('`').step_by(2).filter(|_| !in_block) {
                let starts = prose.match_indices("O(").map(|(at, _)| at);
                let starts = starts.filter(|at| {
                    !prose[..*at].ends_with(|last: char| last.is_alphanumeric() || last == '_')
                });
                mentions.extend(
                    starts
                        .filter_map(|at| mentioned(&prose[at + 2..]))
                        .map(|name| (name, line.span())),
                );
            }
        }
        mentions
    }
}

fn mentioned(markup: &str) -> Option<String> {
    let name = markup.split_once(')')?.0.split('=').next()?;
    let parts = name
        .split('.')
        .map(|part| part.split('[').next().unwrap_or(part));
    // A colon marks an option of another plugin.
    (!name.contains(':')).then(|| Vec::from_iter(parts).join("."))
}

fn text(line: &TokenStream) -> Option<String> {
    syn::parse2::<LitStr>(line.clone())
        .ok()
        .map(|text| text.value())
}

impl ToTokens for Docs {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let lines = &self.0;
        tokens.extend(quote!(::core::concat!(#(#lines, "\n"),*)));
    }
}
