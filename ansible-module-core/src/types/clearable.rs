//! A value that a task can remove on purpose.

use super::{ArgType, FileContents, Mismatch};
use crate::Value;
use crate::declaration::TypeDecl;

/// A property that a task clears with the empty string, whatever its type.
///
/// `Option<Clearable<u32>>` has three states: left out, `""` and a number. A cleared value is sent
/// to a server as null. In a `BTreeMap<String, Clearable<T>>` it removes its key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Clearable<T> {
    /// There should be no value.
    Cleared,
    /// There should be this value.
    Set(T),
}

#[diagnostic::do_not_recommend]
impl<T: ArgType> ArgType for Clearable<T> {
    const TYPE: TypeDecl = TypeDecl {
        clearable: true,
        ..T::TYPE
    };

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        if value.as_str() == Some("") {
            return Ok(Self::Cleared);
        }
        T::from_arg(value, files).map(Self::Set)
    }

    fn to_arg(&self) -> Value {
        match self {
            Self::Cleared => "".into(),
            Self::Set(value) => value.to_arg(),
        }
    }
}
