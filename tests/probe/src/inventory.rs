//! An inventory that returns what its options say.

use std::collections::BTreeMap;

use ansible_module_core::controller::{Controller, Inventory, InventoryData, LookupContext};
use ansible_module_core::prelude::*;

/// Take hosts and groups from the options.
#[derive(ModuleArgs)]
#[module(name = "listed")]
pub struct Listed {
    /// File with one host on each line.
    file: String,
    /// Groups to put every host in, each a child of the next.
    #[arg(default, var = "probe_chain", ini(section = "probe", key = "chain"))]
    chain: Vec<String>,
    /// Variables by group.
    #[arg(default)]
    group_vars: BTreeMap<String, Dict>,
    /// A secret number, which every host gets.
    #[arg(env = "PROBE_PIN")]
    pin: Option<Secret<u32>>,
}

impl Inventory for Listed {
    fn run(self, ctx: &mut LookupContext, controller: &Controller) -> Result<InventoryData> {
        let mut variables = Dict::new();
        if let Some(pin) = &self.pin {
            ctx.warn(format!("handing out {}", pin.expose()));
            variables.insert("pin", *pin.expose());
        }

        let mut inventory = InventoryData::new();
        for host in String::from_utf8(controller.read_file(&self.file)?)?.lines() {
            inventory.add_host(host, variables.clone());
            if let Some(group) = self.chain.first() {
                inventory.add_host_to_group(host, group);
            }
        }
        for pair in self.chain.windows(2) {
            inventory.add_group_to_group(&pair[0], &pair[1]);
        }
        for (group, variables) in self.group_vars {
            inventory.add_group(&group, variables);
        }
        Ok(inventory)
    }
}
