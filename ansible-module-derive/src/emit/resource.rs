//! What `#[resource(..)]` emits: names and texts. The modules themselves are generic code in the library.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::LitStr;
use syn::spanned::Spanned;

use super::const_check;
use super::values::option;
use crate::model::args::ArgsStruct;
use crate::model::resource::{Noun, ResourceSettings};

pub fn impls(args: &ArgsStruct, resource: &ResourceSettings) -> TokenStream {
    let ident = &args.ident;
    let decl = decl(args, resource);
    let mut modules = Vec::new();
    for (name, module) in [
        (&resource.one, quote!(One)),
        (&resource.many, quote!(Many)),
        (&resource.info, quote!(Info)),
    ] {
        if let Some(name) = name {
            modules.push(quote_spanned!(name.span()=> __rt::module::<__rt::#module<Self>>()));
        }
    }

    let span = resource.attribute.span();
    let mut checks = const_check(span, quote!(__rt::check_declaration::<#ident>()));
    let mut references = Vec::new();
    for (index, field) in args.fields.iter().enumerate() {
        if let Some(target) = &field.property.refers_to {
            let type_name = target.to_token_stream().to_string();
            let call = quote!(__rt::check_target::<#target>(#type_name));
            checks.extend(const_check(target.span(), call));
            references
                .push(quote_spanned!(target.span()=> __rt::reference::<Self, #target>(#index)));
        }
    }
    quote! {
        #checks

        #[automatically_derived]
        impl __rt::Declaration for #ident {
            const RESOURCE: __rt::ResourceDecl = #decl;
            const MODULES: &[__rt::Plugin] = &[#(#modules),*];
            const REFERENCES: &[__rt::Reference<Self>] = &[#(#references),*];
        }
    }
}

fn decl(args: &ArgsStruct, resource: &ResourceSettings) -> TokenStream {
    let noun = Noun::read(&args.docs).expect("checked");
    let Noun { article, singular } = &noun;
    let plural = match &resource.plural {
        Some(given) => given.value(),
        None => noun.plural(),
    };
    let list_option = resource.list_option().unwrap_or_default();

    let page = |name: &Option<LitStr>, doc: TokenStream| {
        let name = option(name.as_ref());
        quote!(__rt::Page { name: #name, doc: #doc })
    };
    let rest = args.docs.after_first_line();
    // `ansible-doc` leaves the first line out of the page, so the next says again what the module does.
    let one = format!(
        "Manage {article} {singular}.\n\n\
         Brings {article} {singular} into the state that the task describes. A property that the task leaves out stays as it is.\n\n"
    );
    let one = page(&resource.one, quote!(::core::concat!(#one, #rest)));
    let many = format!(
        "Manage a list of {plural}.\n\n\
         Brings the {plural} into the state that a list describes. A property that an item leaves out stays as it is.\n\n"
    );
    let many = page(&resource.many, quote!(::core::concat!(#many, #rest)));
    let mut info = format!("List the {plural}.\n\nReturns the {plural}, and changes nothing.\n");
    if let Some(name) = &resource.many {
        let name = name.value();
        info += &format!(
            "\nThe module `{name}` takes the returned list unchanged, as its option `{list_option}`.\n"
        );
    }
    let info = page(&resource.info, quote!(#info));

    let list_doc = format!("The {plural}.");
    let name_doc = format!("Name of the {singular}.");
    let mut groups: Vec<String> = args.settings.groups.iter().map(LitStr::value).collect();
    if groups.is_empty() {
        groups.extend(resource.default_group());
    }
    let renames = resource.renames.is_some();
    let waits = resource.waits.is_some();
    quote! {
        __rt::ResourceDecl {
            one: #one,
            many: #many,
            info: #info,
            list_option: #list_option,
            list_doc: #list_doc,
            name_doc: #name_doc,
            groups: &[#(#groups),*],
            renames: #renames,
            waits: #waits,
        }
    }
}
