use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Login {
    /// Password.
    #[property(write_only)]
    password: Option<Secret<String>>,
}

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Login.
    login: Option<Login>,
}

fn main() {}
