use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Text.
    #[property(fixed, fixed_once_set)]
    zone: Option<String>,
}

fn main() {}
