use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Disk {
    /// Kind.
    #[property(fixed)]
    kind: Option<String>,
}

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Disks.
    disks: Option<Vec<Disk>>,
}

fn main() {}
