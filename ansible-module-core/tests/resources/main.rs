//! Resources, against servers that live in memory.

mod awkward;
mod defaults;
mod examples;
mod fake;
mod properties;
mod read_only;
mod reading;
mod replacing;
mod server;
mod sets;
mod thing;
mod updating;
mod waiting;
