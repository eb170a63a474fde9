use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs)]
struct Quota {
    /// Limit.
    limit: u32,
}

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Quota.
    quota: Option<Quota>,
}

fn main() {}
