//! `#[filter]` and `#[jinja_test]`. Beside the function stands a struct of its parameters, under the
//! same name, which is what `main!` lists.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{ReturnType, Type, parse_quote};

use crate::args;
use crate::emit::{check, scoped};
use crate::errors::Errors;
use crate::syntax::function::{Function, Parameter};
use crate::syntax::{name_of, split_commas};

#[derive(PartialEq)]
pub enum Kind {
    Filter,
    Test,
}

pub fn expand(
    kind: Kind,
    settings: TokenStream,
    item: TokenStream,
    errors: &Errors,
) -> TokenStream {
    let function: Function = match syn::parse2(item) {
        Ok(function) => function,
        Err(error) => return error.into_compile_error(),
    };
    let Function {
        ident,
        visibility,
        parameters,
        ..
    } = &function;
    if parameters.is_empty() {
        errors.at(ident, "the first parameter takes the input; add one");
    }
    let returned = match &function.output {
        ReturnType::Type(_, returned) => returned.to_token_stream(),
        ReturnType::Default => {
            errors.at(ident, "this function must return a value");
            quote!(())
        }
    };

    let is_named = split_commas(settings.clone())
        .iter()
        .any(|setting| setting[0].to_string() == "name");
    let name = (!is_named)
        .then(|| name_of(ident))
        .map(|name| quote!(#[module(name = #name)]));
    let docs = function
        .attributes
        .iter()
        .filter(|attribute| attribute.path().is_ident("doc"));
    let fields = Vec::from_iter(parameters.iter().map(field));
    let declarations = parameters.iter().map(|parameter| &parameter.declaration);
    let described = declarations
        .zip(&fields)
        .map(|(declaration, field)| quote!(#(#declaration)* #field));
    let impls = args::expand(
        &parse_quote!(#(#docs)* #name #[module(#settings)] struct #ident { #(#described),* }),
        errors,
    );
    let passed = parameters
        .iter()
        .map(|Parameter { ident, ty, .. }| match ty {
            Type::Reference(_) => quote!(&self.#ident),
            _ => quote!(self.#ident),
        });
    let call = if errors.count() == 0 {
        quote!((__RETURNS.convert)(#ident(#(#passed),*)))
    } else {
        quote!(::core::unreachable!())
    };
    let returns = quote_spanned!(returned.span()=> __rt::returns::<#returned>());
    let is_test = kind == Kind::Test;
    let is_boolean = is_test.then(|| {
        check(
            returned.span(),
            quote!(__rt::returns_boolean(&__RETURNS.ty)),
        )
    });
    let glue = scoped(quote! {
        const __RETURNS: __rt::Returns<#returned> = #returns;
        #is_boolean

        #[automatically_derived]
        impl __rt::Function<#is_test> for #ident {
            const RETURN: __rt::ReturnDecl = __RETURNS.ty;

            fn call(self) -> __rt::Result<__rt::Value> {
                #call
            }
        }
    });
    quote! {
        #function

        #[doc(hidden)]
        #[allow(non_camel_case_types)]
        #visibility struct #ident { #(#fields),* }

        #impls
        #glue
    }
}

/// The field that owns what a parameter may only borrow.
fn field(Parameter { ident, ty, .. }: &Parameter) -> TokenStream {
    match ty {
        Type::Reference(reference) => {
            let borrowed = &reference.elem;
            quote_spanned!(borrowed.span()=> #ident: <#borrowed as ::std::borrow::ToOwned>::Owned)
        }
        owned => quote!(#ident: #owned),
    }
}
