//! [`Error`], the reason that a task failed, and `.context(..)` for adding to it.

use std::borrow::Cow;
use std::fmt::{self, Display};
use std::panic::Location;

use crate::value::{IntoValue, Value};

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
///
/// `?` cannot convert a `Box<dyn Error + Send + Sync>`. Use [`Error::from_boxed`] for that.
#[doc(alias = "fail_json")]
pub struct Error {
    /// The messages, outermost first.
    pub(crate) causes: Vec<String>,
    /// What the failed result has beside `msg`.
    pub(crate) fields: Vec<(Cow<'static, str>, Value)>,
    /// Foreign text that ends the message. It is cut only after masking, as a cut could split a secret.
    pub(crate) excerpt: Vec<u8>,
    /// Boxed, since every `Result` is as large as its error.
    pub(crate) details: Box<Details>,
}

/// What only the task's result needs to know of an error.
#[derive(Default)]
pub(crate) struct Details {
    /// Whether `stdout` and `stderr` among the fields break off at an arbitrary byte.
    pub output_is_cut_off: bool,
    /// Present if the server has turned a write down, and so will not carry it out later.
    pub refusal: Option<Refusal>,
    /// Why a twin's Python module is to run in its place.
    pub obstacle: Option<Obstacle>,
    /// What the user can do about it, for the very end of the message.
    pub advice: Option<&'static str>,
    /// Where in the author's source it arose, and then where it was passed on.
    pub places: Vec<&'static Location<'static>>,
}

/// Why a server has turned a write down.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Refusal {
    /// It does not go with what the server holds now.
    Conflict,
    NotFound,
    Other,
}

/// A reason for which a module has done nothing.
#[derive(Clone, Copy)]
pub(crate) enum Obstacle {
    HandedBack,
    NoSandbox,
}

impl Error {
    /// An error with this message.
    #[track_caller]
    pub fn msg(message: impl Display) -> Self {
        let error = Self {
            causes: vec![message.to_string()],
            fields: Vec::new(),
            excerpt: Vec::new(),
            details: Box::default(),
        };
        error.at(Location::caller())
    }

    /// Hands a twin's task back to the Python module, as for an option that is not ported yet.
    ///
    /// Return it before the first change. After one, or in a module that has no Python twin, the task fails.
    ///
    /// ```
    /// use ansible_module_core::prelude::*;
    ///
    /// fn check_is_ported(backup: bool) -> Result<()> {
    ///     if backup {
    ///         return Err(Error::hand_back("`backup` is not ported yet"));
    ///     }
    ///     Ok(())
    /// }
    /// ```
    #[track_caller]
    pub fn hand_back(reason: impl Display) -> Self {
        let mut error = Self::msg(reason);
        error.details.obstacle = Some(Obstacle::HandedBack);
        error
    }

    /// Converts a `Box<dyn Error + Send + Sync>`, and keeps its chain of causes.
    ///
    /// Rust allows no `From` for this type beside the one for all standard errors.
    ///
    /// ```
    /// use ansible_module_core::prelude::*;
    ///
    /// fn connect() -> Result<(), Box<dyn std::error::Error + Send + Sync>> {
    ///     Err("no route to host".into())
    /// }
    ///
    /// let error = connect().map_err(Error::from_boxed).unwrap_err();
    /// assert_eq!(error.to_string(), "no route to host");
    /// ```
    #[track_caller]
    pub fn from_boxed(error: Box<dyn std::error::Error + Send + Sync + '_>) -> Self {
        Self::with_causes(&*error)
    }

    /// An error with the messages of a standard error and of all its sources.
    #[track_caller]
    fn with_causes(error: &dyn std::error::Error) -> Self {
        let mut converted = Self::msg(error);
        let mut source = error.source();
        while let Some(cause) = source {
            let message = cause.to_string();
            // Many errors already quote their source.
            let is_quoted = converted
                .causes
                .iter()
                .any(|outer| outer.ends_with(&message));
            if !is_quoted {
                converted.causes.push(message);
            }
            source = cause.source();
        }
        converted
    }

    /// Says what was being done, in front of the message.
    #[must_use]
    #[track_caller]
    pub fn context(mut self, doing: impl Display) -> Self {
        self.causes.insert(0, doing.to_string());
        self.at(Location::caller())
    }

    /// Adds a field to the failed result, for `register` and `failed_when` to read.
    #[must_use]
    pub fn with_field(mut self, name: &'static str, value: impl IntoValue) -> Self {
        self.fields.retain(|(existing, _)| *existing != name);
        self.fields.push((name.into(), value.into()));
        self
    }

    /// Says that the server has turned the change down, as when it rolls a transaction back.
    ///
    /// A [resource](crate::resource) is then read again, and is not `changed` if it is as before. The HTTP client says
    /// this by itself of a write that is answered with a status from 400 to 499.
    #[must_use]
    pub fn refused(mut self) -> Self {
        self.details.refusal = Some(Refusal::Other);
        self
    }

    /// Says that the server has turned the change down because of what it holds now, and has written none of it.
    ///
    /// A [resource](crate::resource) is then read and planned again, and a delete is tried again after the others. The
    /// HTTP client says this by itself of the statuses 409 and 412.
    #[must_use]
    pub fn conflict(mut self) -> Self {
        self.details.refusal = Some(Refusal::Conflict);
        self
    }

    /// Marks the error of a write by its HTTP status.
    pub(crate) fn refused_with(mut self, status: u16) -> Self {
        self.details.refusal = match status {
            409 | 412 => Some(Refusal::Conflict),
            404 | 410 => Some(Refusal::NotFound),
            400..500 => Some(Refusal::Other),
            _ => None,
        };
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

    /// Notes a place that the error has passed, if that is in the author's source.
    fn at(mut self, place: &'static Location<'static>) -> Self {
        if is_authors(place) && self.details.places.last() != Some(&place) {
            self.details.places.push(place);
        }
        self
    }
}

/// Gives a failure the place of the call. A `#[track_caller]` function of the toolkit ends with this.
#[track_caller]
pub(crate) fn located<T>(result: Result<T>) -> Result<T> {
    let place = Location::caller();
    result.map_err(|error| error.at(place))
}

/// Whether a place is outside this crate and the standard library.
fn is_authors(place: &Location<'_>) -> bool {
    let own_folder = file!().trim_end_matches("error.rs");
    !place.file().starts_with(own_folder) && !place.file().contains("library/core/src/")
}

impl<'a, E: Into<Box<dyn std::error::Error + 'a>>> From<E> for Error {
    #[track_caller]
    fn from(error: E) -> Self {
        let boxed = error.into();
        Self::with_causes(&*boxed)
    }
}

/// It ends with a command's stderr or a response's body only if that is short. The task's `msg` always has its start.
impl Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.chain())?;

        let excerpt = self.excerpt.trim_ascii();
        if !excerpt.is_empty() && excerpt.len() <= EXCERPT_LIMIT {
            write!(out, ": {}", String::from_utf8_lossy(excerpt))?;
        }
        Ok(())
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
    #[track_caller]
    fn context(self, doing: impl Display) -> Result<T> {
        self.with_context(|| doing)
    }

    /// The same, with text that is made only on failure.
    #[track_caller]
    fn with_context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T>;
}

impl<T, E: Into<Error>> ErrorContext<T> for Result<T, E> {
    fn with_context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        // Not `map_err`: inside a closure, the caller's place is lost.
        match self {
            Ok(value) => Ok(value),
            Err(error) => Err(error.into().context(doing())),
        }
    }
}

impl<T> ErrorContext<T> for Option<T> {
    fn with_context<D: Display>(self, doing: impl FnOnce() -> D) -> Result<T> {
        match self {
            Some(value) => Ok(value),
            None => Err(Error::msg(doing())),
        }
    }
}

mod sealed {
    pub trait Sealed {}
    impl<T, E> Sealed for Result<T, E> {}
    impl<T> Sealed for Option<T> {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_boxed_error_keeps_its_causes() {
        #[derive(Debug)]
        struct Outer(std::io::Error);

        impl Display for Outer {
            fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("outer")
            }
        }

        impl std::error::Error for Outer {
            fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
                Some(&self.0)
            }
        }

        let error = Error::from_boxed(Box::new(Outer(std::io::Error::other("inner"))));
        assert_eq!(error.to_string(), "outer: inner");
    }
}
