//! The three modules of a kind of object, from one declaration: for one object, for a list, and an `_info` module.
//!
//! Name the modules in `#[resource(..)]` on a struct of [properties](crate::resource::Properties), implement
//! [`Declared`], and list the struct under `resources` in [`main!`](crate::main). The manual's page "Declared
//! resources" has the settings.
//!
//! [`One`], [`Many`] and [`Info`] are those modules, for a test to run: `Task::<One<Team>>::new(..)`.

pub(crate) mod checks;
pub(crate) mod declaration;
mod entry;
mod info;
mod many;
mod one;
mod usual;

pub use declaration::Declared;
pub use info::Info;
pub use many::Many;
pub use one::One;
