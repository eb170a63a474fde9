//! Inventory plugins: sources of hosts and groups.

use super::controller::{Controller, PluginCall};
use super::inventory_data::InventoryData;
use super::lookup::LookupContext;
use super::{Plugin, Run};
use crate::declaration::PluginKind;
use crate::mask::Masker;
use crate::task::Context;
use crate::task::run::accept;
use crate::types::{ModuleArgs, OutputType};
use crate::validate::{Environment, process_environment};
use crate::{Dict, Result, Value};

/// An inventory plugin. The struct declares the options of its inventory file.
///
/// Ansible's `compose`, `groups`, `keyed_groups`, `strict` and inventory cache work without any code here.
///
/// ```
/// use ansible_module_core::controller::{Controller, Inventory, InventoryData, LookupContext};
/// use ansible_module_core::prelude::*;
///
/// /// Take hosts from the slots of a rack.
/// #[derive(ModuleArgs)]
/// #[module(name = "rack")]
/// struct Rack {
///     /// How many slots are in use.
///     slots: u8,
/// }
///
/// impl Inventory for Rack {
///     fn run(self, _: &mut LookupContext, _: &Controller) -> Result<InventoryData> {
///         let mut inventory = InventoryData::new();
///         for slot in 1..=self.slots {
///             let host = format!("blade{slot}");
///             inventory.add_host(&host, Dict::new().with("slot", slot));
///             inventory.add_host_to_group(&host, "blades");
///         }
///         Ok(inventory)
///     }
/// }
/// ```
pub trait Inventory: ModuleArgs {
    /// Finds the hosts. Like a lookup, it gets no permit to change anything.
    fn run(self, ctx: &mut LookupContext<'_>, controller: &Controller<'_>)
    -> Result<InventoryData>;
}

/// The entry for a type under `inventories` in `main!`.
pub const fn inventory<I: Inventory>() -> Plugin {
    let run = Run::OnController(handle::<I>);
    Plugin::new::<I>(PluginKind::Inventory, <()>::RETURN, run)
}

fn handle<I: Inventory>(ctx: &mut Context, call: PluginCall<'_>) -> Result<Value> {
    let controller = Controller::new(call.pipe);
    let inventory = run_inventory::<I>(ctx, call.keywords, &process_environment, &controller)?;
    let reply = Dict::new()
        .with("has_secret", has_secret(&inventory, &ctx.secrets.masker()))
        .with("inventory", inventory);
    Ok(reply.into())
}

/// Validates the options, runs the plugin, and validates the names that it returns.
pub fn run_inventory<I: Inventory>(
    ctx: &mut Context,
    options: Dict,
    env: Environment<'_>,
    controller: &Controller<'_>,
) -> Result<Value> {
    let mut fetch = |kind, name: &str| controller.content(kind, name);
    let kind = PluginKind::Inventory.name();
    let plugin = accept::<I>(ctx, options, kind, env, &mut fetch)?.args;
    LookupContext::lend(ctx, |ctx| {
        let inventory = plugin.run(ctx, controller)?;
        inventory.validate_names()?;
        Ok(inventory.into_value())
    })
}

/// The shim keeps such an inventory out of Ansible's cache, which is not encrypted.
fn has_secret(inventory: &Value, masker: &Masker) -> bool {
    let json = inventory.to_string();
    !masker.find(json.as_bytes()).is_empty()
}
