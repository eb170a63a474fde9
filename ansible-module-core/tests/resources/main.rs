//! Resources, against servers that live in memory.

#[path = "../simulated/mod.rs"]
mod simulated;

mod at_once;
mod awkward;
mod awkward_lists;
mod batches;
mod defaults;
mod examples;
mod fake;
mod items;
mod ordering;
mod other_writers;
mod plays;
mod properties;
mod purging;
mod read_only;
mod reading;
mod replacing;
mod requests;
mod server;
mod sets;
mod thing;
mod updating;
mod waiting;
