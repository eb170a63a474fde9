use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Text.
    #[property(exact)]
    teams: Option<Vec<String>>,
}

fn main() {}
