//! Values in attributes: JSON-like literals, which are checked at compile time, or Rust expressions.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use syn::parse::{Parse, ParseStream};
use syn::spanned::Spanned;
use syn::token::{Brace, Bracket, Paren};
use syn::{ExprPath, Lit, LitStr, Token, braced, bracketed};

use crate::errors::Errors;

pub enum Literal {
    Null,
    Bool(bool),
    Int(i128),
    Float(f64),
    Str(String),
    List(Vec<Literal>),
    Dict(Vec<(String, Literal)>),
}

/// A value where an expression will do too.
pub enum Given {
    Literal(Literal, Span),
    Expression(TokenStream),
}

impl Given {
    pub fn read(tokens: TokenStream) -> Self {
        match syn::parse2(tokens.clone()) {
            Ok(literal) => Self::Literal(literal, tokens.span()),
            Err(_) => Self::Expression(tokens),
        }
    }

    pub fn span(&self) -> Span {
        match self {
            Self::Literal(_, span) => *span,
            Self::Expression(tokens) => tokens.span(),
        }
    }

    /// Whether it is written as `Path { .. }`.
    pub fn is_struct_expression(&self) -> bool {
        let Self::Expression(tokens) = self else {
            return false;
        };
        let mut tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
        let ends_in_braces = matches!(tokens.pop(), Some(TokenTree::Group(last)) if last.delimiter() == Delimiter::Brace);
        ends_in_braces && syn::parse2::<ExprPath>(tokens.into_iter().collect()).is_ok()
    }

    /// Whether the value may depend on when and where it is computed, as `SystemTime::now()` does.
    pub fn may_vary(&self) -> bool {
        match self {
            Self::Literal(..) => false,
            Self::Expression(tokens) => calls_function(tokens),
        }
    }
}

/// The methods of the standard library that look at the clock or the disk.
const ASKING_METHODS: [&str; 7] = [
    "canonicalize",
    "elapsed",
    "exists",
    "is_dir",
    "is_file",
    "metadata",
    "read_link",
];

/// Other methods, and constructors, do not count, since they work only on what they are given.
///
/// It reads tokens and not syntax, so that it sees into `vec![..]` and `format!(..)`.
fn calls_function(tokens: &TokenStream) -> bool {
    let tokens: Vec<TokenTree> = tokens.clone().into_iter().collect();
    for (position, token) in tokens.iter().enumerate() {
        let found = match token {
            TokenTree::Group(group) => calls_function(&group.stream()),
            TokenTree::Ident(name) => {
                let is_method = matches!(&tokens[..position], [.., last] if is_punct(last, '.'));
                let may_vary = if is_method {
                    ASKING_METHODS.iter().any(|method| name == method)
                } else {
                    !is_constructor(name)
                };
                starts_call(&tokens[position + 1..]) && may_vary
            }
            TokenTree::Punct(_) | TokenTree::Literal(_) => false,
        };
        if found {
            return true;
        }
    }
    false
}

/// `(..)` or `::<`.
fn starts_call(tokens: &[TokenTree]) -> bool {
    match tokens {
        [TokenTree::Group(group), ..] => group.delimiter() == Delimiter::Parenthesis,
        [first, _, third, ..] => is_punct(first, ':') && is_punct(third, '<'),
        _ => false,
    }
}

fn is_punct(token: &TokenTree, character: char) -> bool {
    matches!(token, TokenTree::Punct(punct) if punct.as_char() == character)
}

fn is_constructor(name: &Ident) -> bool {
    let name = name.to_string();
    matches!(name.as_str(), "new" | "default" | "from")
        || name.starts_with("from_")
        || name.starts_with(char::is_uppercase)
}

impl Literal {
    /// Reads a value where only a literal will do.
    pub fn read(tokens: TokenStream, errors: &Errors) -> Option<Self> {
        let literal = syn::parse2(tokens.clone()).ok();
        if literal.is_none() {
            let examples = r#"`"text"`, `5`, `[1, 2]` or `{"key": true}`"#;
            errors.at(tokens, format!("expected a literal, such as {examples}"));
        }
        literal
    }
}

impl Parse for Literal {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        if input.peek(Bracket) {
            list(input)
        } else if input.peek(Brace) {
            dict(input)
        } else if input.peek(Lit) {
            scalar(input)
        } else {
            word(input)
        }
    }
}

/// `null`, or `vec![..]` for a list.
fn word(input: ParseStream<'_>) -> syn::Result<Literal> {
    let word: Ident = input.parse()?;
    if word == "null" {
        return Ok(Literal::Null);
    }
    input.parse::<Token![!]>()?;
    if word != "vec" || input.peek(Paren) {
        return Err(input.error("expected a literal"));
    }
    list(input)
}

fn list(input: ParseStream<'_>) -> syn::Result<Literal> {
    let inside;
    bracketed!(inside in input);
    let items = inside.parse_terminated(Literal::parse, Token![,])?;
    Ok(Literal::List(items.into_iter().collect()))
}

fn dict(input: ParseStream<'_>) -> syn::Result<Literal> {
    let inside;
    braced!(inside in input);
    let entries = inside.parse_terminated(entry, Token![,])?;
    Ok(Literal::Dict(entries.into_iter().collect()))
}

fn entry(input: ParseStream<'_>) -> syn::Result<(String, Literal)> {
    let key: LitStr = input.parse()?;
    input.parse::<Token![:]>()?;
    Ok((key.value(), input.parse()?))
}

fn scalar(input: ParseStream<'_>) -> syn::Result<Literal> {
    match input.parse()? {
        Lit::Str(text) => Ok(Literal::Str(text.value())),
        Lit::Bool(flag) => Ok(Literal::Bool(flag.value)),
        Lit::Int(number) => Ok(Literal::Int(number.base10_parse()?)),
        Lit::Float(number) if number.base10_parse().is_ok_and(f64::is_finite) => {
            Ok(Literal::Float(number.base10_parse()?))
        }
        _ => Err(input.error("expected a literal")),
    }
}

#[cfg(test)]
mod tests {
    use quote::quote;

    use super::*;

    #[test]
    fn json_is_a_literal() {
        for tokens in [
            quote!(-1),
            quote!(vec![1.5, null]),
            quote!({"a": [true, "b"],}),
        ] {
            assert!(matches!(Given::read(tokens), Given::Literal(..)));
        }
    }

    #[test]
    fn only_a_functions_result_may_vary() {
        for tokens in [
            quote!(SystemTime::now()),
            quote!(UNIX_EPOCH.elapsed().unwrap().as_secs()),
            quote!(vec![format!("{}", hostname())]),
            quote!(PathBuf::from(env::var("HOME").unwrap())),
            quote!(random::<u8>()),
        ] {
            assert!(Given::read(tokens.clone()).may_vary(), "{tokens}");
        }
        for tokens in [
            quote!(limits::HIGH * (1 + 1)),
            quote!(Even(2)),
            quote!(BTreeMap::<String, u32>::new()),
            quote!(Parsed::from("::1".parse::<Ipv6Addr>().unwrap())),
            quote!(<u8 as Default>::default()),
        ] {
            assert!(!Given::read(tokens.clone()).may_vary(), "{tokens}");
        }
    }

    #[test]
    fn anything_else_is_an_expression() {
        for tokens in [
            quote!(1 + 1),
            quote!([LIMIT]),
            quote!([0; 3]),
            quote!("a".into()),
        ] {
            assert!(matches!(Given::read(tokens), Given::Expression(_)));
        }
    }
}
