//! Finding out what is at a path: safely, and in a dry run as earlier steps would have left it.

pub mod content;
pub mod dry_run;
pub mod earlier;
pub mod entry;
pub mod other_writers;
pub mod pinned;
pub mod snapshot;
pub mod trust;
pub mod view;
