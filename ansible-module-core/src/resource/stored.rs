//! [`Stored`], a thing's properties together with the rest of what the server said.

use super::Properties;
use super::data::reading::{Misfit, Reading};
use super::properties::{from_options, to_options};
use crate::{Dict, Result, Value};

/// One thing as [`ResourceSet::list`](super::ResourceSet::list) finds it.
///
/// Make it with [`from_server`](Self::from_server) from JSON, or with `.into()` from properties that you have filled in.
pub struct Stored<P> {
    pub(super) properties: P,
    pub(super) object: Option<Dict>,
    pub(super) misfits: Vec<Misfit>,
}

impl<P: Properties> Stored<P> {
    /// Reads the server's JSON object as [`Properties::from_server`] does.
    ///
    /// It keeps the keys that `P` does not declare, so that an update does not lose them. A value that does not fit its
    /// property fails only a task that depends on it.
    #[track_caller]
    pub fn from_server(object: &Value) -> Result<Self> {
        let Reading {
            options,
            object,
            misfits,
        } = Reading::of(P::DECL, object)?;
        Ok(Self {
            properties: from_options(options)?,
            object,
            misfits,
        })
    }

    /// The properties, to fill in one that comes from another request.
    pub fn properties_mut(&mut self) -> &mut P {
        &mut self.properties
    }

    /// The properties, and the same by option name with all else that is known.
    pub(super) fn into_parts(self) -> (P, Reading) {
        let mut reading = Reading {
            options: to_options(&self.properties),
            object: self.object,
            misfits: self.misfits,
        };
        // The author may have made sense of such a value by hand.
        reading
            .misfits
            .retain(|misfit| !misfit.is_given_in(&reading.options));
        (self.properties, reading)
    }
}

impl<P: Properties> From<P> for Stored<P> {
    fn from(properties: P) -> Self {
        Self {
            properties,
            object: None,
            misfits: Vec::new(),
        }
    }
}
