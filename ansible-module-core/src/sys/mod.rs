//! The operating system. All of the crate's unsafe code is here.
#![allow(unsafe_code)]

pub mod accounts;
#[cfg(feature = "files")]
pub mod attributes;
mod c;
#[cfg(feature = "command")]
pub mod process;
pub mod stdio;
pub mod sudden_exit;

use std::hash::{BuildHasher, RandomState};
use std::io;

fn check<T: PartialOrd + Default>(returned: T) -> io::Result<T> {
    if returned < T::default() {
        Err(io::Error::last_os_error())
    } else {
        Ok(returned)
    }
}

/// An unguessable part for a temporary file's name.
pub fn random_suffix() -> String {
    format!("{:016x}", RandomState::new().hash_one(std::process::id()))
}
