//! One module for each subcommand.

pub mod build;
pub mod doc;
pub mod new;
pub mod port;
pub mod run;
