use ansible_module_core::controller::{Controller, Inventory, InventoryData, LookupContext};
use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
struct Connection {
    /// Whether to verify the server.
    #[arg(alias = "strict")]
    verify: bool,
}

/// An inventory.
#[derive(ModuleArgs)]
#[module(name = "cloud")]
struct Cloud {
    #[arg(flatten)]
    connection: Connection,
}

impl Inventory for Cloud {
    fn run(self, _: &mut LookupContext, _: &Controller) -> Result<InventoryData> {
        Ok(InventoryData::new())
    }
}

ansible_module_core::main!(inventories: [Cloud]);
