use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app", chek_mode)]
struct Args {
}

fn main() {}
