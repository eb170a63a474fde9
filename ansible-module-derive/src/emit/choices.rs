//! What `#[derive(Choices)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::DeriveInput;

use super::values::{mentioned_paths, option};
use super::{scoped, serialize_as_output, variant};
use crate::model::choices::{Choice, ChoicesEnum};
use crate::syntax::literal::Literal;

/// The parts of the impls that depend on the variants.
struct Bodies {
    /// A variant of `Kind`.
    kind: TokenStream,
    choices: TokenStream,
    as_str: TokenStream,
    from_arg: TokenStream,
    to_arg: TokenStream,
}

pub fn impls(item: &ChoicesEnum) -> TokenStream {
    let mut items = TokenStream::new();
    let mut decls = Vec::new();
    let mut from_arms = Vec::new();
    let mut to_arms = Vec::new();
    for (position, choice) in item.choices.iter().enumerate() {
        let ident = &choice.ident;
        let value = value(choice);
        if choice.fields.is_some() {
            let variant = variant::name(position);
            items.extend(variant::constant(position, item));
            decls.push(choice_decl(choice, Some(quote!(#variant.options))));
            from_arms.push(quote!(#position => (#variant.take)(__fields, __files)));
            to_arms.push(quote!(Self::#ident { .. } => __rt::tagged(&#value.to_value(), (#variant.put)(self))));
        } else {
            decls.push(choice_decl(choice, None));
            from_arms.push(quote!(#position => __rt::Result::Ok(Self::#ident)));
            to_arms.push(quote!(Self::#ident => #value.to_value()));
        }
    }

    let variants = item.choices.iter().map(|choice| &choice.ident);
    let spellings = item.choices.iter().map(|choice| &choice.spelling);
    let is_integer = item.choices[0].number.is_some();
    let kind = if is_integer { quote!(Int) } else { quote!(Str) };
    // A result has no place for a variant's fields.
    if !item.has_fields() {
        items.extend(output_impls(&item.ident, &kind));
    }
    let bodies = Bodies {
        kind,
        choices: quote!(&[#(#decls),*]),
        as_str: quote!(match self { #(Self::#variants { .. } => #spellings,)* }),
        from_arg: quote! {
            let (__position, __fields) = __rt::choose::<Self>(__value)?;
            match __position {
                #(#from_arms,)*
                _ => ::core::unreachable!(),
            }
        },
        to_arg: quote!(match self { #(#to_arms,)* }),
    };
    items.extend(traits(&item.ident, bodies));
    scoped(items)
}

/// Stands in for the impls of an item with errors. It takes any value, so that no default is
/// rejected on its account.
pub fn stub(input: &DeriveInput) -> TokenStream {
    if !input.generics.params.is_empty() {
        return TokenStream::new();
    }
    let bodies = Bodies {
        kind: quote!(Raw),
        choices: quote!(&[]),
        as_str: quote!(::core::unreachable!()),
        from_arg: quote!(::core::unreachable!()),
        to_arg: quote!(::core::unreachable!()),
    };
    let output_impls = output_impls(&input.ident, &bodies.kind);
    let traits = traits(&input.ident, bodies);
    scoped(quote!(#traits #output_impls))
}

fn value(choice: &Choice) -> Literal {
    match choice.number {
        Some(number) => Literal::Int(number),
        None => Literal::Str(choice.spelling.value()),
    }
}

fn choice_decl(choice: &Choice, options: Option<TokenStream>) -> TokenStream {
    let value = value(choice);
    let docs = &choice.docs;
    let mentions = mentioned_paths(docs);
    let options = option(options);
    quote!(__rt::ChoiceDecl { value: #value, doc: #docs, mentions: #mentions, options: #options })
}

fn traits(ident: &Ident, bodies: Bodies) -> TokenStream {
    let Bodies {
        kind,
        choices,
        as_str,
        from_arg,
        to_arg,
    } = bodies;

    quote! {
        #[automatically_derived]
        impl __rt::Choices for #ident {
            fn as_str(&self) -> &'static ::core::primitive::str {
                #as_str
            }
        }

        #[automatically_derived]
        impl __rt::ArgType for #ident {
            const TYPE: __rt::TypeDecl = __rt::TypeDecl {
                choices: #choices,
                ..__rt::TypeDecl::of(__rt::Kind::#kind)
            };

            fn from_arg(__value: __rt::Value, __files: &__rt::FileContents) -> __rt::Result<Self, __rt::Mismatch> {
                #from_arg
            }

            fn to_arg(&self) -> __rt::Value {
                #to_arg
            }
        }
    }
}

fn output_impls(ident: &Ident, kind: &TokenStream) -> TokenStream {
    let serialize = serialize_as_output(ident);
    quote! {
        #[automatically_derived]
        impl __rt::OutputType for #ident {
            const RETURN: __rt::ReturnDecl = __rt::ReturnDecl::of(__rt::Kind::#kind);

            fn to_output(&self) -> __rt::Value {
                __rt::ArgType::to_arg(self)
            }
        }

        #[automatically_derived]
        impl __rt::FromOutput for #ident {
            fn from_output(__value: __rt::Value) -> __rt::Result<Self> {
                __rt::read_as_option(__value)
            }
        }

        #serialize
    }
}
