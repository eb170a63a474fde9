//! Pure functions over properties as mappings: reading, comparing and patching them, and the bodies of requests.

pub mod bodies;
pub mod compare;
pub mod forms;
pub mod hashes;
pub mod losses;
pub mod masks;
mod pairing;
pub mod patch;
pub mod reading;
pub mod rules;
pub mod shape;
