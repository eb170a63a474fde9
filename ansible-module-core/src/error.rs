use std::fmt::{self, Display};

use crate::Value;

/// How much foreign text a message keeps.
pub(crate) const EXCERPT_LIMIT: usize = 500;

/// What a module returns. `Ok` is Ansible's `exit_json`, and `Err` is `fail_json`.
#[doc(alias = "exit_json")]
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a task failed. `?` makes one from any standard error, a `Box<dyn Error>` or a string.
///
/// The task's `msg` is the chain of causes, outermost first.
///
/// ```
/// use ansible_module_core::prelude::*;
///
/// let error = "x".parse::<u16>().context("cannot read the port").unwrap_err();
/// assert_eq!(error.to_string(), "cannot read the port: invalid digit found in string");
///
/// let error = Error::msg("the service is draining").with_field("connections", 12);
/// assert_eq!(error.field("connections"), Some(&Value::Int(12)));
/// ```
#[doc(alias = "fail_json")]
pub struct Error {
    pub(crate) causes: Vec<String>,
    pub(crate) fields: Vec<(&'static str, Value)>,
    /// Foreign text that ends the message. It is cut only after masking, as a cut could split a secret.
    pub(crate) excerpt: Vec<u8>,
}

impl Error {
    /// An error with this message.
    pub fn msg(message: impl Display) -> Self {
        Self {
            causes: vec![message.to_string()],
            fields: Vec::new(),
            excerpt: Vec::new(),
        }
    }

    /// Says what was being done, in front of the message.
    #[must_use]
    pub fn context(mut self, doing: impl Display) -> Self {
        self.causes.insert(0, doing.to_string());
        self
    }

    /// Adds a field to the failed result, for `register` and `failed_when` to read.
    #[must_use]
    pub fn with_field(mut self, name: &'static str, value: impl Into<Value>) -> Self {
        self.fields.retain(|(existing, _)| *existing != name);
        self.fields.push((name, value.into()));
        self
    }

    /// A field of the failed result, such as a command's `rc` or a response's `status`.
    pub fn field(&self, name: &str) -> Option<&Value> {
        self.fields
            .iter()
            .find(|(existing, _)| *existing == name)
            .map(|(_, value)| value)
    }

    /// The causes, without the excerpt.
    pub(crate) fn chain(&self) -> String {
        self.causes.join(": ")
    }
}

impl<'a, E: Into<Box<dyn std::error::Error + 'a>>> From<E> for Error {
    fn from(error: E) -> Self {
        let error = error.into();
        let mut converted = Self::msg(&error);
        for cause in std::iter::successors(error.source(), |cause| cause.source()) {
            let cause = cause.to_string();
            // Many errors already quote their source.
            if !converted.causes.iter().any(|outer| outer.ends_with(&cause)) {
                converted.causes.push(cause);
            }
        }
        converted
    }
}

/// It ends with a command's stderr or a response's body only if that is short. The task's `msg` always has its start.
impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.chain())?;
        match self.excerpt.trim_ascii() {
            excerpt if (1..=EXCERPT_LIMIT).contains(&excerpt.len()) => {
                write!(out, ": {}", String::from_utf8_lossy(excerpt))
            }
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, out)
    }
}

/// Adds `.context(..)` to `Result` and `Option`.
pub trait ErrorContext<T>: sealed::Sealed + Sized {
    /// On failure, puts what was being done in front of the cause.
    fn context(self, doing: impl Display) -> Result<T> {
        self.with_context(|| doing)
    }

    /// The same, with text that is made only on failure.
    fn with_context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<Error>> ErrorContext<T> for Result<T, E> {
    fn with_context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        self.map_err(|error| error.into().context(doing()))
    }
}

impl<T> ErrorContext<T> for Option<T> {
    fn with_context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        self.ok_or_else(|| Error::msg(doing()))
    }
}

mod sealed {
    pub trait Sealed {}
    impl<T, E> Sealed for Result<T, E> {}
    impl<T> Sealed for Option<T> {}
}
