//! Owners, permissions, labels, flags and times: what a task asks for, and setting it.

pub mod attributes;
pub mod denial;
pub mod flags;
pub mod label;
pub mod options;
pub mod request;
pub mod times;
pub mod tree;
