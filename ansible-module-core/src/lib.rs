//! Write Ansible modules and plugins in Rust.
//!
//! A struct declares the options. [`ModuleArgs`](derive@ModuleArgs) turns it into validation, masking of
//! secrets and documentation, and [`Module::run`] does the work.
//!
//! ```no_run
//! use ansible_module_core::files::File;
//! use ansible_module_core::prelude::*;
//!
//! /// Set the message of the day.
//! #[derive(ModuleArgs)]
//! #[module(name = "motd", check_mode)]
//! struct Motd {
//!     /// Text to show at login.
//!     text: String,
//!     /// File to write.
//!     #[arg(default = "/etc/motd")]
//!     path: std::path::PathBuf,
//! }
//!
//! impl Module for Motd {
//!     type Output = ();
//!
//!     fn run(self, ctx: &mut Context) -> Result<()> {
//!         File::new(&self.path).content(self.text).ensure(ctx)?;
//!         Ok(())
//!     }
//! }
//!
//! ansible_module_core::main!(modules: [Motd]);
//! ```
//!
//! [`Context`] makes changes, with check mode and diffs, and [`Secret`] keeps a value out of every log.
//! [`resource`] creates, updates and deletes something from one struct of its properties, and [`declared`] makes its
//! modules from that struct too.
//!
//! The modules `command`, `files`, `http`, `connection`, `session`, `controller` and `testing` each need the Cargo
//! feature of the same name.

// Some internals serve only one feature.
#![cfg_attr(
    not(all(
        feature = "connection",
        feature = "controller",
        feature = "http",
        feature = "testing"
    )),
    allow(dead_code)
)]

#[cfg(not(unix))]
compile_error!("ansible-module-core supports POSIX systems only");

// The derives name this crate, and the toolkit uses them.
extern crate self as ansible_module_core;

// Each module uses only those above it. `tests/rust/layers.rs` holds them to that.
mod error;
mod value;

mod sys;

mod mask;

#[macro_use]
mod declaration;

mod spec;

mod docs;
mod validate;

mod types;

mod sealed;

mod dry_run;

mod task;

pub mod accounts;
#[cfg(feature = "command")]
pub mod command;
#[cfg(feature = "connection")]
pub mod connection;
#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "http")]
pub mod http;
pub mod resource;
#[cfg(feature = "http")]
mod rest;

mod plugin;

pub mod declared;

mod executable;

#[cfg(feature = "testing")]
pub mod testing;

#[doc(hidden)]
#[path = "private/mod.rs"]
pub mod __private;

pub use declaration::Package;
pub use error::{Error, ErrorContext, Result};
pub use plugin::module::{Module, documentation};
pub use task::{Change, Context, Deprecation, Permit};
pub use types::{
    ArgType, BitSize, ByteSize, Choices, ControllerFile, ControllerTemplate, CustomArg, JsonArg,
    JsonText, ModuleArgs, ModuleOutput, OutputType, Parsed, Secret,
};
pub use value::{Dict, IntoValue, Value};

/// Plugins that run on the controller: lookups, inventories and actions here, and filters and tests
/// under [`#[filter]`](filter) and [`#[jinja_test]`](jinja_test).
///
/// The executable serves them as a co-process of Ansible's worker, behind a generated Python shim.
#[cfg(feature = "controller")]
pub mod controller {
    pub use crate::plugin::action::Action;
    pub use crate::plugin::controller::{Controller, Host};
    pub use crate::plugin::inventory::Inventory;
    pub use crate::plugin::inventory_data::InventoryData;
    pub use crate::plugin::lookup::{Lookup, LookupContext};
}

/// One login for all tasks of a run, with [`Context::session`]. The feature `http` includes it.
///
/// ```
/// use ansible_module_core::prelude::*;
/// use ansible_module_core::session::{Login, Session};
///
/// #[derive(Hash)]
/// struct Credentials {
///     user: String,
///     password: Secret<String>,
/// }
///
/// # fn ask_server(_: &str, _: &str) -> Result<String> { Ok("token".into()) }
/// impl Login for Credentials {
///     fn log_in(&self) -> Result<Session> {
///         Ok(Session::new(ask_server(&self.user, self.password.expose())?))
///     }
/// }
///
/// fn token(ctx: &mut Context, credentials: Credentials) -> Result<Secret<String>> {
///     ctx.session(credentials)?.token()
/// }
/// ```
#[cfg(feature = "session")]
pub mod session {
    pub use crate::task::session::{LoggedIn, Login, Session};
}

/// Declares the options of a module or another plugin, a block of suboptions, or a group to flatten.
///
/// Each field is an option, and its type says the rest: a plain field is required, `Option<T>` is
/// optional, `Vec<T>` is a list, a [`Choices`](derive@Choices) enum gives choices, another `ModuleArgs`
/// struct gives suboptions, and [`Secret<T>`] is `no_log`. Doc comments become the documentation.
///
/// On an enum, each variant is an option, and a task gives exactly one of them.
///
/// ```
/// use ansible_module_core::prelude::*;
///
/// /// Manage a listener.
/// #[derive(ModuleArgs)]
/// #[module(name = "listener", check_mode, required_if(tls = true, certificate))]
/// struct Listener {
///     /// Port to listen on.
///     #[arg(default = 443, alias = "listen")]
///     port: u16,
///     /// Whether to use TLS.
///     #[arg(default = false)]
///     tls: bool,
///     /// Certificate to present.
///     #[arg(env = "LISTENER_CERTIFICATE")]
///     certificate: Option<std::path::PathBuf>,
/// }
/// ```
///
#[doc = include_str!("../attributes.md")]
#[doc(alias = "argument_spec")]
pub use ansible_module_derive::ModuleArgs;

/// Makes an enum's variants the choices of an option, spelt in snake case.
///
/// Variants with numbers (`V2 = 2`) are integer choices. A variant's fields become options beside
/// this one, which that choice requires. Without such fields, it also implements serde's `Serialize`.
///
/// ```
/// use ansible_module_core::prelude::*;
///
/// #[derive(Choices)]
/// enum State {
///     /// Install the package.
///     Present,
///     /// Install what is needed to build it.
///     #[choice(rename = "build-dep")]
///     BuildDep,
/// }
///
/// assert_eq!([State::Present.as_str(), State::BuildDep.as_str()], ["present", "build-dep"]);
/// ```
pub use ansible_module_derive::Choices;

/// Declares and documents the fields that a module returns. It also implements serde's `Serialize`.
///
/// A field's `#[output(..)]` takes `rename = "key"`; `omit_none`, which leaves a `None` out; `flatten`, which puts
/// its keys among the others; `facts`, which makes them facts; and `deprecated(version = "2.0.0")`. `returned`,
/// `sample` and `version_added` are for the documentation.
///
/// A struct that only stands inside another may use the names that Ansible reserves, if it is marked
/// `#[output(nested)]`.
///
/// ```
/// use ansible_module_core::prelude::*;
///
/// #[derive(ModuleOutput)]
/// struct Release {
///     /// Version that is live.
///     #[output(sample = "1.4.2")]
///     version: Option<String>,
/// }
/// ```
pub use ansible_module_derive::ModuleOutput;

/// Makes a function a Jinja filter, to list under `filters` in [`main!`]. It needs the feature `controller`.
///
/// The first parameter is the input. The others are given by position or by name, and are declared as the
/// fields of [`ModuleArgs`](derive@ModuleArgs) are. The attribute takes the settings of `#[module(..)]`.
///
/// ```
/// use ansible_module_core::filter;
///
/// /// Repeat a string.
/// #[filter]
/// fn repeat(
///     /// String to repeat.
///     text: &str,
///     /// How often.
///     #[arg(default = 2)]
///     times: usize,
/// ) -> String {
///     text.repeat(times)
/// }
///
/// assert_eq!(repeat("ab", 2), "abab");
/// ```
pub use ansible_module_derive::filter;

/// Makes a function a Jinja test, to list under `tests` in [`main!`].
///
/// It is written like a [`filter`], and returns `bool` or `Result<bool>`.
pub use ansible_module_derive::jinja_test;

/// What nearly every module needs.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::{
        Choices, Context, Dict, Error, ErrorContext, Module, ModuleArgs, ModuleOutput, Permit,
        Result, Secret, Value,
    };
}
