//! `DOCUMENTATION`, `EXAMPLES` and `RETURN`, from doc comments and types.

mod blocks;
pub(crate) mod markup;
mod options;
mod plugin;
mod returns;
mod scope;

pub(crate) use blocks::summary;
pub(crate) use plugin::sections;
