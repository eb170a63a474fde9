use ansible_module_core::prelude::*;

/// A module.
#[derive(ModuleArgs)]
#[module(name = "app-release")]
struct Args {
}

fn main() {}
