//! [`Stored`], an object's properties together with the rest of what the server said.

use std::sync::atomic::{AtomicBool, Ordering};

use super::data::reading::Reading;
use super::operations::PasswordCheck;
use super::properties::{Properties, from_options, to_options};
use crate::{Dict, Result, Value};

/// One object as it was read.
///
/// Make it with [`from_server`](Self::from_server) from JSON, or with `.into()` from properties that you have filled in.
pub struct Stored<P> {
    properties: P,
    /// Its `options` are outdated while the author can change `properties`.
    reading: Reading,
    lacks_password_check: AtomicBool,
}

impl<P: Properties> Stored<P> {
    /// Reads a server's JSON object, by the server's names for the properties.
    ///
    /// A value in another form, such as `"5"` for a number, is converted. One that does not fit its property fails
    /// only a task that depends on it. The keys that `P` does not declare are kept, so that an update does not lose them.
    #[track_caller]
    pub fn from_server(object: &Value) -> Result<Self> {
        Self::new(Reading::of(P::DECL, object)?)
    }

    /// Reads a response's JSON object, and keeps its `ETag`. It needs the feature `http`.
    ///
    /// The write to the same address then has `If-Match`, so that it cannot undo what someone else has written since.
    #[cfg(feature = "http")]
    #[track_caller]
    pub fn from_response(response: &crate::http::Response) -> Result<Self> {
        Ok(Self::from_server(&response.json()?)?.with_version_of(response))
    }

    #[cfg(feature = "http")]
    pub(crate) fn with_version_of(mut self, response: &crate::http::Response) -> Self {
        self.reading.version = response.version();
        self
    }

    /// An object of which a listing shows only the name. A task that needs more calls `read`.
    pub fn unread() -> Result<Self> {
        Ok(Self::new(Reading::default())?.into_summary())
    }

    /// Says that this is only a part of the object.
    pub(crate) fn into_summary(mut self) -> Self {
        self.reading.is_summary = true;
        self
    }

    /// The properties.
    pub fn properties(&self) -> &P {
        &self.properties
    }

    /// The properties, to fill in one that comes from another request.
    pub fn properties_mut(&mut self) -> &mut P {
        &mut self.properties
    }

    /// The properties, for a module to return.
    pub fn into_properties(self) -> P {
        self.properties
    }

    /// The answer of a resource that has no check of passwords. A dry run has to tell that from a check that fails.
    pub(crate) fn without_password_check(&self) -> PasswordCheck {
        self.lacks_password_check.store(true, Ordering::Relaxed);
        PasswordCheck::Differs
    }

    pub(crate) fn lacks_password_check(&self) -> bool {
        self.lacks_password_check.load(Ordering::Relaxed)
    }

    pub(crate) fn object(&self) -> Option<&Dict> {
        self.reading.object.as_ref()
    }

    pub(crate) fn new(reading: Reading) -> Result<Self> {
        Ok(Self {
            properties: from_options(reading.options.clone())?,
            reading,
            lacks_password_check: AtomicBool::new(false),
        })
    }

    pub(crate) fn into_reading(self) -> Reading {
        let mut reading = self.reading;
        reading.options = to_options(&self.properties);
        // The author may have made sense of such a value by hand.
        reading
            .misfits
            .retain(|misfit| !misfit.is_given_in(&reading.options));
        reading
    }
}

impl<P: Properties> From<P> for Stored<P> {
    fn from(properties: P) -> Self {
        Self {
            properties,
            reading: Reading::default(),
            lacks_password_check: AtomicBool::new(false),
        }
    }
}

/// A key of the server's own object, declared or not: `stored["id"]`. It is null if there is none.
impl<P> std::ops::Index<&str> for Stored<P> {
    type Output = Value;

    fn index(&self, key: &str) -> &Value {
        match &self.reading.object {
            Some(object) => &object[key],
            None => &Value::Null,
        }
    }
}
