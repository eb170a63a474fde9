//! Plugins as an author wrote them against the first release.

pub mod declarations;
pub mod on_controller;
pub mod toolkit;
