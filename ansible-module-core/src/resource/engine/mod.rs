//! Carrying a task out: read, plan everything, write, and read back.
//!
//! `one.rs` and `list.rs` have the whole course of a task, from top to bottom. The other files are their steps.

mod batch;
mod call;
mod crew;
mod diff;
mod item;
mod list;
mod listing;
mod one;
mod order;
mod phases;
mod plan;
mod prediction;
mod prepare;
mod prepare_list;
mod read_back;
mod recall;
mod remember;
mod state;
mod step;
mod verdict;
mod write;
mod write_list;

pub use item::{Item, name};
pub use state::Engine;
