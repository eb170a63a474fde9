//! Reducing reqwest's errors to their cause, and to whether another attempt could succeed.

use std::error::Error;
use std::fmt;
use std::io::{self, ErrorKind};

use super::tls;

/// The kind of every error that may pass by itself.
const TRANSIENT: ErrorKind = ErrorKind::ConnectionAborted;

#[derive(Debug)]
struct ClosedEarly;

impl fmt::Display for ClosedEarly {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("the connection closed before the response was complete")
    }
}

impl Error for ClosedEarly {}

pub fn is_transient(error: &io::Error) -> bool {
    error.kind() == TRANSIENT
}

pub fn is_early_close(error: &io::Error) -> bool {
    error
        .get_ref()
        .is_some_and(|inner| inner.is::<ClosedEarly>())
}

/// The result leaves out the URL that reqwest quotes, in which parsing may have disguised a secret.
pub fn explain(error: &reqwest::Error) -> io::Error {
    let mut is_network_failure = error.is_dns();
    let mut cause: &(dyn Error + 'static) = error;

    while let Some(inner) = source(cause) {
        cause = inner;
        if let Some(error) = cause.downcast_ref::<rustls::Error>() {
            return io::Error::other(tls::explain(error));
        }
        if let Some(error) = cause.downcast_ref::<hyper::Error>() {
            if error.is_incomplete_message() || error.is_canceled() {
                return io::Error::new(TRANSIENT, ClosedEarly);
            }
            if error.is_parse() {
                return io::Error::other(format!("the response is not valid HTTP: {error}"));
            }
        }
        if let Some(error) = cause.downcast_ref::<io::Error>() {
            if error.kind() == ErrorKind::UnexpectedEof {
                return io::Error::new(TRANSIENT, ClosedEarly);
            }
            is_network_failure |= error.raw_os_error().is_some();
        }
    }

    if is_network_failure {
        io::Error::new(TRANSIENT, cause.to_string())
    } else {
        io::Error::other(cause.to_string())
    }
}

/// An `io::Error`'s own `source` skips the error that it wraps.
fn source<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref::<io::Error>() {
        Some(wrapper) => Some(wrapper.get_ref()?),
        None => error.source(),
    }
}
