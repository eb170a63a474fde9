use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

fn check(_: &Quota) -> Result<()> {
    Ok(())
}

#[derive(ModuleArgs)]
#[module(validate = check)]
struct Quota {
    /// Limit.
    limit: Option<u32>,
}

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Quota.
    quota: Option<Quota>,
}

fn main() {}
