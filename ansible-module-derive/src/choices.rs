//! `#[derive(Choices)]`.

use proc_macro2::{Ident, TokenStream};
use quote::{ToTokens, quote};
use syn::ext::IdentExt;
use syn::{Data, DeriveInput, Fields, LitStr, Variant};

use crate::emit::{scoped, serialize_as_output};
use crate::errors::Errors;
use crate::syntax::Grammar;
use crate::syntax::docs::Docs;
use crate::syntax::literal::integer;

const GRAMMAR: Grammar = Grammar {
    attribute: "choice",
    once: &["rename"],
    repeatable: &[],
    hints: &[(
        "value",
        "write `rename = \"..\"`, or `Variant = 1` for an integer",
    )],
};

struct Choice<'a> {
    ident: &'a Ident,
    docs: Docs,
    spelling: String,
    number: Option<i128>,
    source: TokenStream,
}

pub fn expand(input: &DeriveInput, errors: &Errors) -> TokenStream {
    let choices = match &input.data {
        Data::Enum(data) if !data.variants.is_empty() && input.generics.params.is_empty() => data
            .variants
            .iter()
            .map(|variant| read(variant, errors))
            .collect(),
        Data::Enum(_) => {
            errors.at(
                &input.ident,
                "`Choices` needs an enum with at least one variant and no generics",
            );
            Vec::new()
        }
        _ => {
            errors.at(
                &input.ident,
                "`Choices` needs an enum; for a struct of suboptions, derive `ModuleArgs`",
            );
            Vec::new()
        }
    };
    for misplaced in input
        .attrs
        .iter()
        .filter(|attribute| attribute.path().is_ident("choice"))
    {
        errors.at(misplaced.path(), "`#[choice(..)]` belongs on a variant");
    }
    check(&choices, errors);
    if input.generics.params.is_empty() {
        emit(&input.ident, &choices, errors.count() > 0)
    } else {
        TokenStream::new()
    }
}

fn read<'a>(variant: &'a Variant, errors: &Errors) -> Choice<'a> {
    let ident = &variant.ident;
    let spelling = snake_case(&ident.unraw().to_string());
    let mut choice = Choice {
        ident,
        docs: Docs::read(&variant.attrs),
        spelling,
        number: None,
        source: ident.to_token_stream(),
    };
    if !matches!(variant.fields, Fields::Unit) {
        errors.at(
            &variant.fields,
            "a choice cannot hold data; make the data an option of its own",
        );
    }
    if let Some(name) = GRAMMAR
        .read(&variant.attrs, errors)
        .first()
        .and_then(|rename| rename.value::<LitStr>("\"..\"", errors))
    {
        (choice.spelling, choice.source) = (name.value(), name.to_token_stream());
    } else if let Some((_, discriminant)) = &variant.discriminant {
        choice.number = integer(discriminant.to_token_stream());
        match choice.number {
            Some(number) => choice.spelling = number.to_string(),
            None => errors.at(
                discriminant,
                "an integer choice is written as a literal, such as `Variant = 1`",
            ),
        }
    }
    choice
}

fn check(choices: &[Choice<'_>], errors: &Errors) {
    for (position, choice) in choices.iter().enumerate() {
        if let Some(twin) = choices[..position]
            .iter()
            .find(|earlier| earlier.spelling == choice.spelling)
        {
            let (twin, spelling) = (twin.ident, &choice.spelling);
            errors.at(
                &choice.source,
                format!(
                    "`{twin}` is already spelt `{spelling}`; give one of them `#[choice(rename = \"..\")]`"
                ),
            );
        }
    }
    if let Some(odd) = choices
        .iter()
        .find(|choice| choice.number.is_some() != choices[0].number.is_some())
    {
        errors.at(
            odd.ident,
            "choices are all strings or all integers; give every variant a number, or none",
        );
    }
}

/// `BuildDep` is `build_dep`, `HTTPProxy` is `http_proxy`, and `Sha256` is `sha256`.
fn snake_case(name: &str) -> String {
    let letters = Vec::from_iter(name.chars());
    let mut snake = String::new();
    for (position, letter) in letters.iter().enumerate() {
        let previous = position
            .checked_sub(1)
            .map(|before| letters[before])
            .filter(|previous| *previous != '_');
        let before_lower = letters
            .get(position + 1)
            .is_some_and(|next| next.is_lowercase());
        if letter.is_uppercase()
            && previous.is_some_and(|previous| !previous.is_uppercase() || before_lower)
        {
            snake.push('_');
        }
        snake.extend(letter.to_lowercase());
    }
    snake
}

fn emit(ident: &Ident, choices: &[Choice<'_>], has_errors: bool) -> TokenStream {
    // A broken enum takes any value, so that no default is refused on its account.
    let choices = if has_errors { &[] } else { choices };
    let kind = match choices.first() {
        Some(choice) if choice.number.is_some() => quote!(__rt::Kind::Int),
        Some(_) => quote!(__rt::Kind::Str),
        None => quote!(__rt::Kind::Raw),
    };
    let literal = |Choice {
                       number, spelling, ..
                   }: &Choice<'_>| match number {
        Some(number) => quote!(__rt::Literal::Int(#number)),
        None => quote!(__rt::Literal::Str(#spelling)),
    };
    let values = Vec::from_iter(choices.iter().map(literal));
    let variants = Vec::from_iter(choices.iter().map(|choice| choice.ident));
    let docs = choices.iter().map(|choice| &choice.docs);
    let mentions = docs.clone().map(Docs::mentioned_paths);
    let spellings = choices.iter().map(|choice| &choice.spelling);
    let other_spelling = has_errors.then(|| quote!(_ => ""));
    let other_value = has_errors.then(|| quote!(_ => __rt::Literal::Null));
    let serialize = serialize_as_output(ident);
    scoped(quote! {
        #[automatically_derived]
        impl __rt::Choices for #ident {
            fn as_str(&self) -> &'static ::core::primitive::str {
                match *self { #(Self::#variants => #spellings,)* #other_spelling }
            }
        }

        #[automatically_derived]
        impl __rt::ArgType for #ident {
            const TYPE: __rt::TypeDecl = __rt::TypeDecl {
                choices: &[#(__rt::ChoiceDecl { value: #values, doc: #docs, mentions: #mentions }),*],
                ..__rt::TypeDecl::of(#kind)
            };

            fn from_arg(__value: __rt::Value, _: &__rt::FileContents) -> __rt::Result<Self, __rt::Mismatch> {
                __rt::choose(&__value, [#(Self::#variants),*])
            }

            fn to_arg(&self) -> __rt::Value {
                __rt::Literal::to_value(match *self { #(Self::#variants => #values,)* #other_value })
            }
        }

        #[automatically_derived]
        impl __rt::OutputType for #ident {
            const RETURN: __rt::ReturnDecl = __rt::ReturnDecl::of(#kind);

            fn to_output(&self) -> __rt::Value {
                __rt::ArgType::to_arg(self)
            }
        }

        #serialize
    })
}
