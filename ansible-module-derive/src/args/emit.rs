use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::DeriveInput;
use syn::spanned::Spanned;

use super::constraint::{Constraint, FieldPath, Rule};
use super::container::Container;
use super::field::Field;
use crate::emit::{check, option, scoped};
use crate::syntax::literal::Given;
use crate::syntax::{name_of, replace_self};

fn codec(index: usize) -> Ident {
    format_ident!("__CODEC_{index}")
}

fn declaration(index: usize) -> Ident {
    format_ident!("__FIELD_{index}")
}

/// With `has_errors`, a struct gets a name even if its own was lost, so that `main!` stays quiet.
pub fn impls(container: &Container<'_>, has_errors: bool) -> TokenStream {
    let Container {
        ident,
        docs,
        fields,
        authors,
        read_only,
        ..
    } = container;
    let field_items = fields
        .iter()
        .enumerate()
        .map(|(index, field)| field_items(index, field, container));
    let constraints = container
        .constraints
        .iter()
        .map(|constraint| constraint_decl(constraint, ident));
    let constraint_checks = container
        .constraints
        .iter()
        .map(|constraint| constraint_checks(constraint, container));
    let (mentions, mention_checks) = mentions(container);
    let name = option(
        container
            .name
            .as_ref()
            .map(syn::LitStr::value)
            .or_else(|| has_errors.then(|| ident.to_string())),
    );
    let check_mode = container.check_mode || *read_only;
    let examples = container
        .examples
        .as_ref()
        .map_or_else(|| quote!(""), ToTokens::to_token_stream);
    let version_added = option(container.version_added.as_ref());
    let idents = Vec::from_iter(fields.iter().map(|field| field.ident));
    let codecs = Vec::from_iter((0..fields.len()).map(codec));
    let declarations = Vec::from_iter((0..fields.len()).map(declaration));
    let validate = container
        .validate
        .as_ref()
        .map(|hook| quote_spanned!(hook.span()=> __rt::validate_with(#hook, &__args)?;));
    let traits = traits(
        quote!(impl),
        ident.to_token_stream(),
        quote! {
            let __params = &mut __rt::into_dict(__value)?;
            let __args = Self { #(#idents: #codecs.take(&#declarations, __params, __files)?),* };
            #validate
            __rt::Result::Ok(__args)
        },
        quote! {
            let __params = &mut __rt::Dict::new();
            #(#codecs.put(&#declarations, &self.#idents, __params);)*
            __rt::Value::Dict(::core::mem::take(__params))
        },
    );
    scoped(quote! {
        #(#field_items)*
        const __DECL: &__rt::StructDecl = &__rt::StructDecl {
            name: #name,
            doc: #docs,
            fields: &[#(#declarations),*],
            constraints: &[#(#constraints),*],
            mentions: &[#(#mentions),*],
            check_mode: #check_mode,
            read_only: #read_only,
            examples: #examples,
            authors: &[#(#authors),*],
            version_added: #version_added,
        };
        #(#constraint_checks)*
        #mention_checks
        #traits
    })
}

/// Stands in for the impls of an item that cannot have them.
pub fn stub(input: &DeriveInput) -> TokenStream {
    let (ident, name) = (&input.ident, name_of(&input.ident));
    let (generics, arguments, bounds) = input.generics.split_for_impl();
    let never = quote!(::core::unreachable!());
    let traits = traits(
        quote!(impl #generics),
        quote!(#ident #arguments #bounds),
        never.clone(),
        never,
    );
    let name = option(Some(name));
    scoped(quote! {
        const __DECL: &__rt::StructDecl = &__rt::StructDecl { name: #name, ..__rt::StructDecl::BLANK };
        #traits
    })
}

fn traits(
    header: TokenStream,
    ty: TokenStream,
    from_arg: TokenStream,
    to_arg: TokenStream,
) -> TokenStream {
    let options = option(Some(quote!(__DECL)));
    quote! {
        #[automatically_derived]
        #header __rt::ModuleArgs for #ty {
            const DECL: &'static __rt::StructDecl = __DECL;
        }

        #[automatically_derived]
        #header __rt::ArgType for #ty {
            const TYPE: __rt::TypeDecl = __rt::TypeDecl { options: #options, ..__rt::TypeDecl::of(__rt::Kind::Dict) };

            fn from_arg(__value: __rt::Value, __files: &__rt::FileContents) -> __rt::Result<Self, __rt::Mismatch> {
                #from_arg
            }

            fn to_arg(&self) -> __rt::Value {
                #to_arg
            }
        }
    }
}

/// A `Literal` for a value of the field at `index`, or of a field below it.
fn given(value: &Given, index: usize, path: &[Ident], owner: &Ident) -> TokenStream {
    let expression = match value {
        Given::Literal(literal, _) => return literal.clone(),
        Given::Expression(expression) => replace_self(expression, owner),
    };
    let codec = codec(index);
    match path {
        [_, _, ..] => {
            quote!(__rt::Literal::Computed(|| __rt::given_for(|__args: &#owner| &__args #(.#path)*, #expression)))
        }
        _ => quote!(__rt::Literal::Computed(|| #codec.given(#expression))),
    }
}

fn field_items(index: usize, field: &Field<'_>, container: &Container<'_>) -> TokenStream {
    let Field {
        ty,
        docs,
        name,
        env,
        vars,
        ..
    } = field;
    let (codec, declaration) = (codec(index), declaration(index));
    let ident = name_of(field.ident);
    let new_codec = quote_spanned!(ty.span()=> __rt::codec::<#ty>());
    let (flatten, apply_defaults) = (field.flatten.is_some(), field.apply_defaults.is_some());
    let aliases = field.aliases.iter().map(|(alias, removal)| {
        let removal = option(removal.as_ref());
        quote!((#alias, #removal))
    });
    let ini = field
        .ini
        .iter()
        .map(|(section, key)| quote!((#section, #key)));
    let default = option(
        field
            .default
            .as_ref()
            .map(|value| given(value, index, &[], container.ident)),
    );
    let fallback = option(field.fallback.as_ref().map(|function| {
        let function = replace_self(function, container.ident);
        quote_spanned!(function.span()=> || #codec.fallback(#function))
    }));
    let no_log = option(field.no_log.as_ref());
    let version_added = option(field.version_added.as_ref());
    let [removal, context] = [&field.removal, &field.context].map(|tokens| option(tokens.as_ref()));
    let checks = (!field.incomplete).then(|| field_checks(index, field));
    quote! {
        const #codec: __rt::Codec<#ty> = #new_codec;
        const #declaration: __rt::FieldDecl = __rt::FieldDecl {
            ident: #ident,
            name: #name,
            doc: #docs,
            flatten: #flatten,
            aliases: &[#(#aliases),*],
            default: #default,
            apply_defaults: #apply_defaults,
            env: &[#(#env),*],
            vars: &[#(#vars),*],
            ini: &[#(#ini),*],
            fallback: #fallback,
            no_log: #no_log,
            removal: #removal,
            version_added: #version_added,
            context: #context,
            ..#codec.typed
        };
        #checks
    }
}

fn field_checks(index: usize, field: &Field<'_>) -> TokenStream {
    let declaration = declaration(index);
    if field.flatten.is_some() {
        return check(
            field.ident.span(),
            quote!(__rt::checks::flatten(__DECL, #index)),
        );
    }
    let by_span = [
        (Some(field.ty.span()), quote!(supported_type)),
        (field.default.as_ref().map(Given::span), quote!(default)),
        (field.no_log.as_ref().map(|flag| flag.span), quote!(no_log)),
        (
            field.apply_defaults.as_ref().map(Ident::span),
            quote!(apply_defaults),
        ),
    ];
    let typed = by_span
        .into_iter()
        .filter_map(|(span, name)| Some(check(span?, quote!(__rt::checks::#name(&#declaration)))));
    let names = field.names().map(|name| {
        check(
            name.span(),
            quote!(__rt::checks::credential_name(&#declaration, #name)),
        )
    });
    typed.chain(names).collect()
}

fn constraint_decl(constraint: &Constraint, owner: &Ident) -> TokenStream {
    let options = &constraint.options;
    let options = quote!(&[#(#options),*]);
    let variant = match &constraint.rule {
        Rule::MutuallyExclusive => quote!(MutuallyExclusive(#options)),
        Rule::RequiredTogether => quote!(RequiredTogether(#options)),
        Rule::RequiredOneOf => quote!(RequiredOneOf(#options)),
        Rule::RequiredBy { key } => quote!(RequiredBy { key: #key, needs: #options }),
        Rule::RequiredIf { key, value, any } => {
            let value = given(value, key.index, &key.idents, owner);
            quote!(RequiredIf { key: #key, value: #value, needs: #options, any: #any })
        }
    };
    quote!(__rt::ConstraintDecl::#variant)
}

fn constraint_checks(constraint: &Constraint, container: &Container<'_>) -> TokenStream {
    if constraint
        .paths()
        .any(|path| container.fields[path.index].incomplete)
    {
        return TokenStream::new();
    }
    let (span, options) = (constraint.keyword.span(), &constraint.options);
    let exists = |path: &FieldPath| {
        check(
            path.last().span(),
            quote!(__rt::checks::flattened_field(__DECL, #path)),
        )
    };
    let mut checks: TokenStream = constraint
        .paths()
        .filter(|path| path.idents.len() > 1)
        .map(exists)
        .collect();
    checks.extend(match &constraint.rule {
        Rule::MutuallyExclusive => Some(check(span, quote!(__rt::checks::mutually_exclusive(__DECL, &[#(#options),*])))),
        Rule::RequiredIf { key, value: Given::Literal(value, span), .. } => {
            Some(check(*span, quote!(__rt::checks::required_if(__DECL, #key, &#value))))
        }
        Rule::RequiredOneOf if !container.allow_always_satisfied => {
            let has_default = quote!(__rt::checks::any_has_default(__DECL, &[#(#options),*]));
            Some(quote_spanned!(span=> const _: () = __rt::checks::RequiredOneOf::<{ #has_default }>::always_satisfied();))
        }
        _ => None,
    });
    checks
}

/// A module checks its own `O(..)` markup and that of the structs it uses; other structs pass theirs up.
fn mentions(container: &Container<'_>) -> (Vec<String>, TokenStream) {
    let own = container
        .fields
        .iter()
        .map(|field| &field.docs)
        .chain([&container.docs])
        .flat_map(|docs| docs.mentions());
    if container.name.is_none() || container.fields.iter().any(|field| field.incomplete) {
        return (own.map(|(path, _)| path).collect(), TokenStream::new());
    }
    let own = own.map(|(path, span)| check(span, quote!(__rt::mentions::mention(__DECL, #path))));
    let nested = container.fields.iter().enumerate().map(|(index, field)| {
        let declaration = declaration(index);
        check(
            field.ty.span(),
            quote!(__rt::mentions::nested_mentions(__DECL, __DECL, &#declaration)),
        )
    });
    (Vec::new(), own.chain(nested).collect())
}
