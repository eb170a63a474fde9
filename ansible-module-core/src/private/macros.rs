//! What the code that the macros generate may name.

pub use serde_core::{Serialize, Serializer};
pub use serde_json;

pub use crate::declaration::checks::mentions;

pub use crate::declaration::{
    Changeable, ChoiceDecl, ConstraintDecl, DeprecationDecl, FieldDecl, Kind, Literal, Placement,
    PropertyDecl, RemovalDecl, ReturnDecl, ReturnField, StructDecl, Support, TypeDecl, checks,
    package, warnings,
};
pub use crate::declared::checks::{check_declaration, check_target};
pub use crate::declared::declaration::{Declaration, Page, Reference, ResourceDecl, reference};
pub use crate::declared::{Info, Many, One};
pub use crate::executable::main;
pub use crate::executable::registry::{Registry, check_plugins, count_plugins, join_plugins};
pub use crate::plugin::Plugin;
pub use crate::plugin::module::module;
#[cfg(feature = "controller")]
pub use crate::plugin::{
    action::action,
    function::{Function, Returns, filter, returns, returns_boolean, test},
    inventory::inventory,
    lookup::lookup,
};
pub use crate::resource::Properties;
pub use crate::resource::properties::{compared_type, same_by, to_result};
pub use crate::types::codec::{Codec, codec, given_for, validate_with};
pub use crate::types::from_output::{FromOutput, read_as_option};
pub use crate::types::output::{OutputCodec, output_codec};
pub use crate::types::output_fields::{assemble, take_field};
pub use crate::types::variants::{Variant, choose, no_variant, tagged};
pub use crate::types::{
    ArgType, Choices, FileContents, Mismatch, ModuleArgs, ModuleOutput, OutputType, into_dict,
};
pub use crate::{Dict, Result, Value};
