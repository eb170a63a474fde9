use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Whether it is an administrator.
    #[arg(default = false)]
    admin: bool,
}

fn main() {}
