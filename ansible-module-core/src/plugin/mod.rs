//! The kinds of plugin: for each, the author's trait and the function that runs it.

#[cfg(feature = "controller")]
pub mod action;
#[cfg(feature = "controller")]
pub mod controller;
#[cfg(feature = "controller")]
pub mod function;
#[cfg(feature = "controller")]
pub mod inventory;
#[cfg(feature = "controller")]
pub mod inventory_data;
#[cfg(feature = "controller")]
pub mod lookup;
pub mod module;

use crate::declaration::{PluginDecl, PluginKind, ReturnDecl, StructDecl};
use crate::task::Context;
use crate::task::run::Surroundings;
use crate::types::ModuleArgs;
use crate::types::codec::round_trip;
use crate::{Dict, Result, Value};

/// One plugin of an executable, without its Rust type.
#[derive(Clone, Copy)]
pub struct Plugin {
    pub(crate) decl: PluginDecl,
    /// Why the plugin's struct would not take validated arguments.
    pub(crate) conversion_error: fn(Value) -> Option<String>,
    pub(crate) run: Run,
}

impl Plugin {
    /// What an array holds until it is filled.
    pub(crate) const PLACEHOLDER: Self = Self {
        decl: PluginDecl {
            kind: PluginKind::Module,
            declared: &StructDecl::BLANK,
            returns: ReturnDecl::block(&[]),
        },
        conversion_error: |_| None,
        run: Run::OnHost(|_, _, _| Ok(Value::Null)),
    };

    const fn new<A: ModuleArgs>(kind: PluginKind, returns: ReturnDecl, run: Run) -> Self {
        Self {
            decl: PluginDecl {
                kind,
                declared: A::DECL,
                returns,
            },
            conversion_error: |value| round_trip::<A>(value).err(),
            run,
        }
    }
}

/// Runs a module with a task's raw arguments.
pub type RunModule = fn(&mut Context, Dict, &Surroundings<'_>) -> Result<Value>;

/// How a plugin is started.
#[derive(Clone, Copy)]
pub enum Run {
    OnHost(RunModule),
    #[cfg(feature = "controller")]
    OnController(controller::Handler),
}
