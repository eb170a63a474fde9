use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Address.
    email: Option<String>,
    /// Second address.
    #[property(server_name = "email")]
    backup: Option<String>,
}

fn main() {}
