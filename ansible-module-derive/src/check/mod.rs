//! The checks that span several settings or fields, and need no knowledge of types.

mod args;
mod choices;
mod output;
mod properties;

use proc_macro2::Ident;

pub use args::args;
pub use choices::choices;
pub use output::output;
pub use properties::properties;

use crate::errors::Errors;
use crate::syntax::docs::Docs;

fn require_docs(ident: &Ident, docs: &Docs, errors: &Errors) {
    if docs.is_blank() {
        let message =
            format!("`{ident}` needs a doc comment (`/// ..`), which `ansible-doc` will show");
        errors.at(ident, message);
    }
}
