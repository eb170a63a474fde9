//! The Rust in the README and in the manual, as doctests. `build.rs` lists the pages.
#![cfg(doctest)]

include!(concat!(env!("OUT_DIR"), "/pages.rs"));
