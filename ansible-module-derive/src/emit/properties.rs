//! What `#[derive(Properties)]` emits. The settings themselves are in the declaration from `ModuleArgs`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::DeriveInput;
use syn::spanned::Spanned;

use super::values::replace_self;
use super::{const_check, resource, scoped};
use crate::model::args::ArgsStruct;

/// `args` is `None` for an item with errors, which gets the impls and no further checks.
pub fn impls(input: &DeriveInput, args: Option<&ArgsStruct>) -> TokenStream {
    let ident = &input.ident;
    let (parameters, arguments, bounds) = input.generics.split_for_impl();
    let checks = args.map(checks);
    let declaration = args.and_then(|args| Some(resource::impls(args, args.resource.as_ref()?)));
    scoped(quote! {
        #checks
        #declaration

        #[automatically_derived]
        impl #parameters __rt::Properties for #ident #arguments #bounds {
            const __DERIVED: () = ();
        }

        #[automatically_derived]
        impl #parameters __rt::ModuleOutput for #ident #arguments #bounds {}

        #[automatically_derived]
        impl #parameters __rt::OutputType for #ident #arguments #bounds {
            const RETURN: __rt::ReturnDecl = __rt::ReturnDecl::of_properties(<Self as __rt::ModuleArgs>::DECL);

            fn to_output(&self) -> __rt::Value {
                __rt::to_result(self)
            }
        }

        #[automatically_derived]
        impl #parameters __rt::FromOutput for #ident #arguments #bounds {
            fn from_output(__value: __rt::Value) -> __rt::Result<Self> {
                __rt::read_as_option(__value)
            }
        }
    })
}

fn checks(args: &ArgsStruct) -> TokenStream {
    let ident = &args.ident;
    let mut checks = quote!(
        const __FIELDS: &[__rt::FieldDecl] = <#ident as __rt::ModuleArgs>::DECL.fields;
    );
    for (index, field) in args.fields.iter().enumerate() {
        let call = quote!(__rt::checks::property(&__FIELDS[#index]));
        checks.extend(const_check(field.ty.span(), call));
        if let Some(function) = &field.property.compare {
            let function = replace_self(function, ident);
            let call = quote!(__rt::checks::comparison(&__FIELDS[#index], &__rt::compared_type(#function)));
            checks.extend(const_check(function.span(), call));
        }
    }
    checks
}
