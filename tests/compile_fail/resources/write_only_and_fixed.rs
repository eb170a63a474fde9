use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Password.
    #[property(write_only, fixed)]
    password: Option<Secret<String>>,
}

fn main() {}
