//! What `#[derive(Choices)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::quote;
use syn::DeriveInput;

use super::values::mentioned_paths;
use super::{scoped, serialize_as_output};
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
    let variants: Vec<&Ident> = item.choices.iter().map(|choice| &choice.ident).collect();
    let spellings = item.choices.iter().map(|choice| &choice.spelling);
    let values = item.choices.iter().map(value);
    let decls = item.choices.iter().map(choice_decl);
    let is_integer = item.choices[0].number.is_some();
    let bodies = Bodies {
        kind: if is_integer { quote!(Int) } else { quote!(Str) },
        choices: quote!(&[#(#decls),*]),
        as_str: quote!(match *self { #(Self::#variants => #spellings,)* }),
        from_arg: quote!(__rt::choose(&__value, [#(Self::#variants),*])),
        to_arg: quote!(__rt::Literal::to_value(match *self { #(Self::#variants => #values,)* })),
    };
    scoped(traits(&item.ident, bodies))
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
    scoped(traits(&input.ident, bodies))
}

fn value(choice: &Choice) -> Literal {
    match choice.number {
        Some(number) => Literal::Int(number),
        None => Literal::Str(choice.spelling.value()),
    }
}

fn choice_decl(choice: &Choice) -> TokenStream {
    let value = value(choice);
    let docs = &choice.docs;
    let mentions = mentioned_paths(docs);
    quote!(__rt::ChoiceDecl { value: #value, doc: #docs, mentions: #mentions })
}

fn traits(ident: &Ident, bodies: Bodies) -> TokenStream {
    let Bodies {
        kind,
        choices,
        as_str,
        from_arg,
        to_arg,
    } = bodies;
    let serialize = serialize_as_output(ident);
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

        #[automatically_derived]
        impl __rt::OutputType for #ident {
            const RETURN: __rt::ReturnDecl = __rt::ReturnDecl::of(__rt::Kind::#kind);

            fn to_output(&self) -> __rt::Value {
                __rt::ArgType::to_arg(self)
            }
        }

        #serialize
    }
}
