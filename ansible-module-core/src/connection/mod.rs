//! Talking to a network device or an appliance through the task's persistent connection.
//!
//! Ansible's `network_cli`, `httpapi` or `netconf` plugin logs in and deals with prompts. A module calls its methods.
//!
//! ```
//! use ansible_module_core::prelude::*;
//!
//! fn ensure_line(ctx: &mut Context, line: &str) -> Result<()> {
//!     let device = ctx.connection()?;
//!     let config = device.call("get_config").kwarg("source", "running").query()?;
//!     let config = config.as_str().context("the device sent no text")?;
//!     if !config.lines().any(|present| present == line) {
//!         ctx.change(line, |permit| device.call("edit_config").arg([line]).run(permit))?;
//!     }
//!     Ok(())
//! }
//! ```

mod call;
mod relay;

pub use call::Call;

use crate::task::Context;
use crate::task::settings::DeviceLink;
use crate::{Error, Result};

/// The task's persistent connection, from [`Context::connection`]. A resource can hold it.
#[derive(Clone)]
pub struct Connection {
    link: DeviceLink,
    address: String,
}

impl Context {
    /// The task's persistent connection, such as `ansible.netcommon.network_cli`. It works in a dry run too.
    #[track_caller]
    pub fn connection(&self) -> Result<Connection> {
        match &self.settings.link {
            Some(link) => Ok(Connection {
                link: link.clone(),
                address: self.settings.persistent_socket.clone().unwrap_or_default(),
            }),
            None if self.settings.persistent_socket.is_some() => Err(Error::msg(
                "this module cannot reach its persistent connection under `async`, or in the plain layout",
            )),
            None => Err(Error::msg(
                "this module needs a persistent connection; set `ansible_connection` to \
                 ansible.netcommon.network_cli, httpapi or netconf",
            )),
        }
    }
}

impl Connection {
    /// What tells this device from the others of a run, for a resource's [`Server`](crate::resource::Server).
    pub fn address(&self) -> &str {
        &self.address
    }

    /// A call of a method of the connection, or of its `cliconf`, `httpapi` or `netconf` plugin.
    pub fn call(&self, method: &str) -> Call<'_> {
        Call::new(&self.link, method)
    }
}
