//! Managing something that can be read, created, updated and deleted, such as a user on a server.
//!
//! A struct that derives [`Properties`](derive@Properties) names each property once, and a [`Resource`] talks to the
//! server. [`Context::reconcile`](crate::Context::reconcile) decides what to call, and gives `changed`, check mode, the
//! diff and the resulting state. A [`ResourceSet`] does the same for a whole list in one task.
//!
//! ```
//! use ansible_module_core::prelude::*;
//! use ansible_module_core::resource::{Policy, Properties, Resource, State};
//!
//! #[derive(ModuleArgs, Properties)]
//! struct Account {
//!     /// Primary address.
//!     #[property(required_to_create)]
//!     email: Option<String>,
//!     /// Whether the user administers the site.
//!     #[property(server_name = "is_admin")]
//!     admin: Option<bool>,
//! }
//!
//! fn ensure(
//!     ctx: &mut Context,
//!     users: &mut impl Resource<Key = String, Properties = Account>,
//!     name: &String,
//!     wanted: &Account,
//! ) -> Result<Option<Account>> {
//!     let outcome = ctx.reconcile(users, name, State::Present, wanted, Policy::new())?;
//!     Ok(outcome.into_properties())
//! }
//! ```

mod changes;
pub(crate) mod data;
mod engine;
pub(crate) mod key;
mod operations;
mod outcome;
pub(crate) mod policy;
pub(crate) mod properties;
pub(crate) mod reconcile;
pub(crate) mod references;
pub(crate) mod server;
mod set;
mod stored;

pub use changes::Changes;
pub use key::Key;
pub use operations::{PasswordCheck, Resource};
pub use outcome::{ItemStatus, Operation, Outcome};
pub use policy::{Policy, State, UpdatePassword};
pub use properties::Properties;
pub use server::Server;
pub use set::{ResourceSet, Worker, Write};
pub use stored::Stored;

pub use crate::types::Clearable;

/// Makes a struct of options the properties of a [`Resource`]. Derive `ModuleArgs` beside it.
///
/// Every field is an `Option`, and `None` means "leave it as it is". The struct can also be
/// returned, or be a field of what is returned; its secrets are then left out.
///
/// The manual's page "Resources" lists the settings of `#[property(..)]`.
pub use ansible_module_derive::Properties;
