use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs)]
struct Quota {
    /// Limit.
    limit: Option<u32>,
}

#[derive(ModuleArgs, Properties)]
struct Account {
    #[arg(flatten)]
    #[property(fixed)]
    quota: Quota,
}

fn main() {}
