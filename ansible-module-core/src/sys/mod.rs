//! The operating system. All of the crate's unsafe code is here.
#![allow(unsafe_code)]

pub mod accounts;
#[cfg(feature = "files")]
pub mod clock;
#[cfg(any(target_os = "macos", test))]
mod directory;
#[cfg(feature = "files")]
pub mod file_flags;
#[cfg(any(not(target_os = "macos"), feature = "http"))]
pub mod name_service;
pub mod places;
#[cfg(feature = "command")]
pub mod process;
pub mod range_lock;
#[cfg(feature = "files")]
pub mod reference;
pub mod sandbox;
pub mod stdio;
pub mod sudden_exit;
#[cfg(feature = "files")]
pub mod umask;
#[cfg(feature = "files")]
pub mod xattr;

use std::hash::{BuildHasher, RandomState};
use std::io;

/// Turns the negative number with which a C function fails into the error that `errno` names.
fn check<T: PartialOrd + From<i8>>(returned: T) -> io::Result<T> {
    if returned < T::from(0) {
        Err(io::Error::last_os_error())
    } else {
        Ok(returned)
    }
}

/// An unguessable part for a temporary file's name.
pub fn random_suffix() -> String {
    // The standard library seeds its hashers from the system.
    let number = RandomState::new().hash_one(std::process::id());
    format!("{number:016x}")
}
