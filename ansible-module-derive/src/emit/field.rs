//! The constants for one option: its conversions, its declaration, and the checks of its type.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote, quote_spanned};
use syn::spanned::Spanned;

use super::const_check;
use super::values::{option, replace_self};
use crate::model::field::{Alias, ArgSettings, Field, IniEntry};
use crate::model::property::PropertySettings;
use crate::syntax::items::name_of;
use crate::syntax::literal::Given;

/// The constant with the conversions of the field at `index`.
pub fn codec_name(index: usize) -> Ident {
    format_ident!("__CODEC_{index}")
}

/// The constant with the declaration of the field at `index`.
pub fn decl_name(index: usize) -> Ident {
    format_ident!("__FIELD_{index}")
}

/// `owner` is the type that holds the field.
pub fn constants(index: usize, field: &Field, owner: &Ident) -> TokenStream {
    let Field {
        ident,
        ty,
        docs,
        settings,
        settings_text,
        property: property_settings,
        is_incomplete: _,
    } = field;
    // Without `..`, so that a new setting cannot be forgotten here.
    let ArgSettings {
        rename: _,
        aliases,
        default,
        apply_defaults,
        flatten,
        env,
        vars,
        ini,
        fallback,
        no_log,
        removal,
        version_added,
        context,
        documented_keys,
        from_fragment,
    } = settings;
    let codec = codec_name(index);
    let decl = decl_name(index);
    // With the type's own span, so that an unsupported type is underlined.
    let new_codec = quote_spanned!(ty.span()=> __rt::codec::<#ty>());

    let ident = name_of(ident);
    let name = field.name();
    let flatten = flatten.is_some();
    let aliases = aliases.iter().map(alias);
    let default_varies = default.as_ref().is_some_and(Given::may_vary);
    let default = option(default.as_ref().map(|value| given(value, index, owner)));
    let apply_defaults = apply_defaults.is_some();
    let ini = ini
        .iter()
        .map(|IniEntry { section, key }| quote!((#section, #key)));
    let fallback = option(fallback.as_ref().map(|function| {
        let function = replace_self(function, owner);
        quote_spanned!(function.span()=> || #codec.fallback(#function))
    }));
    let no_log = option(no_log.as_ref());
    let removal = option(removal.as_ref());
    let version_added = option(version_added.as_ref());
    let context = option(context.as_ref());
    let documented_keys = option(
        documented_keys
            .as_ref()
            .map(|keys| quote_spanned!(keys.span()=> <#keys as __rt::ModuleArgs>::DECL)),
    );
    let from_fragment = from_fragment.is_some();
    let property = property(property_settings, index, owner);
    quote! {
        const #codec: __rt::Codec<#ty> = #new_codec;
        const #decl: __rt::FieldDecl = __rt::FieldDecl {
            ident: #ident,
            name: #name,
            doc: #docs,
            flatten: #flatten,
            aliases: &[#(#aliases),*],
            default: #default,
            default_varies: #default_varies,
            apply_defaults: #apply_defaults,
            env: &[#(#env),*],
            vars: &[#(#vars),*],
            ini: &[#(#ini),*],
            fallback: #fallback,
            no_log: #no_log,
            removal: #removal,
            version_added: #version_added,
            context: #context,
            documented_keys: #documented_keys,
            from_fragment: #from_fragment,
            settings_text: #settings_text,
            property: #property,
            ..#codec.typed
        };
    }
}

fn property(settings: &PropertySettings, index: usize, owner: &Ident) -> TokenStream {
    let PropertySettings {
        server_name,
        read_as,
        if_missing,
        required_to_create,
        fixed,
        fixed_once_set,
        write_only,
        create_only,
        exact,
        compare,
        computed,
        item_key,
        refers_to,
        link,
        given: all_given,
    } = settings;
    if all_given.is_empty() && server_name.is_none() {
        return quote!(__rt::PropertyDecl::PLAIN);
    }
    let server_name = option(server_name.as_ref());
    let read_as = option(read_as.as_ref());
    let if_missing = option(if_missing.as_ref().map(|value| given(value, index, owner)));
    let required_to_create = required_to_create.is_some();
    let changes = if fixed.is_some() {
        quote!(Never)
    } else if fixed_once_set.is_some() {
        quote!(UntilSet)
    } else {
        quote!(Always)
    };
    let write_only = write_only.is_some();
    let create_only = create_only.is_some();
    let exact = exact.is_some();
    let compare = option(compare.as_ref().map(|function| {
        let function = replace_self(function, owner);
        quote!(|__left, __right| __rt::same_by(#function, __left, __right))
    }));
    let computed = computed.is_some();
    let item_key = option(item_key.as_ref().map(|key| {
        let (codec, ident) = (codec_name(index), name_of(key));
        quote!(__rt::checks::name_in_item(&#codec.typed.ty, #ident))
    }));
    let is_reference = refers_to.is_some();
    let link = option(link.as_ref());
    quote! {
        __rt::PropertyDecl {
            server_name: #server_name,
            read_as: #read_as,
            if_missing: #if_missing,
            required_to_create: #required_to_create,
            changes: __rt::Changeable::#changes,
            write_only: #write_only,
            create_only: #create_only,
            exact: #exact,
            compare: #compare,
            computed: #computed,
            item_key: #item_key,
            is_reference: #is_reference,
            link: #link,
        }
    }
}

fn alias(alias: &Alias) -> TokenStream {
    let name = &alias.name;
    let removal = option(alias.removal.as_ref());
    quote!((#name, #removal))
}

/// A `Literal` for a value of the field at `index`.
pub fn given(value: &Given, index: usize, owner: &Ident) -> TokenStream {
    match value {
        Given::Literal(literal, _) => quote!(#literal),
        Given::Expression(expression) => {
            let codec = codec_name(index);
            let expression = replace_self(expression, owner);
            quote!(__rt::Literal::Computed(|| #codec.given(#expression)))
        }
    }
}

/// The checks that depend on the field's type, each at the token that it is about.
pub fn checks(index: usize, field: &Field) -> TokenStream {
    if field.is_incomplete {
        return TokenStream::new();
    }
    if field.is_flattened() {
        return const_check(
            field.ident.span(),
            quote!(__rt::checks::flatten(__DECL, #index)),
        );
    }
    let decl = decl_name(index);
    let mut checks = const_check(
        field.ty.span(),
        quote!(__rt::checks::supported_type(&#decl)),
    );
    let neighbours = quote!(__rt::checks::variant_options(__DECL, #index));
    checks.extend(const_check(field.ident.span(), neighbours));
    if let Some(value) = &field.settings.default {
        checks.extend(struct_expression_check(value, index));
        checks.extend(const_check(
            value.span(),
            quote!(__rt::checks::default(&#decl)),
        ));
    }
    if let Some(flag) = &field.settings.no_log {
        checks.extend(const_check(flag.span, quote!(__rt::checks::no_log(&#decl))));
    }
    if let Some(flag) = &field.settings.apply_defaults {
        checks.extend(const_check(
            flag.span(),
            quote!(__rt::checks::apply_defaults(&#decl)),
        ));
    }
    if let Some(keys) = &field.settings.documented_keys {
        let call = quote!(__rt::checks::documented_keys(&#decl));
        checks.extend(const_check(keys.span(), call));
    }
    if let Some(value) = &field.property.if_missing {
        checks.extend(const_check(
            value.span(),
            quote!(__rt::checks::if_missing(&#decl)),
        ));
    }
    if let Some(flag) = &field.property.exact {
        checks.extend(const_check(
            flag.span(),
            quote!(__rt::checks::exact(&#decl)),
        ));
    }
    if let Some(key) = &field.property.item_key {
        checks.extend(const_check(
            key.span(),
            quote!(__rt::checks::item_key(&#decl)),
        ));
    }
    if let Some(target) = &field.property.refers_to {
        checks.extend(const_check(
            target.span(),
            quote!(__rt::checks::reference(&#decl)),
        ));
    }
    for name in field.names() {
        let call = quote!(__rt::checks::credential_name(&#decl, #name));
        checks.extend(const_check(name.span(), call));
    }
    checks
}

/// `State::Shown { .. }` cannot stand for a choice, though a struct of suboptions can be written so.
pub fn struct_expression_check(value: &Given, index: usize) -> TokenStream {
    if !value.is_struct_expression() {
        return TokenStream::new();
    }
    let decl = decl_name(index);
    const_check(
        value.span(),
        quote!(__rt::checks::no_variant_with_fields(&#decl)),
    )
}
