use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Address.
    #[property(rename = "mail")]
    email: Option<String>,
}

fn main() {}
