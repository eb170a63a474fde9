//! The code behind `ansible-module-core`, which re-exports and documents it. Depend on that crate instead.
//!
//! It stands apart so that it can compile while the macros do.

// Some internals serve only one feature.
#![cfg_attr(not(all(feature = "controller", feature = "files")), allow(dead_code))]

#[cfg(not(unix))]
compile_error!("ansible-module-core supports POSIX systems only");

// The derives name the public crate, and the toolkit uses them.
extern crate self as ansible_module_core;

#[macro_use]
mod const_loop;

#[cfg(feature = "command")]
pub mod command;
mod context;
#[cfg(feature = "controller")]
pub mod controller;
#[allow(missing_docs)]
mod docs;
mod error;
#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "http")]
pub mod http;
#[allow(missing_docs)]
mod mask;
mod module;
#[allow(missing_docs)]
mod output;
mod permit;
#[allow(missing_docs)]
mod runtime;
mod sort;
#[allow(missing_docs)]
mod spec;
mod sys;
#[cfg(feature = "testing")]
pub mod testing;
#[allow(missing_docs)]
mod types;
#[allow(missing_docs)]
mod validate;
#[allow(missing_docs)]
mod value;

pub use context::{Change, Context};
pub use docs::documentation;
pub use error::{Error, ErrorContext, Result};
pub use module::Module;
pub use output::{ModuleOutput, OutputType};
pub use permit::Permit;
pub use runtime::registry::Package;
pub use types::{
    ArgType, BitSize, ByteSize, Choices, ControllerFile, ControllerTemplate, CustomArg, JsonArg,
    JsonText, ModuleArgs, Parsed, Secret,
};
pub use value::{Dict, Value};

/// For generated code and for `cargo ansible`. It may change in any release.
#[doc(hidden)]
pub mod __private {
    pub use serde::{Serialize, Serializer};
    #[cfg(feature = "testing")]
    pub use serde_json;

    #[cfg(feature = "controller")]
    pub use crate::controller::function::{Function, Returns, returns, returns_boolean};
    pub use crate::docs::markup::markup_end;
    pub use crate::output::{
        ModuleOutput, OutputCodec, OutputType, ReturnDecl, ReturnField, check_result_name,
        check_result_type, expected_type, output_codec, reserved_key,
    };
    pub use crate::runtime::arguments::parse as parse_arguments;
    pub use crate::runtime::describe::PROTOCOL;
    pub use crate::runtime::main;
    pub use crate::runtime::registry::{Entry, Registry, check_plugins, package, plugins};
    pub use crate::spec::declaration::{
        ChoiceDecl, ConstraintDecl, FieldDecl, Literal, RemovalDecl, StructDecl, TypeDecl,
    };
    pub use crate::spec::{Kind, OptionSpec, Removal, Spec, checks, credential, mentions};
    pub use crate::types::field::{
        Codec, Mismatch, choose, codec, given_for, into_dict, validate_with,
    };
    pub use crate::types::{ArgType, Choices, ModuleArgs};
    pub use crate::validate::{Mode, Rules, coerce::coerce, redact::redact, validate};
    pub use crate::value::{python, yaml::to_yaml};
    pub use crate::{Dict, Result, Value};
}
