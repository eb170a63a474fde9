use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

fn check(_: &Account) -> Result<()> {
    Ok(())
}

#[derive(ModuleArgs, Properties)]
#[module(validate = check)]
struct Account {
    /// Address.
    email: Option<String>,
}

fn main() {}
