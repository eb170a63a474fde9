//! `#[filter]` and `#[jinja_test]`. Beside the function stands a struct of its parameters, under the
//! same name, which is what `main!` lists.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, ItemFn, Pat, ReturnType, Type, parse_quote};

use crate::args;
use crate::emit::{check, scoped};
use crate::errors::Errors;
use crate::syntax::{name_of, split_commas};

#[derive(PartialEq)]
pub enum Kind {
    Filter,
    Test,
}

struct Parameter {
    attributes: Vec<Attribute>,
    ident: Ident,
    owned: TokenStream,
    passed: TokenStream,
}

pub fn expand(kind: Kind, settings: TokenStream, item: TokenStream, errors: &Errors) -> TokenStream {
    let Ok(mut function) = syn::parse2::<ItemFn>(item.clone()) else {
        errors.at(&item, "this attribute belongs on a function");
        return item;
    };
    let parameters =
        Vec::from_iter(function.sig.inputs.iter_mut().filter_map(|input| parameter(input, errors)));
    let (ident, visibility) = (&function.sig.ident, &function.vis);
    if function.sig.inputs.is_empty() {
        errors.at(ident, "the first parameter takes the input; add one");
    }
    if !function.sig.generics.params.is_empty() || function.sig.asyncness.is_some() {
        errors.at(
            ident,
            "this function cannot be generic or async; use concrete types, or `Value` for anything",
        );
        return quote!(#function);
    }
    let returned: Type = match &function.sig.output {
        ReturnType::Type(_, returned) => (**returned).clone(),
        ReturnType::Default => {
            errors.at(ident, "this function must return a value");
            parse_quote!(())
        }
    };

    let is_named = split_commas(settings.clone()).iter().any(|setting| setting[0].to_string() == "name");
    let name = (!is_named).then(|| name_of(ident)).map(|name| quote!(#[module(name = #name)]));
    let docs = function.attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
    let described = parameters
        .iter()
        .map(|Parameter { attributes, ident, owned, .. }| quote!(#(#attributes)* #ident: #owned));
    let impls = args::expand(
        &parse_quote!(#(#docs)* #name #[module(#settings)] struct #ident { #(#described),* }),
        errors,
    );
    let fields = parameters.iter().map(|Parameter { ident, owned, .. }| quote!(#ident: #owned));
    let passed = parameters.iter().map(|parameter| &parameter.passed);
    let call = if errors.count() == 0 {
        quote!((__RETURNS.convert)(#ident(#(#passed),*)))
    } else {
        quote!(::core::unreachable!())
    };
    let returns = quote_spanned!(returned.span()=> __rt::returns::<#returned>());
    let is_test = kind == Kind::Test;
    let is_boolean = is_test.then(|| check(returned.span(), quote!(__rt::returns_boolean(&__RETURNS.ty))));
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

/// Reads a parameter, and strips the doc comments and `#[arg]` that Rust allows on none.
fn parameter(input: &mut FnArg, errors: &Errors) -> Option<Parameter> {
    let FnArg::Typed(typed) = input else {
        errors.at(input, "a filter or test is a free function, with no `self`");
        return None;
    };
    let ours =
        |attribute: &mut Attribute| attribute.path().is_ident("doc") || attribute.path().is_ident("arg");
    let attributes = typed.attrs.extract_if(.., ours).collect();
    let Pat::Ident(pattern) = &*typed.pat else {
        errors.at(&typed.pat, "give the parameter a plain name, which playbooks use as its keyword");
        return None;
    };
    let ident = pattern.ident.clone();
    let (owned, passed) = match &*typed.ty {
        Type::Reference(reference) => {
            let borrowed = &reference.elem;
            (
                quote_spanned!(borrowed.span()=> <#borrowed as ::std::borrow::ToOwned>::Owned),
                quote!(&self.#ident),
            )
        }
        owned => (quote!(#owned), quote!(self.#ident)),
    };
    Some(Parameter { attributes, ident, owned, passed })
}
