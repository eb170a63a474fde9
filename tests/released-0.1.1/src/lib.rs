//! Plugins as an author wrote them against 0.1.1.

pub mod api;
pub mod enums;
pub mod on_controller;
pub mod resources;
pub mod results;
