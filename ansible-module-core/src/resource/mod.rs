//! Managing something that can be read, created, updated and deleted, such as a user on a server.
//!
//! A struct that derives [`Properties`](derive@Properties) names each property once, and a
//! [`Resource`] talks to the server. [`Context::reconcile`](crate::Context::reconcile) decides
//! what to call, and gives `changed`, check mode, the diff and the resulting state.
//!
//! ```
//! use ansible_module_core::prelude::*;
//! use ansible_module_core::resource::{Properties, Resource, State};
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
//!     user: &mut impl Resource<Properties = Account>,
//!     wanted: &Account,
//! ) -> Result<Option<Account>> {
//!     Ok(ctx.reconcile(user, State::Present, wanted)?.into_properties())
//! }
//! ```

mod changes;
mod diff;
mod forms;
mod patch;
mod policy;
pub(crate) mod properties;
mod reconcile;
mod rules;
mod shape;

pub use changes::Changes;
pub use policy::{Policy, State, UpdatePassword};
pub use properties::Properties;
pub use reconcile::Outcome;

pub use crate::types::Clearable;

/// Makes a struct of options the properties of a [`Resource`]. Derive `ModuleArgs` beside it.
///
/// Every field is an `Option`, and `None` means "leave it as it is". The struct can also be
/// returned, or be a field of what is returned; its secrets are then left out.
///
/// `#[property(..)]` takes `server_name`, `read_as`, `required_to_create`, `fixed`, `write_only` and
/// `compare`. The manual's page on resources describes each.
pub use ansible_module_derive::Properties;

use crate::Result;
use crate::task::Permit;

/// One thing on a server or a host, and how to read and change it.
///
/// The value that implements this holds what identifies the thing, and the connection.
pub trait Resource {
    /// What a task can set, and what [`read`](Self::read) finds.
    type Properties: Properties;

    /// The properties as they are now, or `None` if the thing does not exist.
    ///
    /// It runs in a dry run too. Leave a write-only property `None`, and wrap another secret with
    /// [`Secret::unregistered`](crate::Secret::unregistered). To call this yourself, go through
    /// [`Context::read_resource`](crate::Context::read_resource), which masks such secrets.
    fn read(&mut self) -> Result<Option<Self::Properties>>;

    /// Creates the thing. `wanted` has every property that the task gives.
    fn create(&mut self, permit: &Permit, wanted: Changes<Self::Properties>) -> Result<()>;

    /// Changes the thing. `changes` has only the properties that differ, and at least one.
    fn update(&mut self, permit: &Permit, changes: Changes<Self::Properties>) -> Result<()>;

    /// Deletes the thing.
    fn delete(&mut self, permit: &Permit) -> Result<()>;

    /// Whether the write-only properties in `wanted` are already in force, as a login would show.
    ///
    /// Without this check, [`UpdatePassword::Always`] sets them, and reports a change, in every run.
    /// It runs in a dry run too.
    fn password_works(&mut self, wanted: &Self::Properties) -> Result<bool> {
        let _ = wanted;
        Ok(false)
    }
}
