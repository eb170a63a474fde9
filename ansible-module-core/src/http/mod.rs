//! A blocking HTTP client that knows reads from writes. It needs the Cargo feature `http`.
//!
//! ```
//! use ansible_module_core::http::{Client, UrlOptions};
//! use ansible_module_core::prelude::*;
//!
//! fn ensure_motto(ctx: &mut Context, options: &UrlOptions, url: &str, wanted: &str) -> Result<()> {
//!     let client = Client::new(options)?;
//!     let current = client.get(url).send()?.json()?;
//!     ctx.converge(&current["motto"].as_str(), &Some(wanted), |permit| {
//!         client.put(url).json(&Dict::new().with("motto", wanted)).send(permit)
//!     })?;
//!     Ok(())
//! }
//! ```

mod address;
mod client;
mod cookies;
mod decision;
mod download;
mod draft;
mod exchange;
mod hop;
mod kind;
mod link;
mod missing;
mod options;
mod pace;
mod pages;
mod progress;
mod request;
mod response;
mod retries;
mod session;
mod setup;
mod sign_in;
mod text;
mod transport;

pub use client::Client;
pub use download::Download;
pub use options::UrlOptions;
pub use pages::Pages;
pub use request::{Reads, Request, Writes};
pub use response::Response;
pub use session::SendAs;
pub use text::{Text, encode, path};

pub use crate::rest::{Method, Paging, Rest};
