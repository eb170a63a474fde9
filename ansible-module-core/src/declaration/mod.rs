//! What the macros write down about an author's items, and the compile-time checks over it.
//!
//! It is all constant, so that the compiler can run the checks.

#[macro_use]
mod const_loop;

mod check_result;
pub mod checks;
pub mod credential;
mod kind;
pub mod mentions;
mod options;
mod plugin;
pub mod result_keys;
mod returns;

pub use check_result::{CheckResult, Suggestion};
pub use kind::Kind;
pub use options::{
    ChoiceDecl, ConstraintDecl, Content, FieldDecl, FieldPath, Literal, RemovalDecl, StructDecl,
    TypeDecl, same,
};
pub use plugin::{Package, PluginDecl, PluginKind, package};
pub use returns::{ReturnDecl, ReturnField};
