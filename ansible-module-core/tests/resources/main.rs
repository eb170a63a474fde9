//! Resources, against a server that lives in memory and takes JSON merge patches.

mod examples;
mod properties;
mod server;
