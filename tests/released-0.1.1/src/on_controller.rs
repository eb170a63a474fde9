//! An inventory, and an action that reads a module's output.

use ansible_module_core::controller::{Action, Controller, Host, Inventory, InventoryData, LookupContext};
use ansible_module_core::prelude::*;

use crate::results::Survey;

/// Take hosts from a list of machines.
#[derive(ModuleArgs)]
#[module(name = "machines")]
pub struct Machines {
    /// File with a name and a rack on each line.
    #[arg(env = "MACHINES_FILE", var = "machines_file", ini(section = "machines", key = "file"))]
    file: String,
}

impl Inventory for Machines {
    fn run(self, ctx: &mut LookupContext, controller: &Controller) -> Result<InventoryData> {
        ctx.warn("the list may be old");
        let text = String::from_utf8(controller.read_file(&self.file)?)?;

        let mut inventory = InventoryData::new();
        inventory.add_group("machines", Dict::new().with("managed", true));
        inventory.add_group_to_group("machines", "site");
        for line in text.lines() {
            let (host, rack) = line.split_once(' ').context("a line has no rack")?;
            inventory.add_host(host, Dict::new().with("rack", rack));
            inventory.add_host_to_group(host, "machines");
        }
        Ok(inventory)
    }
}

/// Count the labels of a file.
#[derive(ModuleArgs)]
#[module(name = "count", read_only)]
pub struct Count {
    /// The file.
    path: String,
}

#[derive(ModuleOutput)]
pub struct Counted {
    /// How many it has.
    labels: usize,
}

impl Action for Count {
    type Output = Counted;

    fn run(self, ctx: &mut Context, _: &Controller, host: &Host) -> Result<Counted> {
        let surveyed = host.call_for_output::<Survey>(ctx, Dict::new().with("path", self.path))?;
        Ok(Counted { labels: surveyed.facts.survey_labels.len() })
    }
}
