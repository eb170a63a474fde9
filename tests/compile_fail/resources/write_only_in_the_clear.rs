use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// PIN.
    #[property(write_only)]
    pin: Option<String>,
}

fn main() {}
