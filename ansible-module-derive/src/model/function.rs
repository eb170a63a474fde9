//! A function under `#[filter]` or `#[jinja_test]`.

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{
    Attribute, FnArg, ItemFn, Pat, ReturnType, Signature, Type, parse_quote, parse_quote_spanned,
};

use super::args::ArgsStruct;
use super::field::Field;
use super::function_kind::FunctionKind;
use crate::errors::Errors;
use crate::syntax::items::name_of;

pub struct Function {
    pub kind: FunctionKind,
    /// The function, without the attributes that Rust allows on no parameter.
    pub item: ItemFn,
    /// Its parameters as a struct of options, under the function's own name.
    pub parameters: ArgsStruct,
    /// For each parameter, whether the function takes it by reference.
    pub is_borrowed: Vec<bool>,
    pub returned: Type,
}

impl Function {
    /// `settings` are those of `#[module(..)]`. Gives `None` for a function of the wrong shape.
    pub fn read(
        kind: FunctionKind,
        settings: TokenStream,
        mut item: ItemFn,
        errors: &Errors,
    ) -> Option<Self> {
        if !is_plain(&item.sig, errors) {
            return None;
        }
        let ident = item.sig.ident.clone();
        if item.sig.inputs.is_empty() {
            errors.at(&ident, "the first parameter takes the input; add one");
        }
        let returned = match &item.sig.output {
            ReturnType::Type(_, returned) => Type::clone(returned),
            ReturnType::Default => {
                errors.at(&ident, "this function must return a value");
                parse_quote!(())
            }
        };

        let mut fields = Vec::new();
        let mut is_borrowed = Vec::new();
        for parameter in &mut item.sig.inputs {
            let (field, borrowed) = read_parameter(parameter, errors)?;
            fields.push(field);
            is_borrowed.push(borrowed);
        }

        let mut attributes = item.attrs.clone();
        attributes.push(parse_quote!(#[module(#settings)]));
        let mut parameters = ArgsStruct::new(&ident, &attributes, fields, errors);
        parameters.settings.name.get_or_insert(name_of(&ident));
        Some(Self {
            kind,
            item,
            parameters,
            is_borrowed,
            returned,
        })
    }
}

fn is_plain(signature: &Signature, errors: &Errors) -> bool {
    if let Some(asyncness) = signature.asyncness {
        errors.at(asyncness, "this attribute belongs on a plain `fn`");
        return false;
    }
    if !signature.generics.params.is_empty() {
        errors.at(
            &signature.generics,
            "this function cannot be generic; use concrete types, or `Value` for anything",
        );
        return false;
    }
    true
}

/// Takes the declaration off a parameter. Gives its option, and whether the function borrows it.
fn read_parameter(parameter: &mut FnArg, errors: &Errors) -> Option<(Field, bool)> {
    let unnamed = "give the parameter a plain name, which playbooks use as its keyword";
    let FnArg::Typed(typed) = parameter else {
        errors.at(parameter, unnamed);
        return None;
    };
    let Pat::Ident(pattern) = &*typed.pat else {
        errors.at(&typed.pat, unnamed);
        return None;
    };
    let declaration = typed.attrs.clone();
    typed.attrs.retain(|attribute| !is_declaration(attribute));

    // The struct owns what the function may only borrow.
    let (owned, is_borrowed) = match &*typed.ty {
        Type::Reference(reference) => {
            let borrowed = &reference.elem;
            let owned = parse_quote_spanned!(borrowed.span()=> <#borrowed as ::std::borrow::ToOwned>::Owned);
            (owned, true)
        }
        owned => (owned.clone(), false),
    };
    let field = Field::read(&pattern.ident, &owned, &declaration, errors);
    Some((field, is_borrowed))
}

fn is_declaration(attribute: &Attribute) -> bool {
    attribute.path().is_ident("doc") || attribute.path().is_ident("arg")
}
