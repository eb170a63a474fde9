//! What `cargo ansible`, and this project's own tests, may use.

pub use crate::declaration::credential::{looks_like_credential, may_hold_credential};
pub use crate::declaration::result_keys::{expected_type, reserved_key};
pub use crate::declaration::{Kind, PluginKind, TypeDecl};
pub use crate::docs::markup::markup_end;
pub use crate::executable::arguments::parse as parse_arguments;
pub use crate::executable::describe::PROTOCOL;
pub use crate::spec::{OptionSpec, Removal, Spec};
pub use crate::validate::coerce::coerce;
pub use crate::validate::redact::redact;
pub use crate::validate::{Mode, Rules, validate};
pub use crate::value::python;
pub use crate::value::yaml::to_yaml;

/// A spec from the arguments of Python's `AnsibleModule(..)`, as JSON.
#[cfg(feature = "files")]
pub fn spec_from_python(arguments: &crate::Value) -> Result<Spec, String> {
    use crate::files::FileOptions;
    use crate::types::ModuleArgs;

    Spec::from_python(arguments, Spec::from(FileOptions::DECL))
}

/// The digest, in hexadecimal digits.
#[cfg(feature = "files")]
pub fn sha256(content: &[u8]) -> String {
    use crate::files::{Algorithm, Checksum};

    let checksum = Checksum::of(content, Algorithm::Sha256).expect("memory can be read");
    checksum.hex().to_owned()
}
