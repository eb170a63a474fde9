use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Limit.
    #[property(compare = str::eq_ignore_ascii_case)]
    limit: Option<u32>,
}

fn main() {}
