//! What an author's items declare, with their attributes understood.

pub mod args;
pub mod choices;
pub mod constraint;
pub mod field;
pub mod function;
pub mod output;
pub mod removal;
pub mod sandbox;
