use ansible_module_core::prelude::*;
use ansible_module_core::resource::Properties;

#[derive(ModuleArgs, Properties)]
struct Account {
    /// Address.
    email: Option<String>,
    /// Whether it is an administrator.
    admin: Option<bool>,
}

fn update(changes: ansible_module_core::resource::Changes<Account>) -> bool {
    let Account { email } = changes.values();
    email.is_some()
}

fn main() {}
