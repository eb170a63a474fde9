//! Argument validation, in the order and with the messages of ansible-core 2.22.

mod choices;
pub mod coerce;
mod constraints;
mod innermost;
pub mod item;
mod list_text;
mod mapping_text;
mod number;
mod path;
pub mod redact;
mod rules;
pub mod survey;
mod unknown;
pub mod unquoted;
mod validator;

pub use innermost::for_each_innermost;
pub use rules::{Environment, Mode, Rules, is_template, process_environment};
pub use validator::{Validated, validate};
