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
const STRUCT: Grammar = Grammar { attribute: "output", once: &["nested"], repeatable: &[], hints: &[] };

pub fn expand(input: &DeriveInput, errors: &Errors) -> TokenStream {
    let ident = &input.ident;
    let nested = STRUCT.read(&input.attrs, errors).first().and_then(|setting| setting.flag(errors)).is_some();
    let fields = named_fields(input, "ModuleOutput", errors).unwrap_or_default();
    let mut names = Vec::new();
    let items = fields
        .iter()
        .enumerate()
        .map(|(index, (ident, field))| field_items(index, ident, field, nested, &mut names, errors));
    let items = Vec::from_iter(items);
    let idents = fields.iter().map(|(ident, _)| ident);
    let codecs = (0..fields.len()).map(|index| format_ident!("__CODEC_{index}"));
    let declarations = (0..fields.len()).map(|index| format_ident!("__FIELD_{index}"));
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let serialize = input.generics.params.is_empty().then(|| serialize_as_output(ident));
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
    let (codec, declaration) = (format_ident!("__CODEC_{index}"), format_ident!("__FIELD_{index}"));
    let docs = Docs::read(&field.attrs);
    docs.require(ident, errors);
    let settings = FIELD.read(&field.attrs, errors);
    let setting = |key: &str| settings.iter().find(|setting| setting.key == key);
    let text = |key| setting(key).and_then(|setting| setting.text(errors));
    let name = text("rename").unwrap_or_else(|| name_of(ident));
    let sample =
        setting("sample").and_then(|sample| literal_only(sample.value_tokens("..", errors)?, errors));
    let (returned, version_added, sample) =
        (option(text("returned")), option(text("version_added")), option(sample));
    check_name(&name, nested, names, errors);
    names.push(name.value());
    let ty = &field.ty;
    let expected = match name.value().as_str() {
        "rc" => Some(quote!(__rt::Kind::Int, "i32")),
        "msg" | "stdout" | "stderr" => Some(quote!(__rt::Kind::Str, "String")),
        "stdout_lines" | "stderr_lines" => Some(quote!(__rt::Kind::List, "Vec<String>")),
        _ => None,
    };
    let type_check = expected
        .filter(|_| !nested)
        .map(|expected| check(ty.span(), quote!(__rt::reserved_type(&#declaration, #expected))));
    let new_codec = quote_spanned!(ty.span()=> __rt::output_codec::<#ty>());
    quote! {
        const #codec: __rt::OutputCodec<#ty> = #new_codec;
        const #declaration: __rt::ReturnField = __rt::ReturnField {
            name: #name,
            doc: #docs,
            ty: #codec.ty,
            returned: #returned,
            sample: #sample,
            version_added: #version_added,
        };
        #type_check
    }
}

fn check_name(name: &LitStr, nested: bool, earlier: &[String], errors: &Errors) {
    let text = name.value();
    if earlier.contains(&text) {
        return errors.at(name, format!("two fields are returned as `{text}`; rename one"));
    }
    let instead = match text.as_str() {
        "__ansible_type" => {
            return errors.at(name, "Ansible reserves `__ansible_type` at every depth; choose another name");
        }
        _ if nested => return,
        "changed" => "call `ctx.converge` or `ctx.change`, which set it",
        "failed" | "exception" => "return an `Err`",
        "diff" => "call `ctx.converge`, which records it",
        "warnings" => "call `ctx.warn`",
        "deprecations" => "call `ctx.deprecate`",
        "ansible_facts" => "call `ctx.set_fact`",
        "skipped" | "unreachable" | "invocation" | "results" | "finished" | "add_host" | "add_group"
        | "ansible_job_id" | "ansible_stats" | "ansible_parsed" | "module_stdout" | "module_stderr" => {
            "choose another name"
        }
        _ if text.starts_with("_ansible_") => "choose another name",
        _ => return,
    };
    let otherwise = "or mark the struct `#[output(nested)]` if it only stands inside another";
    errors.at(name, format!("Ansible reserves `{text}` in a result; {instead}, {otherwise}"));
}
