//! Reading attributes and items, in a way that carries on after an error.

pub mod docs;
pub mod grammar;
pub mod items;
pub mod literal;
pub mod setting;
