//! A constraint's declaration, and the checks that depend on its options' types.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote, quote_spanned};

use super::values::replace_self;
use super::{const_check, field};
use crate::model::args::ArgsStruct;
use crate::model::constraint::{Constraint, FieldPath, Rule};
use crate::syntax::items::name_of;
use crate::syntax::literal::Given;

pub fn decl(constraint: &Constraint, owner: &Ident) -> TokenStream {
    let options = &constraint.options;
    let options = quote!(&[#(#options),*]);
    let variant = match &constraint.rule {
        Rule::MutuallyExclusive => quote!(MutuallyExclusive(#options)),
        Rule::RequiredTogether => quote!(RequiredTogether(#options)),
        Rule::RequiredOneOf => quote!(RequiredOneOf(#options)),
        Rule::RequiredBy { key } => quote!(RequiredBy { key: #key, needs: #options }),
        Rule::RequiredIf { key, value, any } => {
            let value = value_of(key, value, owner);
            quote!(RequiredIf { key: #key, value: #value, needs: #options, any: #any })
        }
    };
    quote!(__rt::ConstraintDecl::#variant)
}

/// A `Literal` for a value of the field at `path`.
fn value_of(path: &FieldPath, value: &Given, owner: &Ident) -> TokenStream {
    match value {
        // The type of a field inside a flattened struct is unknown here, so a closure points at it.
        Given::Expression(expression) if path.idents.len() > 1 => {
            let idents = &path.idents;
            let expression = replace_self(expression, owner);
            let select = quote!(|__args: &#owner| &__args #(.#idents)*);
            quote!(__rt::Literal::Computed(|| __rt::given_for(#select, #expression)))
        }
        _ => field::given(value, path.index, owner),
    }
}

pub fn checks(constraint: &Constraint, args: &ArgsStruct) -> TokenStream {
    let mut checks = TokenStream::new();
    let paths = constraint.paths();
    if paths
        .iter()
        .any(|path| args.fields[path.index].is_incomplete)
    {
        return checks;
    }
    for path in paths {
        if path.idents.len() > 1 {
            let call = quote!(__rt::checks::flattened_field(__DECL, #path));
            checks.extend(const_check(path.last().span(), call));
        }
    }

    let span = constraint.keyword.span();
    let options = &constraint.options;
    match &constraint.rule {
        Rule::MutuallyExclusive => {
            let call = quote!(__rt::checks::mutually_exclusive(__DECL, &[#(#options),*]));
            checks.extend(const_check(span, call));
        }
        Rule::RequiredIf {
            key,
            value: Given::Literal(value, value_span),
            ..
        } => {
            let call = quote!(__rt::checks::required_if(__DECL, #key, &#value));
            checks.extend(const_check(*value_span, call));
        }
        Rule::RequiredIf { key, value, .. } if key.idents.len() == 1 => {
            checks.extend(field::struct_expression_check(value, key.index));
        }
        Rule::RequiredOneOf if !args.settings.allow_always_satisfied => {
            let has_default = quote!(__rt::checks::any_has_default(__DECL, &[#(#options),*]));
            checks.extend(quote_spanned! {span=>
                const _: () = __rt::warnings::RequiredOneOf::<{ #has_default }>::always_satisfied();
            });
        }
        Rule::RequiredIf { .. }
        | Rule::RequiredOneOf
        | Rule::RequiredTogether
        | Rule::RequiredBy { .. } => {}
    }
    checks
}

impl ToTokens for FieldPath {
    fn to_tokens(&self, tokens: &mut TokenStream) {
        let names = self.idents.iter().map(name_of);
        tokens.extend(quote!(&[#(#names),*]));
    }
}
