//! `DOCUMENTATION`, `EXAMPLES` and `RETURN`, from doc comments and types.

mod attributes;
mod blocks;
mod deprecation;
pub(crate) mod markup;
mod options;
mod plugin;
mod returns;
mod scope;
mod see_also;

pub(crate) use deprecation::{deprecated_returns, routing};
pub(crate) use markup::summary;
pub(crate) use plugin::sections;
