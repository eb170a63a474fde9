//! What an author's items declare, with their attributes understood.

pub mod args;
pub mod choices;
pub mod constraint;
pub mod field;
#[cfg(feature = "functions")]
pub mod function;
pub mod function_kind;
pub mod one_of;
pub mod output;
pub mod property;
pub mod removal;
pub mod resource;
pub mod retirement;
pub mod sandbox;
pub mod support;
