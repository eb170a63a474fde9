use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Text.
    #[property(create_only, fixed)]
    template: Option<String>,
}

fn main() {}
