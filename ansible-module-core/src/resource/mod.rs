//! Managing something that can be read, created, updated and deleted, such as a user on a server.
//!
//! A struct that derives [`Properties`](derive@Properties) names each property once, and a
//! [`Resource`] talks to the server. [`Context::reconcile`](crate::Context::reconcile) decides
//! what to call, and gives `changed`, check mode, the diff and the resulting state.
//! A [`ResourceSet`] does the same for a whole list in one task.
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

mod account;
mod changes;
mod data;
mod engine;
mod one;
mod overhear;
mod plan;
mod policy;
pub(crate) mod properties;
mod reconcile;
mod set;
mod stored;

pub use account::{ItemOutcome, ItemStatus, Operation, Outcome};
pub use changes::Changes;
pub use one::Resource;
pub use policy::{Policy, State, UpdatePassword};
pub use properties::Properties;
pub use set::ResourceSet;
pub use stored::Stored;

pub use crate::types::Clearable;

/// Makes a struct of options the properties of a [`Resource`]. Derive `ModuleArgs` beside it.
///
/// Every field is an `Option`, and `None` means "leave it as it is". The struct can also be
/// returned, or be a field of what is returned; its secrets are then left out.
///
/// | `#[property(..)]` | Meaning |
/// |---|---|
/// | `server_name = "name"` | The key in the server's JSON, if it is not the option's name |
/// | `read_as = "name"` | The key in the server's responses, if it differs from the key in requests |
/// | `if_missing = VALUE` | What it means if the server leaves the key out |
/// | `required_to_create` | Creation fails without it, and an update cannot clear it |
/// | `fixed` | It cannot change after creation |
/// | `fixed_once_set` | It cannot change once it has a value |
/// | `create_only` | It is sent at creation, and never compared |
/// | `write_only` | A `Secret` that the server never returns |
/// | `exact` | The task's mapping is the whole truth, so other keys are removed |
/// | `compare = function` | A `fn(&T, &T) -> bool` that says whether two values mean the same |
pub use ansible_module_derive::Properties;
