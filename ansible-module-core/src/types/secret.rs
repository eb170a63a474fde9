//! The type of a value that must never be shown.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use super::{ArgType, FileContents, Mismatch};
use crate::Value;
use crate::declaration::TypeDecl;
use crate::mask::{Guarded, HIDDEN, Secrets};

/// A value that is masked wherever the module's output would show it: Ansible's `no_log`.
///
/// Displaying or serialising one does not compile, and `Debug` shows no value. [`expose`](Self::expose)
/// gives the value to the code that needs it, and it stays masked from there on.
///
/// ```
/// use ansible_module_core::prelude::*;
///
/// #[derive(ModuleArgs)]
/// struct Login {
///     /// Token for the API.
///     token: Secret<String>,
/// }
///
/// fn header(login: &Login) -> String {
///     format!("Bearer {}", login.token.expose())
/// }
/// ```
#[doc(alias = "no_log")]
#[derive(Clone)]
pub struct Secret<T> {
    value: T,
    guarded: Arc<Guarded>,
}

impl<T: ArgType> Secret<T> {
    /// Masks a value that the module has learnt, such as a stored password or a fresh token.
    ///
    /// It needs no [`Context`](crate::Context), and works on any thread. The value is masked in all that the task
    /// shows, including what was recorded earlier. A `Vec<u8>` counts as text.
    ///
    /// ```
    /// # use ansible_module_core::prelude::*;
    /// fn token_in(answer: &Value) -> Result<Secret<String>> {
    ///     let token = answer["token"].as_str().context("the answer has no token")?;
    ///     Ok(Secret::new(token.to_owned()))
    /// }
    /// ```
    pub fn new(value: T) -> Self {
        let mut secrets = Secrets::default();
        let is_bytes = T::TYPE
            .item
            .is_some_and(|item| item.range == u8::TYPE.range);
        match value.to_arg() {
            // As a list of numbers, each byte would be a secret of its own.
            Value::List(numbers) if is_bytes => {
                let bytes = numbers
                    .iter()
                    .filter_map(Value::as_i64)
                    .map(|byte| byte as u8);
                secrets.add(&Value::Bytes(bytes.collect()));
            }
            other => secrets.add(&other),
        }
        let guarded = Arc::new(Guarded::new(secrets));
        Self { value, guarded }
    }
}

impl<T> Secret<T> {
    /// The real value.
    pub fn expose(&self) -> &T {
        // The secret may be older than this task, as in a static that a filter keeps between calls.
        self.guarded.tell_task();
        &self.value
    }
}

impl<T: PartialEq> PartialEq for Secret<T> {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl<T: Eq> Eq for Secret<T> {}

impl<T: Hash> Hash for Secret<T> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.value.hash(hasher);
    }
}

#[diagnostic::do_not_recommend]
impl<T: ArgType> ArgType for Secret<T> {
    const TYPE: TypeDecl = TypeDecl {
        secret: true,
        ..T::TYPE
    };

    fn from_arg(value: Value, files: &FileContents) -> Result<Self, Mismatch> {
        T::from_arg(value, files)
            .map(Self::new)
            .map_err(Mismatch::without_detail)
    }

    fn to_arg(&self) -> Value {
        self.expose().to_arg()
    }
}

/// Shows no value, so that a struct with a secret in it can derive `Debug`.
impl<T> fmt::Debug for Secret<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "Secret({HIDDEN})")
    }
}

/// Nothing implements this. The impls that ask for it exist to word the compiler's error.
#[diagnostic::on_unimplemented(
    message = "a `Secret` cannot be printed or serialised",
    label = "this would show the secret",
    note = "call `.expose()` where the real value is needed, or leave the secret out"
)]
pub trait SafeToShow {}

#[doc(hidden)]
impl<T: SafeToShow> fmt::Display for Secret<T> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(HIDDEN)
    }
}

#[doc(hidden)]
impl<T: SafeToShow> serde_core::Serialize for Secret<T> {
    fn serialize<S: serde_core::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
