//! The constant for a variant of a `Choices` enum that has fields.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::const_check;
use super::field::{self, codec_name, decl_name};
use crate::model::choices::ChoicesEnum;

/// The constant for the variant at `position`.
pub fn name(position: usize) -> Ident {
    format_ident!("__VARIANT_{position}")
}

/// Its fields are declared as those of a struct would be, inside the constant's own block.
pub fn constant(position: usize, item: &ChoicesEnum) -> TokenStream {
    let owner = &item.ident;
    let choice = &item.choices[position];
    let variant = &choice.ident;
    let fields = choice.fields.as_deref().unwrap_or_default();

    let mut items = TokenStream::new();
    let mut mentions = Vec::new();
    for (index, field) in fields.iter().enumerate() {
        items.extend(field::constants(index, field, owner));
        items.extend(field::checks(index, field));
        mentions.extend(
            field
                .docs
                .mentions()
                .into_iter()
                .map(|mention| mention.path),
        );
    }
    let agreement = agreement_checks(position, item);
    let name = name(position);
    let idents: Vec<&Ident> = fields.iter().map(|field| &field.ident).collect();
    let values: Vec<Ident> = (0..fields.len())
        .map(|index| format_ident!("__value_{index}"))
        .collect();
    let codecs: Vec<Ident> = (0..fields.len()).map(codec_name).collect();
    let decls: Vec<Ident> = (0..fields.len()).map(decl_name).collect();
    quote! {
        const #name: __rt::Variant<#owner> = {
            #items
            const __DECL: &__rt::StructDecl = &__rt::StructDecl {
                fields: &[#(#decls),*],
                mentions: &[#(#mentions),*],
                ..__rt::StructDecl::BLANK
            };
            __rt::Variant {
                options: __DECL,
                take: |mut __fields, __files| {
                    let __params = &mut __fields;
                    __rt::Result::Ok(#owner::#variant { #(#idents: #codecs.take(&#decls, __params, __files)?),* })
                },
                put: |__this| {
                    let __params = &mut __rt::Dict::new();
                    #[allow(irrefutable_let_patterns)]
                    if let #owner::#variant { #(#idents: #values),* } = __this {
                        #(#codecs.put(&#decls, #values, __params);)*
                    }
                    ::core::mem::take(__params)
                },
            }
        };
        #agreement
    }
}

/// Checks the variant at `position` against each earlier one.
fn agreement_checks(position: usize, item: &ChoicesEnum) -> TokenStream {
    let own = name(position);
    let span = item.choices[position].ident.span();
    let mut checks = TokenStream::new();
    for (earlier, choice) in item.choices[..position].iter().enumerate() {
        if choice.fields.is_some() {
            let earlier = name(earlier);
            let call = quote!(__rt::checks::variants_agree(#own.options, #earlier.options));
            checks.extend(const_check(span, call));
        }
    }
    checks
}
