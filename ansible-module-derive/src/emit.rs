//! Pieces that every macro emits.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

pub fn option(value: Option<impl ToTokens>) -> TokenStream {
    match value {
        Some(value) => quote!(::core::option::Option::Some(#value)),
        None => quote!(::core::option::Option::None),
    }
}

/// A compile error at `span`, if the constant `verdict` is a mistake.
pub fn check(span: Span, verdict: TokenStream) -> TokenStream {
    quote_spanned! {span=>
        const _: () = {
            let verdict = #verdict;
            if verdict.is_error() {
                ::core::panic!("{}", verdict.message())
            }
        };
    }
}

/// Keeps generated names to themselves. The runtime's support is in scope as `__rt`.
pub fn scoped(items: TokenStream) -> TokenStream {
    quote! {
        const _: () = {
            use ::ansible_module_core::__private::macros as __rt;
            #items
        };
    }
}

/// The impl of `Serialize` that lets a type be compared in a diff.
pub fn serialize_as_output(ident: &Ident) -> TokenStream {
    quote! {
        #[automatically_derived]
        impl __rt::Serialize for #ident {
            fn serialize<__S: __rt::Serializer>(&self, __to: __S) -> __rt::Result<__S::Ok, __S::Error> {
                __rt::Serialize::serialize(&__rt::OutputType::to_output(self), __to)
            }
        }
    }
}
