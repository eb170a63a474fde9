//! The macros of `ansible-module-core`, which re-exports and documents them.
//!
//! Each macro is a short pipeline. `syntax` reads attributes, `model` makes sense of them, `check`
//! rejects what is wrong, and `emit` writes constants and thin impls. What depends on types is
//! checked by `const fn`s in `ansible-module-core`, which the emitted code calls.

mod errors;

mod syntax;

mod model;

mod check;

mod emit;

use proc_macro::TokenStream;
use syn::{DeriveInput, parse_macro_input};

use errors::Errors;
use model::args::ArgsStruct;
use model::choices::ChoicesEnum;
use model::function_kind::FunctionKind;
use model::output::OutputStruct;

/// Use it through `ansible-module-core`.
#[proc_macro_derive(ModuleArgs, attributes(module, arg, property))]
pub fn module_args(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let errors = Errors::default();
    let Some(args) = ArgsStruct::read(&input, &errors) else {
        return errors.after(emit::args::stub(&input));
    };
    check::args(&args, &errors);
    let impls = emit::args::impls(&args, errors.any());
    errors.after(impls)
}

/// Use it through `ansible-module-core`.
#[proc_macro_derive(Choices, attributes(choice, arg))]
pub fn choices(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let errors = Errors::default();
    let choices = ChoicesEnum::read(&input, &errors);
    check::choices(&choices, &errors);
    let impls = if errors.any() {
        emit::choices::stub(&input)
    } else {
        emit::choices::impls(&choices)
    };
    errors.after(impls)
}

/// Use it through `ansible-module-core`.
#[proc_macro_derive(ModuleOutput, attributes(output))]
pub fn module_output(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    let errors = Errors::default();
    let output = OutputStruct::read(&input, &errors);
    check::output(&output, &errors);
    let impls = emit::output::impls(&output, errors.any());
    errors.after(impls)
}

/// Use it through `ansible-module-core`.
#[proc_macro_derive(Properties, attributes(property, resource))]
pub fn properties(input: TokenStream) -> TokenStream {
    let input = parse_macro_input!(input as DeriveInput);
    // `ModuleArgs` reads the same item, and reports what is wrong with its attributes.
    let reported = Errors::default();
    let args = ArgsStruct::read(&input, &reported);
    if reported.any() {
        return emit::properties::impls(&input, None).into();
    }

    let errors = Errors::default();
    if let Some(args) = &args {
        check::properties(args, &errors);
    }
    let valid = if errors.any() { None } else { args.as_ref() };
    errors.after(emit::properties::impls(&input, valid))
}

/// Use it through `ansible-module-core`.
#[proc_macro_attribute]
pub fn filter(settings: TokenStream, item: TokenStream) -> TokenStream {
    function(FunctionKind::Filter, settings, item)
}

/// Use it through `ansible-module-core`.
#[proc_macro_attribute]
pub fn jinja_test(settings: TokenStream, item: TokenStream) -> TokenStream {
    function(FunctionKind::Test, settings, item)
}

#[cfg(feature = "functions")]
fn function(kind: FunctionKind, settings: TokenStream, item: TokenStream) -> TokenStream {
    use model::function::Function;

    let item = parse_macro_input!(item as syn::ItemFn);
    let errors = Errors::default();
    let Some(function) = Function::read(kind, settings.into(), item, &errors) else {
        return errors.after(proc_macro2::TokenStream::new());
    };
    check::args(&function.parameters, &errors);
    let items = emit::function::items(&function, errors.any());
    errors.after(items)
}

#[cfg(not(feature = "functions"))]
fn function(_: FunctionKind, _: TokenStream, item: TokenStream) -> TokenStream {
    let errors = Errors::default();
    let message = "a filter or a test needs the feature `controller` of ansible-module-core; add it in Cargo.toml";
    errors.at(proc_macro2::TokenStream::new(), message);
    errors.after(item.into())
}
