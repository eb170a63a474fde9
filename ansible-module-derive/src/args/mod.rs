//! `#[derive(ModuleArgs)]`.

mod check;
mod constraint;
mod container;
mod emit;
mod field;

use proc_macro2::TokenStream;
use syn::DeriveInput;

use crate::errors::Errors;
use crate::syntax::named_fields;
use container::Container;
use field::Field;

pub fn expand(input: &DeriveInput, errors: &Errors) -> TokenStream {
    let Some(fields) = named_fields(input, "ModuleArgs", errors) else {
        return emit::stub(input);
    };
    let fields = Vec::from_iter(
        fields
            .into_iter()
            .map(|(ident, field)| Field::read(ident, field, errors)),
    );
    let container = Container::read(input, fields, errors);
    check::check(&container, errors);
    emit::impls(&container, errors.count() > 0)
}
