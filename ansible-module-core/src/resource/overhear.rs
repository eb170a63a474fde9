//! Learning what [`Resource::read`](super::Resource::read) has been told by the server.
//!
//! `read` returns typed properties, which have no place for an undeclared key or a value that does not fit. So while it
//! runs, `Properties::from_server` leaves those here. A set needs none of this, since it returns a [`Stored`] itself.

use std::any::TypeId;
use std::cell::RefCell;

use super::data::reading::Reading;
use super::{Properties, Stored};
use crate::Result;

struct Listener {
    properties: TypeId,
    heard: Vec<Reading>,
}

thread_local! {
    static LISTENER: RefCell<Option<Listener>> = const { RefCell::new(None) };
}

/// Stops the listening in a panic too.
struct Listening;

impl Drop for Listening {
    fn drop(&mut self) {
        LISTENER.set(None);
    }
}

pub fn during<P: Properties>(
    read: impl FnOnce() -> Result<Option<P>>,
) -> Result<Option<Stored<P>>> {
    let _listening = Listening;
    LISTENER.set(Some(Listener {
        properties: TypeId::of::<P>(),
        heard: Vec::new(),
    }));
    let Some(properties) = read()? else {
        return Ok(None);
    };
    let heard = LISTENER
        .take()
        .map(|listener| listener.heard)
        .unwrap_or_default();

    // Of several objects, there is no telling which one was returned.
    let is_certain = heard.len() == 1;
    let mut stored = Stored::from(properties);
    for reading in heard {
        if is_certain {
            stored.object = reading.object;
            stored.misfits = reading.misfits;
        } else {
            stored.misfits.extend(
                reading
                    .misfits
                    .into_iter()
                    .map(|misfit| misfit.without_value()),
            );
        }
    }
    Ok(Some(stored))
}

/// Hands over a reading of a `P`. Gives it back if nobody is listening.
pub fn offer<P: Properties>(reading: Reading) -> Option<Reading> {
    LISTENER.with_borrow_mut(|listener| match listener {
        Some(listener) if listener.properties == TypeId::of::<P>() => {
            listener.heard.push(reading);
            None
        }
        _ => Some(reading),
    })
}
