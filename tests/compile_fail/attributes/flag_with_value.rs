use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app", check_mode = false)]
struct Args {
}

fn main() {}
