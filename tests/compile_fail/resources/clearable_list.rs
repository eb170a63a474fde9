use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Teams.
    teams: Option<ansible_module_core::resource::Clearable<Vec<String>>>,
}

fn main() {}
