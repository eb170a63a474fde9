//! What `#[derive(ModuleOutput)]` emits.

use proc_macro2::TokenStream;
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;

use super::field::{codec_name, decl_name};
use super::values::{mentioned_paths, option};
use super::{const_check, scoped, serialize_as_output};
use crate::model::output::{OutputField, OutputStruct};

pub fn impls(output: &OutputStruct, has_errors: bool) -> TokenStream {
    let is_top_level = output.nested.is_none();
    let mut items = TokenStream::new();
    for (index, field) in output.fields.iter().enumerate() {
        items.extend(constants(index, field));
        items.extend(checks(index, field, is_top_level));
    }

    let ident = &output.ident;
    let (parameters, arguments, bounds) = output.generics.split_for_impl();

    let idents = output.fields.iter().map(|field| &field.ident);
    let codecs = (0..output.fields.len()).map(codec_name);
    let decls = (0..output.fields.len()).map(decl_name);
    items.extend(quote! {
        const __FIELDS: &[__rt::ReturnField] = &[#(#decls),*];

        #[automatically_derived]
        impl #parameters __rt::OutputType for #ident #arguments #bounds {
            const RETURN: __rt::ReturnDecl = __rt::ReturnDecl::block(__FIELDS);

            fn to_output(&self) -> __rt::Value {
                let __values = ::std::vec![#((#codecs.to_output)(&self.#idents)),*];
                __rt::assemble(&<Self as __rt::OutputType>::RETURN, __values, #is_top_level)
            }
        }
    });
    if is_top_level {
        items.extend(quote! {
            #[automatically_derived]
            impl #parameters __rt::ModuleOutput for #ident #arguments #bounds {}
        });
    }
    if output.generics.params.is_empty() {
        items.extend(serialize_as_output(ident));
    }
    items.extend(from_output(output, has_errors));
    scoped(items)
}

/// The impl that lets an action read the struct back.
fn from_output(output: &OutputStruct, has_errors: bool) -> TokenStream {
    let ident = &output.ident;
    if has_errors {
        let (parameters, arguments, bounds) = output.generics.split_for_impl();
        return quote! {
            #[automatically_derived]
            impl #parameters __rt::FromOutput for #ident #arguments #bounds {
                fn from_output(_: __rt::Value) -> __rt::Result<Self> {
                    ::core::unreachable!()
                }
            }
        };
    }
    let types = output.fields.iter().map(|field| &field.ty);
    let idents = output.fields.iter().map(|field| &field.ident);
    let indices = 0..output.fields.len();
    // With `for<..>`, a field that cannot be read back is an error only where an action tries to.
    quote! {
        #[automatically_derived]
        impl __rt::FromOutput for #ident where #(for<'__any> #types: __rt::FromOutput),* {
            fn from_output(__value: __rt::Value) -> __rt::Result<Self> {
                let __entries = &mut __rt::into_dict(__value)?;
                __rt::Result::Ok(Self { #(#idents: __rt::take_field(__FIELDS, #indices, __entries)?),* })
            }
        }
    }
}

fn constants(index: usize, field: &OutputField) -> TokenStream {
    let OutputField {
        ident: _,
        ty,
        docs,
        name,
        returned,
        sample,
        version_added,
        removal,
        omit_none,
        flatten,
        facts,
    } = field;
    let codec = codec_name(index);
    let decl = decl_name(index);
    // With the type's own span, so that an unsupported type is underlined.
    let new_codec = quote_spanned!(ty.span()=> __rt::output_codec::<#ty>());
    let mentions = mentioned_paths(docs);
    let placement = if flatten.is_some() {
        quote!(Flattened)
    } else if facts.is_some() {
        quote!(Facts)
    } else {
        quote!(Named)
    };
    let omit_none = omit_none.is_some();
    let returned = option(returned.as_ref());
    let sample = option(sample.as_ref());
    let version_added = option(version_added.as_ref());
    let removal = option(removal.as_ref());
    quote! {
        const #codec: __rt::OutputCodec<#ty> = #new_codec;
        const #decl: __rt::ReturnField = __rt::ReturnField {
            name: #name,
            doc: #docs,
            mentions: #mentions,
            ty: #codec.ty,
            placement: __rt::Placement::#placement,
            omit_none: #omit_none,
            returned: #returned,
            sample: #sample,
            version_added: #version_added,
            removal: #removal,
        };
    }
}

fn checks(index: usize, field: &OutputField, is_top_level: bool) -> TokenStream {
    let mut checks = const_check(
        field.ty.span(),
        quote!(__rt::checks::output_field(__FIELDS, #index)),
    );
    if is_top_level {
        let decl = decl_name(index);
        checks.extend(const_check(
            field.name.span(),
            quote!(__rt::checks::top_level_field(&#decl)),
        ));
    }
    checks
}
