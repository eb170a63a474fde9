//! The Rust types that options and results can have.

mod clearable;
pub mod codec;
mod collections;
mod controller_file;
mod custom;
mod duration;
pub mod fits;
pub mod from_output;
mod mismatch;
pub mod output;
pub mod output_fields;
mod scalars;
mod secret;
mod special;
pub mod variants;

pub use clearable::Clearable;
pub use controller_file::{ControllerFile, ControllerTemplate, FileContents};
pub use custom::{CustomArg, Parsed};
pub use mismatch::{Mismatch, into_dict};
pub use output::{ModuleOutput, OutputType};
pub use secret::Secret;
pub use special::{BitSize, ByteSize, JsonArg, JsonText};

use crate::Value;
use crate::declaration::{StructDecl, TypeDecl};

/// A type that an option can have. The type decides what Ansible is told about the option.
///
/// Do not implement it: derive [`Choices`] or [`ModuleArgs`], implement [`CustomArg`], or use [`Parsed`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be the type of an option",
    label = "unsupported type",
    note = "use `String`, `bool`, a number, `PathBuf`, `Value`, `Dict`, or a `Vec`, map, `Option` or `Secret` of these",
    note = "a reference will not do; use an owned value, with `.clone()` if need be",
    note = "derive `Choices` on an enum or `ModuleArgs` on a struct",
    note = "for a type with `FromStr`, wrap it in `Parsed<..>`; for a type of your own, implement `CustomArg`"
)]
pub trait ArgType: Sized {
    /// What Ansible is told about an option of this type.
    #[doc(hidden)]
    const TYPE: TypeDecl;

    /// Takes a value that has been validated against `TYPE`.
    #[doc(hidden)]
    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch>;

    /// The value as a task would write it.
    #[doc(hidden)]
    fn to_arg(&self) -> Value;
}

/// A struct of options: a module's, a block of suboptions, or a group to flatten. Derive it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` declares no options",
    note = "add `#[derive(ModuleArgs)]` to it"
)]
pub trait ModuleArgs: ArgType {
    /// Its options and their constraints.
    #[doc(hidden)]
    const DECL: &'static StructDecl;
}

/// An enum whose variants are an option's choices. Derive it.
pub trait Choices: ArgType {
    /// The choice as a playbook spells it.
    fn as_str(&self) -> &'static str;
}
