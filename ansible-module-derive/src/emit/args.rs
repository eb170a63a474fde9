//! What `#[derive(ModuleArgs)]` emits.

use proc_macro2::{Ident, TokenStream};
use quote::{quote, quote_spanned};
use syn::spanned::Spanned;
use syn::{DeriveInput, Generics};

use super::field::{codec_name, decl_name};
use super::values::option;
use super::{const_check, constraint, field, scoped};
use crate::model::args::{ArgsStruct, ModuleSettings, Shape};
use crate::model::support::Support;
use crate::syntax::docs::Mention;
use crate::syntax::items::name_of;

pub fn impls(args: &ArgsStruct, has_errors: bool) -> TokenStream {
    let mut items = TokenStream::new();
    for (index, field) in args.fields.iter().enumerate() {
        items.extend(field::constants(index, field, &args.ident));
        // A setting that is wrong for a variant would be reported a second time.
        if args.shape == Shape::Struct || !has_errors {
            items.extend(field::checks(index, field));
        }
    }
    for variant in &args.variants {
        let ty = &variant.ty;
        let call = quote!(__rt::checks::variant_value(&<#ty as __rt::ArgType>::TYPE));
        items.extend(const_check(ty.span(), call));
    }
    items.extend(struct_decl(args, has_errors));
    for constraint in &args.settings.constraints {
        items.extend(constraint::checks(constraint, args));
    }
    items.extend(mention_checks(args));
    items.extend(traits(
        &args.ident,
        &Generics::default(),
        from_arg(args),
        to_arg(args),
    ));
    scoped(items)
}

/// Stands in for the impls of an item that cannot have them.
pub fn stub(input: &DeriveInput) -> TokenStream {
    let name = option(Some(name_of(&input.ident)));
    let never = quote!(::core::unreachable!());
    let traits = traits(&input.ident, &input.generics, never.clone(), never);
    scoped(quote! {
        const __DECL: &__rt::StructDecl = &__rt::StructDecl { name: #name, ..__rt::StructDecl::BLANK };
        #traits
    })
}

fn struct_decl(args: &ArgsStruct, has_errors: bool) -> TokenStream {
    let ArgsStruct {
        ident,
        docs,
        settings,
        ..
    } = args;
    let ModuleSettings {
        name,
        check_mode,
        diff_mode,
        read_only,
        sandbox,
        examples,
        authors,
        groups,
        doc_fragments,
        version_added,
        deprecation,
        former_names,
        validate,
        constraints,
        allow_always_satisfied: _,
        about_plugin: _,
    } = settings;
    let name = match name {
        // The name may have been lost to the error, and `main!` should not report that too.
        None if has_errors => option(Some(name_of(ident))),
        name => option(name.as_ref()),
    };
    let fields = (0..args.fields.len()).map(decl_name);
    let has_validate = validate.is_some();
    let is_one_of = args.shape == Shape::Enum;
    let constraints = constraints.iter().map(|rule| constraint::decl(rule, ident));
    let unchecked_mentions = if checks_own_mentions(args) {
        Vec::new()
    } else {
        mentions(args)
    };
    let mentions = unchecked_mentions.iter().map(|mention| &mention.path);
    let read_only = read_only.is_some();
    let partial_check_mode = option(match check_mode {
        Some(Support::Partial(details)) => Some(details),
        _ => None,
    });
    let check_mode = check_mode.is_some() || read_only;
    let sandbox = option(sandbox.as_ref().map(|sandbox| {
        let writable = &sandbox.writable;
        quote!(&[#(#writable),*])
    }));
    let examples = examples.clone().unwrap_or_else(|| quote!(""));
    let version_added = option(version_added.as_ref());
    let deprecation = option(deprecation.as_ref());
    quote! {
        const __DECL: &__rt::StructDecl = &__rt::StructDecl {
            name: #name,
            doc: #docs,
            fields: &[#(#fields),*],
            is_one_of: #is_one_of,
            has_validate: #has_validate,
            constraints: &[#(#constraints),*],
            mentions: &[#(#mentions),*],
            check_mode: #check_mode,
            partial_check_mode: #partial_check_mode,
            diff_mode: #diff_mode,
            read_only: #read_only,
            sandbox: #sandbox,
            examples: #examples,
            authors: &[#(#authors),*],
            groups: &[#(#groups),*],
            doc_fragments: &[#(#doc_fragments),*],
            version_added: #version_added,
            deprecation: #deprecation,
            former_names: &[#(#former_names),*],
        };
    }
}

/// A plugin checks its own `O(..)` markup and that of the structs it uses. Other structs pass theirs up.
fn checks_own_mentions(args: &ArgsStruct) -> bool {
    args.settings.name.is_some() && args.fields.iter().all(|field| !field.is_incomplete)
}

fn mentions(args: &ArgsStruct) -> Vec<Mention> {
    let mut mentions = Vec::new();
    for field in &args.fields {
        mentions.extend(field.docs.mentions());
    }
    mentions.extend(args.docs.mentions());
    mentions
}

fn mention_checks(args: &ArgsStruct) -> TokenStream {
    let mut checks = TokenStream::new();
    if !checks_own_mentions(args) {
        return checks;
    }
    for Mention { path, span } in mentions(args) {
        checks.extend(const_check(
            span,
            quote!(__rt::mentions::mention(__DECL, #path)),
        ));
    }
    for (index, field) in args.fields.iter().enumerate() {
        let decl = decl_name(index);
        let call = quote!(__rt::mentions::nested_mentions(__DECL, __DECL, &#decl));
        checks.extend(const_check(field.ty.span(), call));
    }
    checks
}

fn from_arg(args: &ArgsStruct) -> TokenStream {
    let codecs = (0..args.fields.len()).map(codec_name);
    let decls = (0..args.fields.len()).map(decl_name);
    let value = match args.shape {
        Shape::Struct => {
            let idents = args.fields.iter().map(|field| &field.ident);
            quote!(Self { #(#idents: #codecs.take(&#decls, __params, __files)?),* })
        }
        Shape::Enum => {
            let variants = args.variants.iter().map(|variant| &variant.ident);
            quote! {
                #(if let ::core::option::Option::Some(__given) = #codecs.take(&#decls, __params, __files)? {
                    Self::#variants(__given)
                } else)* {
                    return __rt::Result::Err(__rt::no_variant());
                }
            }
        }
    };
    let validate = args.settings.validate.as_ref().map(
        |function| quote_spanned!(function.span()=> __rt::validate_with(#function, &__args)?;),
    );
    quote! {
        let __params = &mut __rt::into_dict(__value)?;
        let __args = #value;
        #validate
        __rt::Result::Ok(__args)
    }
}

fn to_arg(args: &ArgsStruct) -> TokenStream {
    let decls = (0..args.fields.len()).map(decl_name);
    let statements = match args.shape {
        Shape::Struct => {
            let idents = args.fields.iter().map(|field| &field.ident);
            let codecs = (0..args.fields.len()).map(codec_name);
            quote!(#(#codecs.put(&#decls, &self.#idents, __params);)*)
        }
        Shape::Enum => {
            let variants = args.variants.iter().map(|variant| &variant.ident);
            quote! {
                match self {
                    #(Self::#variants(__given) => __rt::codec().put(&#decls, __given, __params),)*
                }
            }
        }
    };
    quote! {
        let __params = &mut __rt::Dict::new();
        #statements
        __rt::Value::Dict(::core::mem::take(__params))
    }
}

fn traits(
    ident: &Ident,
    generics: &Generics,
    from_arg: TokenStream,
    to_arg: TokenStream,
) -> TokenStream {
    let (parameters, arguments, bounds) = generics.split_for_impl();
    quote! {
        #[automatically_derived]
        impl #parameters __rt::ModuleArgs for #ident #arguments #bounds {
            const DECL: &'static __rt::StructDecl = __DECL;
        }

        #[automatically_derived]
        impl #parameters __rt::ArgType for #ident #arguments #bounds {
            const TYPE: __rt::TypeDecl = __rt::TypeDecl::block(__DECL);

            fn from_arg(__value: __rt::Value, __files: &__rt::FileContents) -> __rt::Result<Self, __rt::Mismatch> {
                #from_arg
            }

            fn to_arg(&self) -> __rt::Value {
                #to_arg
            }
        }
    }
}
