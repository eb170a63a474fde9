//! `#[derive(ModuleOutput)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, LitStr};

use crate::emit::{check, option, scoped, serialize_as_output};
use crate::errors::Errors;
use crate::syntax::docs::Docs;
use crate::syntax::literal::literal_only;
use crate::syntax::{Grammar, name_of, named_fields};

const FIELD: Grammar = Grammar {
    attribute: "output",
    once: &["rename", "returned", "sample", "version_added"],
    repeatable: &[],
    hints: &[],
};
const STRUCT: Grammar = Grammar {
    attribute: "output",
    once: &["nested"],
    repeatable: &[],
    hints: &[],
};

pub fn expand(input: &DeriveInput, errors: &Errors) -> TokenStream {
    let ident = &input.ident;
    let nested = STRUCT
        .read(&input.attrs, errors)
        .first()
        .and_then(|setting| setting.flag(errors))
        .is_some();
    let fields = named_fields(input, "ModuleOutput", errors).unwrap_or_default();
    let mut names = Vec::new();
    let items = fields.iter().enumerate().map(|(index, (ident, field))| {
        field_items(index, ident, field, nested, &mut names, errors)
    });
    let items = Vec::from_iter(items);
    let idents = fields.iter().map(|(ident, _)| ident);
    let codecs = (0..fields.len()).map(|index| format_ident!("__CODEC_{index}"));
    let declarations = (0..fields.len()).map(|index| format_ident!("__FIELD_{index}"));
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let serialize = input
        .generics
        .params
        .is_empty()
        .then(|| serialize_as_output(ident));
    let top_level = (!nested).then(|| quote!(#[automatically_derived] impl #generics __rt::ModuleOutput for #ident #arguments #bounds {}));
    scoped(quote! {
        #(#items)*

        #[automatically_derived]
        impl #generics __rt::OutputType for #ident #arguments #bounds {
            const RETURN: __rt::ReturnDecl =
                __rt::ReturnDecl { fields: &[#(#declarations),*], ..__rt::ReturnDecl::of(__rt::Kind::Dict) };

            fn to_output(&self) -> __rt::Value {
                __rt::Value::Dict(__rt::Dict::new() #(.with(#names, (#codecs.to_output)(&self.#idents)))*)
            }
        }

        #top_level
        #serialize
    })
}

fn field_items(
    index: usize,
    ident: &Ident,
    field: &syn::Field,
    nested: bool,
    names: &mut Vec<String>,
    errors: &Errors,
) -> TokenStream {
    let (codec, declaration) = (
        format_ident!("__CODEC_{index}"),
        format_ident!("__FIELD_{index}"),
    );
    let docs = Docs::read(&field.attrs);
    docs.require(ident, errors);
    let settings = FIELD.read(&field.attrs, errors);
    let setting = |key: &str| settings.iter().find(|setting| setting.key == key);
    let text = |key| setting(key).and_then(|setting| setting.text(errors));
    let name = text("rename").unwrap_or_else(|| name_of(ident));
    let sample = setting("sample")
        .and_then(|sample| literal_only(sample.value_tokens("..", errors)?, errors));
    let (returned, version_added, sample) = (
        option(text("returned")),
        option(text("version_added")),
        option(sample),
    );
    check_name(&name, names, errors);
    names.push(name.value());
    let ty = &field.ty;
    let checks = (!nested).then(|| {
        let name_check = check(name.span(), quote!(__rt::check_result_name(#name)));
        let type_check = check(ty.span(), quote!(__rt::check_result_type(&#declaration)));
        quote!(#name_check #type_check)
    });
    let mentions = docs.mentioned_paths();
    let new_codec = quote_spanned!(ty.span()=> __rt::output_codec::<#ty>());
    quote! {
        const #codec: __rt::OutputCodec<#ty> = #new_codec;
        const #declaration: __rt::ReturnField = __rt::ReturnField {
            name: #name,
            doc: #docs,
            mentions: #mentions,
            ty: #codec.ty,
            returned: #returned,
            sample: #sample,
            version_added: #version_added,
        };
        #checks
    }
}

fn check_name(name: &LitStr, earlier: &[String], errors: &Errors) {
    let text = name.value();
    if earlier.contains(&text) {
        errors.at(
            name,
            format!("two fields are returned as `{text}`; rename one"),
        );
    } else if text == "__ansible_type" {
        errors.at(
            name,
            "Ansible reserves `__ansible_type` at every depth; choose another name",
        );
    }
}
