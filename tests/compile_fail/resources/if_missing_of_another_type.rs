use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Text.
    #[property(if_missing = "no")]
    admin: Option<bool>,
}

fn main() {}
