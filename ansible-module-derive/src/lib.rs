//! The macros of `ansible-module-core`, which re-exports and documents them.
//!
//! Each macro parses its input into a model, checks it, and emits constant declarations and thin
//! impls. What depends on types is checked by `const fn`s in the runtime crate.

mod args;
mod choices;
mod emit;
mod errors;
mod function;
mod output;
mod syntax;

use errors::Errors;
use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

/// Emits impls even beside errors, so that users of the type add no errors of their own.
fn with_errors(expand: impl FnOnce(&Errors) -> proc_macro2::TokenStream) -> TokenStream {
    let errors = Errors::default();
    let mut tokens = expand(&errors);
    tokens.extend(errors.into_tokens());
    tokens.into()
}

#[allow(missing_docs)]
#[proc_macro_derive(ModuleArgs, attributes(module, arg))]
pub fn module_args(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    with_errors(|errors| args::expand(&input, errors))
}

#[allow(missing_docs)]
#[proc_macro_derive(Choices, attributes(choice))]
pub fn choices(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    with_errors(|errors| choices::expand(&input, errors))
}

#[allow(missing_docs)]
#[proc_macro_derive(ModuleOutput, attributes(output))]
pub fn module_output(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    with_errors(|errors| output::expand(&input, errors))
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn filter(attribute: TokenStream, item: TokenStream) -> TokenStream {
    with_errors(|errors| {
        function::expand(
            function::Kind::Filter,
            attribute.into(),
            item.into(),
            errors,
        )
    })
}

#[allow(missing_docs)]
#[proc_macro_attribute]
pub fn jinja_test(attribute: TokenStream, item: TokenStream) -> TokenStream {
    with_errors(|errors| {
        function::expand(function::Kind::Test, attribute.into(), item.into(), errors)
    })
}
