use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Key.
    key: Option<ansible_module_core::ControllerFile>,
}

fn main() {}
