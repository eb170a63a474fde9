//! What the plugins on the controller share: a call from Ansible, and ways to ask it for things.

pub mod files_and_variables;
mod host;
mod pipe;

pub use files_and_variables::Controller;
pub use host::Host;
pub use pipe::Pipe;

use crate::spec::Spec;
use crate::task::Context;
use crate::{Dict, Result, Value};

/// One call of a plugin.
pub struct PluginCall<'a> {
    /// The plugin's options.
    pub spec: &'a Spec,
    pub positional: Vec<Value>,
    pub keywords: Dict,
    pub pipe: &'a Pipe,
}

/// Answers one call.
pub type Handler = fn(&mut Context, PluginCall<'_>) -> Result<Value>;
