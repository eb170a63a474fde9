//! What the plugins on the controller share: a call from Ansible, and ways to ask it for things.

mod channel;
pub mod files_and_variables;
mod host;

pub use channel::Channel;
pub use files_and_variables::Controller;
pub use host::Host;

use crate::spec::Spec;
use crate::task::Context;
use crate::{Dict, Result, Value};

/// One call of a plugin.
pub struct Request<'a> {
    /// The plugin's options.
    pub spec: &'a Spec,
    pub positional: Vec<Value>,
    pub keywords: Dict,
    pub channel: &'a Channel,
}

/// Answers one call.
pub type Handler = fn(&mut Context, Request<'_>) -> Result<Value>;
