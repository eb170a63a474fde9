//! One module for each subcommand.

pub mod build;
pub mod completions;
pub mod doc;
pub mod new;
pub mod port;
pub mod run;
