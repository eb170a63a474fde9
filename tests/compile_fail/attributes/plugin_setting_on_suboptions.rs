use ansible_module_core::prelude::*;

#[derive(ModuleArgs)]
#[module(check_mode)]
struct Rule {
    /// Port.
    port: u16,
}

fn main() {}
