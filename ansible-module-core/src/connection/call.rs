//! One call of a connection's method.

use std::fmt::{self, Display};
use std::sync::PoisonError;
use std::time::Instant;

use super::relay;
use crate::error::located;
use crate::task::settings::DeviceLink;
use crate::task::{Permit, trace};
use crate::value::IntoValue;
use crate::{Dict, Result, Value};

/// A method with its arguments. It is passed to the connection once, and never repeated.
///
/// An error that the device or its plugin reports has the field `code`, as that plugin sets it.
#[must_use = "call `query` or `run`"]
pub struct Call<'a> {
    link: &'a DeviceLink,
    method: String,
    args: Vec<Value>,
    kwargs: Dict,
}

impl<'a> Call<'a> {
    pub(super) fn new(link: &'a DeviceLink, method: &str) -> Self {
        Self {
            link,
            method: method.to_owned(),
            args: Vec::new(),
            kwargs: Dict::new(),
        }
    }

    /// Adds a positional argument.
    pub fn arg(mut self, value: impl IntoValue) -> Self {
        self.args.push(value.into());
        self
    }

    /// Sets a keyword argument.
    pub fn kwarg(mut self, name: &str, value: impl IntoValue) -> Self {
        self.kwargs.insert(name, value);
        self
    }

    /// Makes a call that changes something, and gives what the method returns.
    #[track_caller]
    pub fn run(&self, _permit: &Permit) -> Result<Value> {
        self.query().map_err(|error| {
            // Most `httpapi` plugins give the status as the code.
            match error.field("code") {
                Some(&Value::Int(status @ 400..500)) => error.refused_with(status as u16),
                _ => error,
            }
        })
    }

    /// Makes a call that changes nothing, and gives what the method returns. It runs in a dry run too.
    #[track_caller]
    pub fn query(&self) -> Result<Value> {
        let started = Instant::now();
        let outcome = match self.link {
            DeviceLink::Relay(stream) => {
                let stream = stream.lock().unwrap_or_else(PoisonError::into_inner);
                relay::call(&stream, &self.method, &self.args, &self.kwargs)
            }
            DeviceLink::StandIn(device) => {
                let mut answer = device.lock().unwrap_or_else(PoisonError::into_inner);
                answer(&self.method, &self.args, &self.kwargs)
            }
        };
        let duration = started.elapsed();

        let ending = match &outcome {
            Ok(_) => "answered".to_owned(),
            Err(error) => error.chain(),
        };
        trace::record(format_args!(
            "{}: {ending} in {duration:.1?}",
            AsInPython(self)
        ));
        located(outcome.map_err(|error| error.context(format!("{} failed", self.method))))
    }
}

struct AsInPython<'a>(&'a Call<'a>);

impl Display for AsInPython<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Call {
            method,
            args,
            kwargs,
            ..
        } = self.0;
        let mut arguments: Vec<String> = args.iter().map(Value::to_string).collect();
        for (name, value) in kwargs {
            arguments.push(format!("{name}={value}"));
        }
        write!(out, "{method}({})", arguments.join(", "))
    }
}
