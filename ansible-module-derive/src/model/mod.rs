//! What an author's items declare, with their attributes understood.

pub mod args;
pub mod choices;
pub mod constraint;
pub mod field;
pub mod function;
pub mod one_of;
pub mod output;
pub mod property;
pub mod removal;
pub mod retirement;
pub mod sandbox;
pub mod support;
