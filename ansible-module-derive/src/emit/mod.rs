//! Writing a model down as constants and thin impls. Nothing here can fail.
//!
//! Generated code reaches `ansible-module-core` as `__rt`, and spells out every other path, so it
//! works whatever the author has imported or shadowed.

pub mod args;
pub mod choices;
mod constraint;
mod field;
#[cfg(feature = "functions")]
pub mod function;
pub mod output;
pub mod properties;
mod resource;
mod values;
mod variant;

use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::{Ident, Span, TokenStream};
use quote::{format_ident, quote, quote_spanned};

/// Keeps generated names to themselves, and brings `__rt` into scope.
fn scoped(items: TokenStream) -> TokenStream {
    let core = core_crate();
    quote! {
        const _: () = {
            use ::#core::__private::macros as __rt;
            #items
        };
    }
}

/// The name under which the author's crate knows `ansible-module-core`.
fn core_crate() -> Ident {
    match crate_name("ansible-module-core") {
        Ok(FoundCrate::Name(name)) => format_ident!("{name}"),
        Ok(FoundCrate::Itself) | Err(_) => format_ident!("ansible_module_core"),
    }
}

/// A compile error at `span`, if the constant `CheckResult` from `call` is one.
fn const_check(span: Span, call: TokenStream) -> TokenStream {
    quote_spanned! {span=>
        const _: () = {
            let __result = #call;
            if __result.is_error() {
                ::core::panic!("{}", __result.message())
            }
        };
    }
}

/// The impl of `Serialize` that lets a type be compared in a diff.
fn serialize_as_output(ident: &Ident) -> TokenStream {
    quote! {
        #[automatically_derived]
        impl __rt::Serialize for #ident {
            fn serialize<__S: __rt::Serializer>(&self, __to: __S) -> __rt::Result<__S::Ok, __S::Error> {
                __rt::Serialize::serialize(&__rt::OutputType::to_output(self), __to)
            }
        }
    }
}
