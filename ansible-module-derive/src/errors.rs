use std::cell::RefCell;
use std::fmt::Display;

use proc_macro2::TokenStream;
use quote::ToTokens;

/// Gathers every mistake in an item, so that one `cargo check` reports them all.
#[derive(Default)]
pub struct Errors(RefCell<Vec<syn::Error>>);

impl Errors {
    pub fn at(&self, tokens: impl ToTokens, message: impl Display) {
        self.0
            .borrow_mut()
            .push(syn::Error::new_spanned(tokens, message));
    }

    pub fn count(&self) -> usize {
        self.0.borrow().len()
    }

    pub fn into_tokens(self) -> TokenStream {
        self.0
            .into_inner()
            .iter()
            .map(syn::Error::to_compile_error)
            .collect()
    }
}

/// The end of a message about a misspelt name: the nearest candidate, or else all of them.
pub fn did_you_mean<S: AsRef<str>>(typed: &str, candidates: &[S]) -> String {
    let candidates = Vec::from_iter(candidates.iter().map(AsRef::as_ref));
    let scored = candidates.iter().map(|candidate| {
        (
            edit_distance(typed.as_bytes(), candidate.as_bytes()),
            candidate,
        )
    });
    match scored.min() {
        Some((distance, nearest)) if distance <= typed.len() / 3 + 1 => {
            format!("; did you mean `{nearest}`?")
        }
        Some(_) => format!("; expected one of `{}`", candidates.join("`, `")),
        None => String::new(),
    }
}

/// How many letters must be added, dropped, replaced or swapped with a neighbour. A crate for this
/// would hold up every author's first build.
fn edit_distance(left: &[u8], right: &[u8]) -> usize {
    let mut cost = vec![vec![0; right.len() + 1]; left.len() + 1];
    for row in 0..=left.len() {
        for column in 0..=right.len() {
            cost[row][column] = match (&left[..row], &right[..column]) {
                ([], _) | (_, []) => row + column,
                ([.., a], [.., b]) if a == b => cost[row - 1][column - 1],
                ([.., a, b], [.., c, d]) if (a, b) == (d, c) => 1 + cost[row - 2][column - 2],
                _ => {
                    1 + cost[row - 1][column - 1]
                        .min(cost[row - 1][column])
                        .min(cost[row][column - 1])
                }
            };
        }
    }
    cost[left.len()][right.len()]
}
