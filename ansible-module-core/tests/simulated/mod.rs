//! A server in memory that threads can share, modules for it, and a generator of awkward servers and tasks.
//!
//! Any test crate can have it: `#[path = "../simulated/mod.rs"] mod simulated;`

pub mod generator;
pub mod modules;
pub mod server;
