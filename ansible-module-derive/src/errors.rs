//! Collecting an item's errors, and wording those about a misspelt name.

use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// Gathers every error in an item, so that one `cargo check` reports them all.
#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    /// Adds an error that underlines `tokens`.
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        let error = syn::Error::new_spanned(tokens, message);
        self.0.borrow_mut().push(error);
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn any(&self) -> bool {
        self.count() > 0
    }

    /// A macro's output. It has impls even beside errors, so that users of the type add no errors
    /// of their own.
    pub fn after(self, mut impls: TokenStream) -> proc_macro::TokenStream {
        for error in self.0.into_inner() {
            impls.extend(error.into_compile_error());
        }
        impls.into()
    }
}

/// The end of a message about a misspelt name: the nearest candidate, or else all of them.
pub fn did_you_mean(typed: &str, candidates: &[&str]) -> String {
    let nearest = candidates
        .iter()
        .map(|candidate| (strsim::osa_distance(typed, candidate), candidate))
        .min();
    let tolerance = typed.len() / 3 + 1;
    match nearest {
        Some((distance, name)) if distance <= tolerance => format!("; did you mean `{name}`?"),
        Some(_) => format!("; expected one of `{}`", candidates.join("`, `")),
        None => String::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::did_you_mean;

    #[test]
    fn a_near_name_is_suggested_and_otherwise_all_are_listed() {
        let known = ["default", "alias"];
        assert_eq!(did_you_mean("defualt", &known), "; did you mean `default`?");
        assert_eq!(
            did_you_mean("zzz", &known),
            "; expected one of `default`, `alias`"
        );
    }
}
