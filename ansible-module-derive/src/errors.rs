use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// Gathers every mistake in an item, so that one `cargo check` reports them all.
#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.0.borrow_mut().push(syn::Error::new_spanned(tokens, message));
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0.into_inner().iter().map(syn::Error::to_compile_error).collect()
    }
}

/// The end of a message about a misspelt name: the nearest candidate, or else all of them.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: &[S]) -> String {
    let candidates = Vec::from_iter(candidates.iter().map(AsRef::as_ref));
    let scored =
        candidates.iter().map(|candidate| (strsim::damerau_levenshtein(typed, candidate), candidate));
    match scored.min() {
        Some((distance, nearest)) if distance <= typed.len() / 3 + 1 => {
            format!("; did you mean `{nearest}`?")
        }
        Some(_) => format!("; expected one of `{}`", candidates.join("`, `")),
        None => String::new(),
    }
}
