//! What `#[filter]` and `#[jinja_test]` emit.
//!
//! Beside the function stands a struct of its parameters, under the same name. `main!` lists that.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::{args, const_check, scoped};
use crate::model::function::Function;
use crate::model::function_kind::FunctionKind;

pub fn items(function: &Function, has_errors: bool) -> TokenStream {
    let Function {
        item, parameters, ..
    } = function;
    let visibility = &item.vis;
    let ident = &parameters.ident;
    let names = parameters.fields.iter().map(|field| &field.ident);
    let types = parameters.fields.iter().map(|field| &field.ty);
    let args_impls = args::impls(parameters, has_errors);
    let function_impl = function_impl(function, has_errors);
    quote! {
        #item

        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        #visibility struct #ident { #(#names: #types),* }

        #args_impls
        #function_impl
    }
}

fn function_impl(function: &Function, has_errors: bool) -> TokenStream {
    let ident = &function.parameters.ident;
    let returned = &function.returned;
    let returns = quote_spanned!(returned.span()=> __rt::returns::<#returned>());
    let is_test = function.kind == FunctionKind::Test;
    let return_check = match function.kind {
        FunctionKind::Filter => TokenStream::new(),
        FunctionKind::Test => const_check(
            returned.span(),
            quote!(__rt::returns_boolean(&__RETURNS.ty)),
        ),
    };
    let call = if has_errors {
        quote!(::core::unreachable!())
    } else {
        call(function)
    };
    scoped(quote! {
        const __RETURNS: __rt::Returns<#returned> = #returns;
        #return_check

        #[automatically_derived]
        impl __rt::Function<#is_test> for #ident {
            const RETURN: __rt::ReturnDecl = __RETURNS.ty;

            fn call(self) -> __rt::Result<__rt::Value> {
                #call
            }
        }
    })
}

fn call(function: &Function) -> TokenStream {
    let mut arguments = Vec::new();
    for (field, is_borrowed) in function.parameters.fields.iter().zip(&function.is_borrowed) {
        let name = &field.ident;
        if *is_borrowed {
            arguments.push(quote!(&self.#name));
        } else {
            arguments.push(quote!(self.#name));
        }
    }
    let ident = &function.parameters.ident;
    quote!((__RETURNS.convert)(#ident(#(#arguments),*)))
}
