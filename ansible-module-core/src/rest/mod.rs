//! `http::Rest`, a set of resources that is made from a description of its endpoints.

mod builder;
mod description;
mod listing;
mod operations;
mod reading;
mod template;

pub use builder::Rest;
pub use description::{Method, Paging};
