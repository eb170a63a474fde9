//! What the macros write down about an author's items, and the compile-time checks over it.
//!
//! It is all constant, so that the compiler can run the checks.

#[macro_use]
mod const_flow;

mod check_result;
pub mod checks;
mod const_text;
pub mod credential;
mod deprecation;
mod kind;
mod literal;
mod options;
mod plugin;
mod property;
pub mod result_keys;
mod returns;
mod suggestion;
mod type_decl;
pub mod warnings;

pub use check_result::CheckResult;
pub use const_text::same;
pub use deprecation::{DeprecationDecl, RemovalDecl};
pub use kind::Kind;
pub use literal::Literal;
pub use options::{ConstraintDecl, FieldDecl, FieldPath, StructDecl, Support};
pub use plugin::{Package, PluginDecl, PluginKind, package};
pub use property::{Changeable, PropertyDecl};
pub use returns::{Placement, ReturnDecl, ReturnField};
use suggestion::Suggestion;
pub use type_decl::{ChoiceDecl, FileUse, TypeDecl};
