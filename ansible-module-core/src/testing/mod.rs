//! Testing modules with plain `cargo test`. It needs the Cargo feature `testing`, under `[dev-dependencies]`.
//!
//! A [`Task`] runs a module through the real validation and masking, with an environment of its own, so
//! tests may run in parallel. It uses the test's own thread, except for a run in the sandbox.
//!
//! ```
//! use ansible_module_core::testing::{Task, json};
//! # use ansible_module_core::{files::File, prelude::*};
//! # /// Set the message of the day.
//! # #[derive(ModuleArgs)]
//! # #[module(name = "motd", check_mode)]
//! # struct Motd {
//! #     /// Text to show.
//! #     text: String,
//! #     /// File to write.
//! #     path: std::path::PathBuf,
//! # }
//! # impl Module for Motd {
//! #     type Output = ();
//! #     fn run(self, ctx: &mut Context) -> Result<()> { File::new(self.path).content(self.text).ensure(ctx).map(drop) }
//! # }
//!
//! let folder = tempfile::tempdir()?;
//! let task = Task::<Motd>::new(json!({"text": "Welcome\n", "path": folder.path().join("motd")}));
//! assert!(task.watch_dir(folder.path()).assert_idempotent().changed());
//!
//! assert_eq!(Task::<Motd>::new(json!({})).run().msg(), "missing required arguments: path, text");
//! # Ok::<(), Error>(())
//! ```

#[cfg(feature = "controller")]
mod controller;
mod dry_run;
mod idempotency;
mod result;
mod snapshot;
mod task;

#[cfg(feature = "controller")]
pub use controller::TestController;
pub use dry_run::DryRun;
pub use result::TaskResult;
pub use task::Task;

#[doc(no_inline)]
pub use crate::json;
